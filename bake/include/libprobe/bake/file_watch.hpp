#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>

namespace libprobe::bake {

/// Tells when files have been saved, as `probe-bake --watch` and the viewer need to know. It goes by their names, so an
/// editor may write a new file and rename it. It may be asked as often as wanted, by one thread at a time.
class FileWatch {
public:
    /// Watches these too, from how they are now. So add a file before it is read. It need not exist.
    void add(std::span<const std::filesystem::path> files);
    /// The same for a glTF file, and for the buffers and images that it names, if it can be read.
    void add_level(const std::filesystem::path& level);

    /// Whether any differs from how it was when it was added, or at the last take_change().
    [[nodiscard]] bool has_changed();
    /// The same, once they have also stopped changing. They are then watched from there on.
    [[nodiscard]] bool take_change();

private:
    using Clock = std::chrono::steady_clock;

    struct Stamp {
        std::int64_t written = 0;
        std::uintmax_t size = 0;

        bool operator==(const Stamp&) const = default;
    };

    [[nodiscard]] static Stamp stamp_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Stamp> known_, seen_;
    Clock::time_point last_look_, last_change_;
};

}  // namespace libprobe::bake
