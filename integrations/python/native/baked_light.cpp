// Queries of a bake. The Python side has checked the values, and made each array one of rows.

#include "baked_light.hpp"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <map>

#include "core/file_format.hpp"
#include "core/rgb9e5.hpp"
#include "io/fail.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "libprobe/runtime/reflection_set.hpp"

namespace libprobe::python {
namespace {

namespace py = pybind11;
using runtime::ProbeSet;
using Floats = py::array_t<float, py::array::c_style>;

template <class Row>
std::span<const Row> rows_of(const Floats& array) {
    return {reinterpret_cast<const Row*>(array.data()), static_cast<std::size_t>(array.nbytes()) / sizeof(Row)};
}

/// A flat array of `count` values of `row(i)`, which runs without the GIL.
template <class Element = float, class MakeRow>
py::array_t<Element> tabulate(std::size_t count, const MakeRow& row) {
    using Row = decltype(row(0));
    static_assert(sizeof(Row) % sizeof(Element) == 0);
    py::array_t<Element> array(static_cast<py::ssize_t>(count * sizeof(Row) / sizeof(Element)));
    auto* rows = reinterpret_cast<Row*>(array.mutable_data());
    {
        const py::gil_scoped_release unlocked;
        for (std::size_t i = 0; i < count; ++i) rows[i] = row(i);
    }
    return array;
}

template <class Source>
ProbeSet read_level(const Source& source, bool leak_guard) {
    const py::gil_scoped_release unlocked;
    auto level = read_probe_file(source, {.leak_data = leak_guard, .lightmaps = true});
    if (!level) throw bake::Error(level.error().message);
    return ProbeSet(std::make_shared<BakedLevel>(std::move(*level)));
}

Floats sample(const ProbeSet& probes, const Floats& points) {
    const auto positions = rows_of<Vec3>(points);
    Floats light(static_cast<py::ssize_t>(positions.size() * sizeof(RadianceSh) / sizeof(float)));
    const std::span samples(reinterpret_cast<RadianceSh*>(light.mutable_data()), positions.size());
    {
        const py::gil_scoped_release unlocked;
        probes.sample(positions, samples);
    }
    return light;
}

Floats sample9(const ProbeSet& probes, const Floats& points) {
    const auto positions = rows_of<Vec3>(points);
    struct Coefficients9 {
        RadianceSh linear;
        std::array<Rgb, 5> band2;
    };
    return tabulate(positions.size(), [&](std::size_t i) {
        const RadianceSh9 light = probes.sample9(positions[i]);
        return Coefficients9{light.linear, light.band2};
    });
}

Floats irradiance_of(const ProbeSet& probes, const Floats& points, const Floats& directions) {
    const auto positions = rows_of<Vec3>(points), normals = rows_of<Vec3>(directions);
    return tabulate(std::min(positions.size(), normals.size()),
                    [&](std::size_t i) { return probes.irradiance(positions[i], normals[i]); });
}

Floats occlusion(const ProbeSet& probes, const Floats& points) {
    const auto positions = rows_of<Vec3>(points);
    return tabulate(positions.size(), [&](std::size_t i) { return probes.occlusion(positions[i]); });
}

Floats reflection(const ProbeSet& probes, const Floats& table) {
    struct Query {
        Vec3 position, direction;
        float roughness;
    };
    const auto queries = rows_of<Query>(table);
    const runtime::ReflectionSet reflections(probes);
    return tabulate(queries.size(), [&](std::size_t i) {
        return reflections.reflection(queries[i].position, queries[i].direction, queries[i].roughness);
    });
}

py::tuple triple(const Vec3& v) {
    return py::make_tuple(v.x, v.y, v.z);
}
py::tuple triple(const Rgb& c) {
    return py::make_tuple(c.r, c.g, c.b);
}

py::list volumes(const ProbeSet& probes) {
    struct Row {
        Vec3 position;
        float valid;
        RadianceSh sh;
    };
    py::list all;
    for (std::size_t volume = 0; volume < probes.volume_count(); ++volume) {
        const runtime::VolumeInfo info = probes.volume(volume);
        const auto rows = tabulate(info.probe_count, [&](std::size_t i) {
            const runtime::ProbeInfo probe = probes.probe(volume, i);
            return Row{probe.position, probe.valid ? 1.0f : 0.0f, probe.sh};
        });
        const auto& [bounds, counts] = info.grid;
        all.append(py::make_tuple(to_text(info.name), triple(bounds.min), triple(bounds.max),
                                  py::make_tuple(counts[0], counts[1], counts[2]), rows));
    }
    return all;
}

bool has_lightmaps(const ProbeSet& probes) {
    return probes.snapshot()->lightmaps && !probes.snapshot()->lightmaps->pages.empty();
}

py::tuple lightmaps(const ProbeSet& probes) {
    py::list pages, meshes, draws;
    if (!has_lightmaps(probes)) return py::make_tuple(pages, meshes, draws);
    const Lightmaps& baked = *probes.snapshot()->lightmaps;
    for (const LightmapPage& page : baked.pages) {
        if (page.format != LightmapFormat::rgb9e5)
            bake::fail("these lightmaps are BC6H, which is for a GPU to decode. Bake with the format \"rgb9e5\".");
        pages.append(py::make_tuple(page.width, tabulate(page.levels[0].size(), [&](std::size_t i) {
                                        const Rgb texel = decode_rgb9e5(page.levels[0][i]);
                                        return Rgb{texel.r * page.scale, texel.g * page.scale, texel.b * page.scale};
                                    })));
    }
    for (const LightmapMesh& mesh : baked.meshes) {
        const auto& vertices = mesh.vertices;
        meshes.append(py::make_tuple(
            tabulate<std::uint32_t>(mesh.triangles.size(), [&](std::size_t i) { return mesh.triangles[i]; }),
            tabulate<std::uint32_t>(vertices.size(), [&](std::size_t i) { return vertices[i].sources; }),
            tabulate(vertices.size(), [&](std::size_t i) { return vertices[i].weights; }),
            tabulate(vertices.size(), [&](std::size_t i) { return vertices[i].uv; }), mesh.first_back_vertex));
    }
    for (const LightmapInstance& draw : baked.instances) {
        draws.append(py::make_tuple(to_text(draw.name), draw.node, draw.primitive, draw.copy, draw.page, draw.mesh,
                                    draw.scale, draw.offset));
    }
    return py::make_tuple(pages, meshes, draws);
}

py::list groups(const ProbeSet& probes) {
    const runtime::LightMix mix(probes);
    py::list all;
    for (std::size_t i = 0; i < mix.size(); ++i)
        all.append(py::make_tuple(to_text(mix.name(i)), triple(mix.weight(i))));
    return all;
}

py::tuple mixed(const ProbeSet& baked, const std::map<std::size_t, std::array<float, 3>>& weights,
                std::optional<float> hour) {
    runtime::LightMix mix(baked);
    const std::optional<runtime::Sun> sun = hour ? mix.set_hour(*hour) : std::nullopt;
    if (hour && !sun) bake::fail("hour: this bake has no time of day. Bake it with \"time_of_day\": true.");
    for (const auto& [group, weight] : weights) mix.set(group, Rgb{weight[0], weight[1], weight[2]});
    ProbeSet level = [&] {
        const py::gil_scoped_release unlocked;
        return runtime::mixed(baked, mix);
    }();
    if (!sun) return py::make_tuple(std::move(level), py::none());
    return py::make_tuple(std::move(level), py::make_tuple(triple(sun->direction), triple(sun->color)));
}

}  // namespace

void bind_baked_light(py::module_& module) {
    py::class_<ProbeSet>(module, "Level", py::module_local())
        .def("sample", sample)
        .def("sample9", sample9)
        .def("irradiance", irradiance_of)
        .def("has_band2", &ProbeSet::has_band2)
        .def("occlusion", occlusion)
        .def("reflection", reflection)
        .def("volumes", volumes)
        .def("lightmaps", lightmaps)
        .def("groups", groups)
        .def("mixed", mixed)
        .def("has_lightmaps", has_lightmaps)
        .def("is_preview", &ProbeSet::is_preview);
    module.def("read_file",
               [](const std::string& path, bool leak_guard) { return read_level(text_path(path), leak_guard); });
    module.def("read_bytes", [](std::string_view bytes, bool leak_guard) {
        return read_level(std::as_bytes(std::span(bytes)), leak_guard);
    });
}

}  // namespace libprobe::python
