#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace libprobe::bake {

/// Holds the files of an export until all are made, so that one that fails leaves the folder as it was.
class ExportFolder {
public:
    explicit ExportFolder(std::filesystem::path path) : path_(std::move(path)) {}

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Each returns `name`, for the manifest.
    std::string write(const std::string& name, std::span<const std::byte> bytes);
    std::string write_text(const std::string& name, std::string_view text);

    /// Saves them in their order, and returns their names. Throws Error first if any would replace one of `inputs`.
    [[nodiscard]] std::vector<std::string> save_all(std::span<const std::filesystem::path> inputs) const;

private:
    std::filesystem::path path_;
    std::vector<std::pair<std::string, std::vector<std::byte>>> files_;
};

}  // namespace libprobe::bake
