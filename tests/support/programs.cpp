#include "support/programs.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

namespace libprobe::test {

Path program_path(const std::string& name) {
    const char* folder = std::getenv("LIBPROBE_PROGRAMS");
    return std::filesystem::absolute(folder != nullptr ? folder : "build/bin") / name;
}

Path source_path(const std::string& relative) {
    const char* folder = std::getenv("LIBPROBE_SOURCE");
    return std::filesystem::absolute(folder != nullptr ? folder : ".") / relative;
}

std::string read_file(const std::filesystem::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

void link_to(const std::filesystem::path& file, const std::filesystem::path& link) {
#ifdef _WIN32
    create_hard_link(file, link);
#else
    create_symlink(file, link);
#endif
}

TemporaryFolder::TemporaryFolder() {
    do {
        path_ = std::filesystem::temp_directory_path() /
                text_path("libprobe tést-зал" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(path_));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

Path TemporaryFolder::write(const std::string& name, std::string_view content) const {
    std::ofstream(*this / name, std::ios::binary) << content;
    return *this / name;
}

std::string Process::err_so_far() const {
    return read_file(streams_ / "err");
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return true;
}

Outcome run_program(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), program_path(name));
    return Process(arguments).wait();
}

}  // namespace libprobe::test
