#include "core/reflection_probe.hpp"

#include <algorithm>

#include "core/bc6h.hpp"
#include "core/rgb9e5.hpp"
#include "core/turned_box.hpp"

namespace libprobe {
namespace {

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

bool is_well_formed(const ReflectionHeader& header) {
    const auto& [low, high] = header.box;
    return is_reflection_resolution(header.resolution) && is_finite_point(header.position) && header.has_box <= 1 &&
           is_finite_point(low) && is_finite_point(high) && low.x <= high.x && low.y <= high.y && low.z <= high.z &&
           header.scale >= 1 / max_storage_scale && header.scale <= max_storage_scale;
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

/// The size of the chunk tells the two forms apart.
void read_texels(ByteReader& reader, std::size_t bytes_after, ReflectionProbe& probe) {
    const std::size_t count = probe.level_offset(probe.levels());
    if (reader.remaining() < count + bytes_after || reader.remaining() >= count * sizeof(std::uint32_t) + bytes_after) {
        probe.texels = reader.read_array<std::uint32_t>(count);
        return;
    }
    probe.blocks = reader.read_array<std::uint32_t>(count / 4);
    probe.texels.resize(count);
    for (int level = 0; level < probe.levels(); ++level) {
        const std::size_t first = probe.level_offset(level);
        const CubeGrid grid = probe.grid(level);
        for (std::size_t block = 0; block < grid.texels() / 16; ++block) {
            const auto decoded = decode_bc6h(std::span(probe.blocks).subspan(first / 4 + 4 * block).first<4>());
            std::uint32_t* corner = &probe.texels[first + block_texel(grid, block, 0)];
            for (std::size_t i = 0; i < decoded.size(); ++i)
                corner[i / 4 * grid.size + i % 4] = encode_rgb9e5(decoded[i]);
        }
    }
}

void write_reflection_chunk(const ReflectionProbe& probe, ByteWriter& writer) {
    writer.write(ReflectionHeader{probe.position, probe.resolution, probe.box.value_or(Box{}), probe.box ? 1u : 0u,
                                  probe.scale});
    writer.write_array(stored_texels(probe));
    writer.write_array(probe.inverse_depths);
}

void write_reflection_probe(const ReflectionProbe& probe, ByteWriter& writer) {
    write_reflection_chunk(probe, writer);
    if (probe.turned_box) writer.write(*probe.turned_box);
}

std::shared_ptr<const ReflectionProbe> read_reflection_probe(ByteReader& reader) {
    const auto header = reader.read<ReflectionHeader>();
    if (!is_well_formed(header)) return nullptr;

    ReflectionProbe probe{.position = header.position, .resolution = header.resolution, .scale = header.scale};
    if (header.has_box == 1) probe.box = header.box;
    read_texels(reader, ReflectionProbe::depth_values * sizeof(float), probe);
    probe.inverse_depths = reader.read_array<float>(ReflectionProbe::depth_values);
    const auto is_depth = [](float value) { return value >= 0 && std::isfinite(value); };
    if (!reader.ok() || !std::all_of(probe.inverse_depths.begin(), probe.inverse_depths.end(), is_depth))
        return nullptr;
    return reader.finished() ? std::make_shared<const ReflectionProbe>(std::move(probe))
                             : with_turned_box(probe, reader);
}

std::shared_ptr<const ReflectionProbe> with_turned_box(const ReflectionProbe& probe, ByteReader& reader) {
    static_assert(sizeof(TurnedBox) == 40);
    const auto box = reader.read<TurnedBox>();
    if (!reader.finished() || !probe.box || probe.turned_box || !is_finite_point(box.center) ||
        !is_finite_point(box.size) || std::min({box.size.x, box.size.y, box.size.z}) < 0 ||
        !(std::abs(length(box.rotation) - 1) < 1e-4f))
        return nullptr;
    auto turned = std::make_shared<ReflectionProbe>(probe);
    turned->turned_box = box;
    return turned;
}

}  // namespace libprobe
