#include "virtual_display.hpp"

#include <fmt/core.h>

#include <chrono>
#include <sstream>
#include <thread>

namespace libprobe::test {

// The server picks a free display, writes its number once it is ready, and keeps its screen in a file.
VirtualDisplay::VirtualDisplay(int width, int height)
    : server_({"sh", "-c",
               R"(exec Xvfb -displayfd 3 -nolisten tcp -noreset -nocursor -screen 0 "$1" -fbdir "$2" 3>"$2/number")",
               "sh", fmt::format("{}x{}x24", width, height), folder_.path()}) {
    const auto is_ready = [&] { return exists(folder_ / "number") && read_file(folder_ / "number").ends_with('\n'); };
    if (!eventually(is_ready)) throw std::runtime_error("Xvfb did not start: " + server_.err_so_far());
    name_ = fmt::format(":{}", std::stoi(read_file(folder_ / "number")));
}

VirtualDisplay::~VirtualDisplay() {
    server_.signal(Signal::terminate);  // So that it removes its socket.
    server_.wait();
}

std::vector<std::string> VirtualDisplay::on_display(std::vector<std::string> command) const {
    command.insert(command.begin(), {"env", "-u", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE=x11", "DISPLAY=" + name_});
    return command;
}

void VirtualDisplay::input(const std::string& words) const {
    std::vector<std::string> command{"xdotool"};
    std::istringstream stream(words);
    for (std::string word; stream >> word;) command.push_back(word);
    const Outcome outcome = Process(on_display(command)).wait();
    if (outcome.status != 0) throw std::runtime_error("xdotool " + words + ": " + outcome.err);
}

Picture VirtualDisplay::screen() const {
    // An XWD file: big-endian header fields, a colour map, and at its end the pixels as BGRX.
    const std::string file = read_file(folder_ / "Xvfb_screen0");
    const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(file.at(at)); };
    const auto field = [&](std::size_t i) { return std::uint32_t{byte(4 * i + 2)} << 8 | byte(4 * i + 3); };
    Picture picture{{field(4), field(5)}};
    for (std::size_t at = file.size() - 4 * std::size_t{field(4)} * field(5); at < file.size(); at += 4) {
        picture.image.texels.push_back({byte(at + 2), byte(at + 1), byte(at), 255});
    }
    return picture;
}

bool VirtualDisplay::comes_to_show(const std::function<bool(const Picture&)>& condition) const {
    return eventually([&] { return condition(screen()); });
}

}  // namespace libprobe::test
