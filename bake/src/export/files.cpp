#include "export/files.hpp"

#include <fmt/core.h>

#include <Eigen/Core>

#include "core/rgb9e5.hpp"
#include "io/images.hpp"

namespace libprobe::bake {

std::string volume_stem(const Volume& volume, std::size_t index) {
    constexpr std::size_t max_length = 48;
    std::string stem = fmt::format("volume-{}", index);
    char gap = '-';
    for (const char c : volume.name) {
        if (stem.size() >= max_length) break;
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')) {
            if (gap != 0) stem += std::exchange(gap, 0);
            stem += c;
        } else if (gap == 0) {
            gap = '_';
        }
    }
    return stem;
}

std::string reflection_stem(std::size_t index) {
    return fmt::format("reflection-{}", index);
}

Manifest json_of(const Vec3& v) {
    return {v.x, v.y, v.z};
}

Manifest describe_volume(const Volume& volume) {
    return {{"name", volume.name},
            {"min", json_of(volume.layout.grid.bounds.min)},
            {"max", json_of(volume.layout.grid.bounds.max)},
            {"counts", volume.layout.grid.counts}};
}

Manifest describe_reflection(const ReflectionProbe& probe) {
    Manifest entry{{"position", json_of(probe.position)}, {"resolution", probe.resolution}};
    if (probe.box) entry["box"] = {{"min", json_of(probe.box->min)}, {"max", json_of(probe.box->max)}};
    if (const auto& room = probe.turned_box)
        entry["turned_box"] = {
            {"center", json_of(room->center)}, {"size", json_of(room->size)}, {"rotation", room->rotation}};
    return entry;
}

Vec3 cells_size(const Grid& grid) {
    // An axis without a spacing spans its bounds, and at least one cell of the others: an engine lights nothing
    // outside.
    const float widest = std::max({grid.spacing(0), grid.spacing(1), grid.spacing(2)});
    Vec3 size = grid.bounds.max - grid.bounds.min;
    for (int axis = 0; axis < 3; ++axis) {
        const float spacing = grid.spacing(axis);
        size[axis] = spacing > 0 ? size[axis] + spacing : std::max(size[axis], widest > 0 ? widest : 1);
    }
    return size;
}

Vec3 centre_of(const Box& box) {
    return (box.min + box.max) * 0.5f;
}

float coefficient_scale(const Volume& volume) {
    float largest = 0;
    for (std::size_t i = 0; i < volume.layout.grid.size(); ++i) {
        const RadianceSh9 light = volume.light.sh9(i);
        for (const std::span<const Rgb> band :
             {std::span<const Rgb>(light.linear.c), std::span<const Rgb>(light.band2)}) {
            for (const Rgb& c : band) largest = std::max({largest, std::abs(c.r), std::abs(c.g), std::abs(c.b)});
        }
    }
    return storage_scale(largest);
}

std::uint16_t to_half(float value) {
    return Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(std::clamp(value, -rgb9e5_max, rgb9e5_max)));
}

std::vector<std::byte> encode_panorama(const ReflectionProbe& probe) {
    const std::uint32_t width = 4 * probe.resolution, height = 2 * probe.resolution;
    const auto radiance = [&](float x, float y) {
        const float azimuth = 2 * pi * (x / width - 0.5f), polar = pi * y / height, ring = std::sin(polar);
        return probe.radiance({ring * std::cos(azimuth), std::cos(polar), ring * std::sin(azimuth)}, 0);
    };
    std::vector<Rgb> texels;
    texels.reserve(std::size_t{width} * height);
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) {
            // Two look-ups, since texels near a cube's corners are smaller than the panorama's.
            texels.push_back((radiance(x + 0.25f, y + 0.25f) + radiance(x + 0.75f, y + 0.75f)) * 0.5f);
        }
    }
    return encode_exr(width, height, texels);
}

}  // namespace libprobe::bake
