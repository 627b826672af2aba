#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace libprobe::bake {

/// Holds the files of an export until all are made, and then saves all or none.
class ExportFolder {
public:
    explicit ExportFolder(std::filesystem::path path) : path_(std::move(path)) {}

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Each returns `name`, for the manifest.
    std::string write(const std::string& name, std::span<const std::byte> bytes);
    std::string write_text(const std::string& name, std::string_view text);
    /// A file that is the user's from then on. One that is there already stays as it is.
    void write_once(const std::string& name, std::string_view text);

    /// The manifest lists them as its "files", which lets a later export replace them.
    [[nodiscard]] std::vector<std::string> own_files() const;

    /// The last file is the manifest. Returns the names of all. Throws Error, and then leaves the folder's files as
    /// they were. It refuses to replace one of `inputs`, or a file that no export has written.
    [[nodiscard]] std::vector<std::string> save_all(std::span<const std::filesystem::path> inputs) const;

private:
    struct File {
        std::string name;
        std::vector<std::byte> bytes;
        bool is_own = true;
    };

    std::filesystem::path path_;
    std::vector<File> files_;
};

}  // namespace libprobe::bake
