#include "export/folder.hpp"

#include "io/fail.hpp"
#include "io/output_file.hpp"
#include "libprobe/bake/bake.hpp"

namespace libprobe::bake {

std::string ExportFolder::write(const std::string& name, std::span<const std::byte> bytes) {
    files_.emplace_back(name, std::vector(bytes.begin(), bytes.end()));
    return name;
}

std::string ExportFolder::write_text(const std::string& name, std::string_view text) {
    return write(name, std::as_bytes(std::span(text)));
}

std::vector<std::string> ExportFolder::save_all(std::span<const std::filesystem::path> inputs) const {
    // First, because a path such as new/../old leads to an input only once its folders are there.
    std::error_code error;
    std::filesystem::create_directories(path_, error);
    if (error) fail("cannot make the folder {}: {}. Choose another with -o.", path_.string(), error.message());
    for (const auto& file : files_) check_is_no_input(path_ / file.first, inputs);

    std::vector<std::string> names;
    for (const auto& [name, bytes] : files_) {
        save(path_ / name, bytes);
        names.push_back(name);
    }
    return names;
}

}  // namespace libprobe::bake
