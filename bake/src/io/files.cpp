#include "io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#include "io/fail.hpp"
#include "io/memory.hpp"

namespace libprobe::bake {

FileBytes read_bytes(const std::filesystem::path& file, std::uint64_t limit) {
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.string().c_str(), "rb"), close);
    if (!stream) fail("cannot be opened: {}", std::generic_category().message(errno));

    std::error_code size_unknown;
    const std::uint64_t size = std::filesystem::file_size(file, size_unknown);
    FileBytes bytes;
    // One byte more than the size, so that the first read already meets the end.
    for (std::uint64_t step = size_unknown ? 1 << 16 : size + 1; std::feof(stream.get()) == 0; step = 1 << 16) {
        const std::size_t filled = bytes.size();
        if (filled + step - 1 > limit) fail("is larger than the limit of {} MiB", limit >> 20);
        require_memory(static_cast<double>(step), "reading it", "Make it smaller, or bake on a larger machine.");
        bytes.resize(filled + step);
        bytes.resize(filled + std::fread(&bytes[filled], 1, step, stream.get()));
        if (std::ferror(stream.get()) != 0) fail("cannot be read: {}", std::generic_category().message(errno));
    }
    if (as_text(bytes).starts_with("version https://git-lfs")) {
        fail("is a Git LFS pointer, not the file itself. Run `git lfs pull`.");
    }
    return bytes;
}

std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view written) {
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    return folder / path;
}

}  // namespace libprobe::bake
