#include "io/files.hpp"

#include <algorithm>
#include <string>
#include <system_error>

#include "io/fail.hpp"
#include "io/memory.hpp"
#include "platform/file.hpp"

namespace libprobe::bake {

FileBytes read_bytes(const std::filesystem::path& file, std::uint64_t limit) {
    std::optional<platform::File> stream;
    FileBytes bytes;
    try {
        stream.emplace(file, platform::File::Mode::read);
        constexpr std::uint64_t pipe_step = 1 << 16;
        // One byte more than the size, so that the first read already meets the end.
        for (std::uint64_t step = stream->size().value_or(pipe_step) + 1;; step = pipe_step) {
            const std::size_t filled = bytes.size();
            if (filled + step - 1 > limit) fail("is larger than the limit of {} MiB", limit >> 20);
            require_memory(static_cast<double>(step), "reading it", "Make it smaller, or bake on a larger machine.");
            bytes.resize(filled + step);
            bytes.resize(filled + stream->read(std::as_writable_bytes(std::span(bytes).subspan(filled))));
            if (bytes.size() < filled + step) break;
        }
    } catch (const std::system_error& error) {
        fail("cannot be {}: {}", stream ? "read" : "opened", error.code().message());
    }
    if (as_text(bytes).starts_with("version https://git-lfs")) {
        fail("is a Git LFS pointer, not the file itself. Run `git lfs pull`.");
    }
    return bytes;
}

std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view written) {
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    return folder / text_path(path);
}

std::string first_bytes(const std::filesystem::path& file, std::size_t count) try {
    std::string start(count, '\0');
    start.resize(platform::File(file, platform::File::Mode::read).read(std::as_writable_bytes(std::span(start))));
    return start;
} catch (const std::system_error&) {
    return {};
}

}  // namespace libprobe::bake
