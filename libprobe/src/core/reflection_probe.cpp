#include "core/reflection_probe.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "core/rgb9e5.hpp"

namespace libprobe {
namespace {

static_assert(std::endian::native == std::endian::little, "payloads are copied as they lie in memory");

struct ReflectionHeader {
    Vec3 position;
    std::uint32_t resolution = 0;
    Box box;
    std::uint32_t has_box = 0;
    float scale = 1;
};
static_assert(sizeof(ReflectionHeader) == 48);

bool is_finite_point(const Vec3& p) {
    return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
}

/// What is wrong with `header`, or null.
const char* header_fault(const ReflectionHeader& header) {
    const auto& [low, high] = header.box;
    if (!is_reflection_resolution(header.resolution)) return "a resolution that is not a power of two from 16 to 2048";
    if (!is_finite_point(header.position)) return "a position that is not finite";
    if (header.has_box > 1 || !is_finite_point(low) || !is_finite_point(high)) return "a malformed box";
    if (low.x > high.x || low.y > high.y || low.z > high.z) return "a box that is inside out";
    if (!(header.scale >= 0x1p-96f && header.scale <= 0x1p96f)) return "a scale that is out of range";
    return nullptr;
}

LoadError corrupt_reflection(const std::string& fault) {
    return {LoadError::Code::corrupt, "a reflection probe has " + fault + "; bake the file again"};
}

}  // namespace

Rgb ReflectionProbe::radiance(const Vec3& direction, float roughness) const noexcept {
    const CubePoint point = cube_point(direction);
    const auto sample_level = [&](int level) {
        const std::uint32_t* words = &texels[level_offset(level)];
        return grid(level).sample(point, [&](std::size_t index) { return decode_rgb9e5(words[index]); });
    };
    const float level = level_of_roughness(roughness, levels());
    const int sharper = std::min(static_cast<int>(level), levels() - 2);
    const float blend = level - static_cast<float>(sharper);
    return (sample_level(sharper) * (1 - blend) + sample_level(sharper + 1) * blend) * scale;
}

float ReflectionProbe::visibility(const Vec3& point) const noexcept {
    const Vec3 offset = point - position;
    const CubePoint p = cube_point(offset);
    constexpr int cells = depth_nodes - 1;
    const float x = (p.s + 1) / 2 * cells, y = (p.t + 1) / 2 * cells;
    const int column = std::min(static_cast<int>(x), cells - 1), row = std::min(static_cast<int>(y), cells - 1);
    const float* node = &inverse_depths[(p.face * depth_nodes + row) * depth_nodes + column];
    const auto along_row = [&](const float* left) { return left[0] + (left[1] - left[0]) * (x - column); };
    const float above = along_row(node), below = along_row(node + depth_nodes);
    const float relative_depth = std::abs(offset[p.face / 2]) * (above + (below - above) * (y - row));

    // The surface itself counts as seen, and 2% of its distance beyond it as hidden.
    const float seen = (1.02f - relative_depth) / 0.015f;
    return seen > 0 ? std::min(seen, 1.0f) : 0.0f;
}

std::vector<std::byte> write_reflection_probe(const ReflectionProbe& probe) {
    const ReflectionHeader header{probe.position, probe.resolution, probe.box.value_or(Box{}), probe.box ? 1u : 0u,
                                  probe.scale};
    const auto parts = {std::as_bytes(std::span(&header, 1)), std::as_bytes(std::span(probe.texels)),
                        std::as_bytes(std::span(probe.inverse_depths))};
    std::size_t size = 0;
    for (const auto& part : parts) size += part.size();
    std::vector<std::byte> payload(size);
    auto end = payload.begin();
    for (const auto& part : parts) end = std::copy(part.begin(), part.end(), end);
    return payload;
}

Result<ReflectionProbe> read_reflection_probe(std::span<const std::byte> payload) {
    ReflectionHeader header;
    if (payload.size() < sizeof header) return corrupt_reflection("no header");
    std::memcpy(&header, payload.data(), sizeof header);
    if (const char* fault = header_fault(header)) return corrupt_reflection(fault);

    ReflectionProbe probe{.position = header.position, .resolution = header.resolution, .scale = header.scale};
    if (header.has_box == 1) probe.box = header.box;
    const std::size_t texels = probe.level_offset(probe.levels());
    const std::size_t texel_bytes = texels * sizeof(std::uint32_t);
    const std::size_t depth_bytes = ReflectionProbe::depth_values * sizeof(float);
    if (payload.size() != sizeof header + texel_bytes + depth_bytes) {
        return corrupt_reflection("a size that does not match its resolution");
    }

    probe.texels.resize(texels);
    probe.inverse_depths.resize(ReflectionProbe::depth_values);
    std::memcpy(probe.texels.data(), &payload[sizeof header], texel_bytes);
    std::memcpy(probe.inverse_depths.data(), &payload[sizeof header + texel_bytes], depth_bytes);
    const auto is_valid = [](float value) { return value >= 0 && std::isfinite(value); };
    if (!std::all_of(probe.inverse_depths.begin(), probe.inverse_depths.end(), is_valid)) {
        return corrupt_reflection("a depth that is negative or not finite");
    }
    return probe;
}

}  // namespace libprobe
