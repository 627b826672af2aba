#include "libprobe/bake/file_watch.hpp"

#include "gltf/document.hpp"
#include "libprobe/bake/error.hpp"
#include "platform/file.hpp"

namespace libprobe::bake {
namespace {

/// Looking works on every system and network drive, where a notice of changes does not, and a level has few files.
constexpr std::chrono::milliseconds between_looks(50);
/// An exporter writes a level's files one after another, with pauses shorter than this.
constexpr std::chrono::milliseconds settling_time(200);

}  // namespace

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
    std::error_code missing;  // Which is one more state that it can change from.
    return {platform::write_time(file), file_size(file, missing)};
}

void FileWatch::add(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files) {
        if (!file.empty() && !known_.contains(file)) known_[file] = seen_[file] = stamp_of(file);
    }
}

void FileWatch::add_level(const std::filesystem::path& level) {
    add({&level, 1});
    try {
        const GltfSource source(level);
        add(gltf::Document(source, {}).named_files());
    } catch (const Error&) {
        return;  // Whoever loads it will say why, and it is added again once it has been saved.
    }
}

bool FileWatch::has_changed() {
    if (const Clock::time_point now = Clock::now(); now - last_look_ >= between_looks) {
        last_look_ = now;
        for (auto& [file, seen] : seen_) {
            if (const Stamp stamp = stamp_of(file); stamp != seen) seen = stamp, last_change_ = now;
        }
    }
    return seen_ != known_;
}

bool FileWatch::take_change() {
    if (!has_changed() || last_look_ - last_change_ < settling_time) return false;
    known_ = seen_;
    return true;
}

}  // namespace libprobe::bake
