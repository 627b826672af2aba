#include "job/cache_file.hpp"

#include "io/files.hpp"
#include "io/warnings.hpp"
#include "libprobe/path_text.hpp"

namespace libprobe::bake {

std::filesystem::path cache_path(const std::filesystem::path& output, bool is_preview) {
    return std::filesystem::path(output) += is_preview ? ".preview.cache" : ".cache";
}

RebakeCache read_cache(const std::filesystem::path& output, bool is_preview) {
    FileBytes read;
    try {
        if (!output.empty()) read = read_bytes(cache_path(output, is_preview));
    } catch (const Error&) {
        read = {};  // The report will say that there is none.
    }
    const auto bytes = std::as_bytes(std::span(read));
    return std::make_shared<const std::vector<std::byte>>(bytes.begin(), bytes.end());
}

std::vector<Warning> write_cache(const std::filesystem::path& output, bool is_preview,
                                 std::span<const std::byte> cache) {
    const std::filesystem::path file = cache_path(output, is_preview);
    try {
        save(file, cache);
    } catch (const Error& error) {
        return {make_warning("cache-unwritten", path_text(file), "{} Until then each bake does this one's work again.",
                             error.what())};
    }
    return {};
}

}  // namespace libprobe::bake
