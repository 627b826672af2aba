#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

#include "libprobe/lightmaps.hpp"
#include "libprobe/result.hpp"

namespace libprobe::runtime {

/// The lightmaps of a baked file, and none of its probes. All is empty if it was baked without them.
Result<Lightmaps> load_lightmaps(const std::filesystem::path& file);
Result<Lightmaps> load_lightmaps(std::span<const std::byte> bytes);

/// The text of libprobe_lightmaps.glsl, followed by a zero byte. It needs neither of the other shaders.
[[nodiscard]] std::string_view glsl_lightmaps() noexcept;

}  // namespace libprobe::runtime
