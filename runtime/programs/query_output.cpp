#include "query_output.hpp"

#include <fmt/core.h>

#include <map>

#include <nlohmann/json.hpp>

#include "libprobe/runtime/light_mix.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "libprobe/runtime/sh_lighting.hpp"

namespace libprobe {
namespace {

using runtime::ProbeInfo;
using runtime::ProbeSet;
using runtime::VolumeInfo;

std::string json(const Vec3& v) {
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

std::string json(const Rgb& c) {
    return fmt::format("[{}, {}, {}]", c.r, c.g, c.b);
}

std::string json(const RadianceSh& sh) {
    return fmt::format("[{}, {}, {}, {}]", json(sh.c[0]), json(sh.c[1]), json(sh.c[2]), json(sh.c[3]));
}

/// To follow "sh" in an object. Empty for a bake without band 2.
std::string band2_member(const ProbeSet& probes, const std::array<Rgb, 5>& c) {
    if (!probes.has_band2()) return "";
    return fmt::format(R"(, "band2": [{}, {}, {}, {}, {}])", json(c[0]), json(c[1]), json(c[2]), json(c[3]),
                       json(c[4]));
}

std::string json(const Box& box) {
    return fmt::format(R"({{"min": {}, "max": {}}})", json(box.min), json(box.max));
}

std::string json(const TurnedBox& box) {
    const auto [x, y, z, w] = box.rotation;
    return fmt::format(R"({{"center": {}, "size": {}, "rotation": [{}, {}, {}, {}]}})", json(box.center),
                       json(box.size), x, y, z, w);
}

std::string json(std::string_view name) {
    return nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string text(const Vec3& v) {
    return fmt::format("({:g}, {:g}, {:g})", v.x, v.y, v.z);
}

std::string text(const Rgb& c) {
    return fmt::format("{:10.4g} {:10.4g} {:10.4g}", c.r, c.g, c.b);
}

std::string columns(const Vec3& v) {
    return fmt::format("{:9.3f} {:9.3f} {:9.3f}", v.x, v.y, v.z);
}

template <class PrintItem>
void print_json_array(std::size_t count, const PrintItem& print_item) {
    fmt::print("[");
    for (std::size_t i = 0; i < count; ++i) {
        fmt::print("{}\n", i ? "," : "");
        print_item(i);
    }
    fmt::print("]");
}

struct ProbeCounts {
    std::size_t invalid = 0, moved = 0, extra = 0;
};

ProbeCounts count_probes(const ProbeSet& probes, std::size_t volume) {
    const VolumeInfo info = probes.volume(volume);
    ProbeCounts counts{.extra = info.first_brick_probe - info.grid.size()};
    for (std::size_t i = 0; info.guarded && i < info.grid.size(); ++i) {
        const ProbeInfo probe = probes.probe(volume, i);
        counts.invalid += !probe.valid;
        counts.moved += probe.moved;
    }
    return counts;
}

/// Those of a brick, or of the volume's grid.
void print_probes_json(const ProbeSet& probes, std::size_t volume, const runtime::BrickInfo& part) {
    fmt::print(R"(, "probes": )");
    print_json_array(part.grid.size(), [&](std::size_t i) {
        const ProbeInfo probe = probes.probe(volume, part.first_probe + i);
        fmt::print(R"({{"position": {}, "sh": {}{}, "valid": {}{}}})", json(part.grid.position(i)), json(probe.sh),
                   band2_member(probes, probe.band2), probe.valid,
                   probe.moved ? R"(, "moved_to": )" + json(probe.position) : "");
    });
}

void print_volume_json(const ProbeSet& probes, std::size_t volume, bool list_probes) {
    const VolumeInfo info = probes.volume(volume);
    const Grid& grid = info.grid;
    const ProbeCounts counts = count_probes(probes, volume);
    fmt::print(R"({{"name": {}, "counts": [{}, {}, {}], "min": {}, "max": {}, "encoding": "{}", "leak_data": {}, )"
               R"("invalid_probes": {}, "moved_probes": {}, "extra_probes": {}, "brick_count": {})",
               json(info.name), grid.counts[0], grid.counts[1], grid.counts[2], json(grid.bounds.min),
               json(grid.bounds.max), info.packed ? "packed32" : "float", info.guarded, counts.invalid, counts.moved,
               counts.extra, info.brick_count);
    if (list_probes) {
        print_probes_json(probes, volume, {grid});
        fmt::print(R"(, "extras": )");
        print_json_array(counts.extra, [&](std::size_t i) {
            const ProbeInfo probe = probes.probe(volume, grid.size() + i);
            fmt::print(R"({{"position": {}, "sh": {}{}}})", json(probe.position), json(probe.sh),
                       band2_member(probes, probe.band2));
        });
        fmt::print(R"(, "bricks": )");
        print_json_array(info.brick_count, [&](std::size_t i) {
            const runtime::BrickInfo brick = probes.brick(volume, i);
            fmt::print(R"({{"min": {}, "max": {}, "first_probe": {})", json(brick.grid.bounds.min),
                       json(brick.grid.bounds.max), brick.first_probe);
            print_probes_json(probes, volume, brick);
            fmt::print("}}");
        });
    }
    fmt::print("}}");
}

void print_volume_text(const ProbeSet& probes, std::size_t volume, bool list_probes) {
    const VolumeInfo info = probes.volume(volume);
    const Grid& grid = info.grid;
    const ProbeCounts counts = count_probes(probes, volume);
    fmt::print("Volume {} {}: {} x {} x {} = {} probes, {}\n  from {} to {}, spaced {} m\n", volume, json(info.name),
               grid.counts[0], grid.counts[1], grid.counts[2], grid.size(), info.packed ? "32 bits each" : "as floats",
               text(grid.bounds.min), text(grid.bounds.max),
               text(Vec3{grid.spacing(0), grid.spacing(1), grid.spacing(2)}));
    if (info.guarded) {
        fmt::print("  leak guard: {} invalid, {} moved and {} extra probes\n", counts.invalid, counts.moved,
                   counts.extra);
    }
    std::map<float, std::size_t, std::greater<>> bricks;
    for (std::size_t i = 0; i < info.brick_count; ++i)
        ++bricks[probes.probe(volume, probes.brick(volume, i).first_probe).brick_spacing];
    for (const auto& [spacing, count] : bricks) fmt::print("  {} bricks spaced {:g} m\n", count, spacing);
    if (!list_probes) return;
    fmt::print("{:>9} {:>9} {:>9} {:>9}  {:7}  SH coefficients 0 to 3, each as r g b\n", "probe", "x", "y", "z",
               "state");
    for (std::size_t i = 0; i < info.probe_count; ++i) {
        const ProbeInfo probe = probes.probe(volume, i);
        const char* state = i >= grid.size() && i < info.first_brick_probe ? "extra"
                            : !probe.valid                                 ? "invalid"
                            : probe.moved                                  ? "moved"
                                                                           : "valid";
        fmt::print("{:9} {}  {:7} {} {} {} {}\n", i, columns(probe.position), state, text(probe.sh.c[0]),
                   text(probe.sh.c[1]), text(probe.sh.c[2]), text(probe.sh.c[3]));
    }
}

std::vector<runtime::Influence> influences_at(const ProbeSet& probes, const Vec3& position) {
    std::vector<runtime::Influence> influences(probes.influences(position, {}));
    probes.influences(position, influences);
    std::erase_if(influences, [](const runtime::Influence& influence) { return influence.weight == 0; });
    return influences;
}

}  // namespace

void print_contents(const ProbeSet& probes, bool list_probes, OutputFormat format) {
    const runtime::ReflectionSet reflections(probes);
    const runtime::LightMix groups(probes);
    if (format == OutputFormat::json) {
        fmt::print(R"({{"volumes": )");
        print_json_array(probes.volume_count(), [&](std::size_t i) { print_volume_json(probes, i, list_probes); });
        fmt::print(R"(, "reflection_probes": )");
        print_json_array(reflections.size(), [&](std::size_t i) {
            const auto probe = reflections.probe(i);
            fmt::print(R"({{"position": {}, "resolution": {}{}{}}})", json(probe.position), probe.resolution,
                       probe.box ? R"(, "box": )" + json(*probe.box) : "",
                       probe.turned_box ? R"(, "turned_box": )" + json(*probe.turned_box) : "");
        });
        fmt::print(R"(, "light_groups": )");
        print_json_array(groups.size(), [&](std::size_t i) {
            fmt::print(R"({{"name": {}, "weight": {}}})", json(groups.name(i)), json(groups.weight(i)));
        });
        fmt::print(R"(, "band2": {}, "preview": {}}})"
                   "\n",
                   probes.has_band2(), probes.is_preview());
        return;
    }
    if (probes.is_preview()) fmt::print("This is a preview: a rough bake, not for shipping.\n");
    if (probes.has_band2()) fmt::print("Each probe also holds band 2.\n");
    for (std::size_t i = 0; i < probes.volume_count(); ++i) print_volume_text(probes, i, list_probes);
    for (std::size_t i = 0; i < reflections.size(); ++i) {
        const auto probe = reflections.probe(i);
        fmt::print("Reflection probe {} at {}: {} texels a side, {}{}\n", i, text(probe.position), probe.resolution,
                   probe.turned_box ? fmt::format("a turned room of {} within the ", text(probe.turned_box->size)) : "",
                   probe.box ? fmt::format("box {} to {}", text(probe.box->min), text(probe.box->max)) : "no box");
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const Rgb weight = groups.weight(i);
        fmt::print("Light group {}, at {:g}:{:g}:{:g}\n", json(groups.name(i)), weight.r, weight.g, weight.b);
    }
}

void print_point(const ProbeSet& probes, const QueryPoint& point, OutputFormat format) {
    const RadianceSh9 whole = probes.sample9(point.position);
    const RadianceSh& sh = whole.linear;
    const Rgb light = irradiance(whole, point.direction);
    const runtime::DominantLight dominant = runtime::dominant_light(sh);
    const auto influences = influences_at(probes, point.position);
    const auto [r, g, b, a] = probes.occlusion(point.position);
    if (format == OutputFormat::json) {
        fmt::print(
            R"({{"sh": {}{}, "irradiance": {}, "dominant_light": {{"direction": {}, "color": {}, "ambient": {}}}, )"
            R"("influences": )",
            json(sh), band2_member(probes, whole.band2), json(light), json(dominant.direction), json(dominant.color),
            json(dominant.ambient));
        print_json_array(influences.size(), [&](std::size_t i) {
            fmt::print(R"({{"volume": {}, "probe": {}, "weight": {}}})", influences[i].volume, influences[i].probe,
                       influences[i].weight);
        });
        fmt::print(R"(, "occlusion": [{}, {}, {}, {}]}})"
                   "\n",
                   r, g, b, a);
        return;
    }
    fmt::print("Irradiance      {}  lux, facing {}\n", text(light), text(point.direction));
    fmt::print("Dominant light  {}  lux, from {}\n", text(dominant.color), text(dominant.direction));
    fmt::print("  plus ambient  {}  lux\n", text(dominant.ambient));
    for (int i = 0; i < 4; ++i) fmt::print("Radiance SH {}   {}\n", i, text(sh.c[i]));
    for (int i = 0; i < 5 && whole.has_band2; ++i) fmt::print("Radiance SH {}   {}\n", 4 + i, text(whole.band2[i]));
    if (std::min({r, g, b, a}) < 1)
        fmt::print("Occlusion       {:.3f} {:.3f} {:.3f} {:.3f} of each channel's light arrives\n", r, g, b, a);
    for (const auto& [volume, probe, weight] : influences) {
        fmt::print("{:5.1f}% from probe {} of volume {}, at {}\n", 100 * weight, probe, volume,
                   text(probes.probe(volume, probe).position));
    }
}

void print_light(const ProbeSet& probes, std::span<const QueryPoint> points, OutputFormat format) {
    if (format == OutputFormat::json) {
        print_json_array(points.size(), [&](std::size_t i) {
            const RadianceSh9 sh = probes.sample9(points[i].position);
            fmt::print(R"({{"sh": {}{}, "irradiance": {}}})", json(sh.linear), band2_member(probes, sh.band2),
                       json(irradiance(sh, points[i].direction)));
        });
        fmt::print("\n");
        return;
    }
    fmt::print("{:>9} {:>9} {:>9}  irradiance in lux: r g b\n", "x", "y", "z");
    for (const QueryPoint& point : points) {
        fmt::print("{} {}\n", columns(point.position), text(probes.irradiance(point.position, point.direction)));
    }
}

void print_reflections(const ProbeSet& probes, std::span<const QueryPoint> points, OutputFormat format) {
    const runtime::ReflectionSet reflections(probes);
    const auto radiance = [&](const QueryPoint& p) {
        return reflections.reflection(p.position, p.direction, p.roughness);
    };
    if (format == OutputFormat::json) {
        print_json_array(points.size(),
                         [&](std::size_t i) { fmt::print(R"({{"radiance": {}}})", json(radiance(points[i]))); });
        fmt::print("\n");
        return;
    }
    fmt::print("{:>9} {:>9} {:>9}  radiance in cd/m^2: r g b\n", "x", "y", "z");
    for (const QueryPoint& point : points) fmt::print("{} {}\n", columns(point.position), text(radiance(point)));
}

}  // namespace libprobe
