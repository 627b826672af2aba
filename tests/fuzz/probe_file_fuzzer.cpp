// Loads a probe file, and queries whatever loads. A mutation would almost never pass the checksums, so each input is
// tried as it is, and then with its chunks sealed again.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/file_chunks.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "libprobe/runtime/lightmaps.hpp"
#include "libprobe/runtime/probe_stream.hpp"
#include "libprobe/runtime/reflection_set.hpp"

namespace {

using namespace libprobe;

void expect_finite(const Rgb& color) {
    if (!std::isfinite(color.r) || !std::isfinite(color.g) || !std::isfinite(color.b)) std::abort();
}

/// Follows the chunk headers of docs/file-format.md, and cuts a length that reaches past the end.
std::vector<std::byte> sealed_again(std::span<const std::byte> file) {
    constexpr std::size_t chunk_header_size = 32;
    ChunkWriter writer;
    for (std::size_t at = file_header_size; at + chunk_header_size <= file.size();) {
        ByteReader header(file.subspan(at + sizeof(std::uint64_t)));
        const auto type = header.read<ChunkType>();
        const bool required = header.read<std::uint32_t>() % 2 == 1;
        at += chunk_header_size;
        const auto payload = file.subspan(at, std::min<std::size_t>(header.read<std::uint64_t>(), file.size() - at));
        writer.add(type, required, [&](ByteWriter& out) { out.write_array(payload); });
        at += (payload.size() + 15) / 16 * 16;
    }
    return writer.finish();
}

void query(const runtime::ProbeSet& probes) {
    const runtime::ReflectionSet reflections(probes);
    std::vector<Vec3> points{{}, {NAN, 0, INFINITY}, {-1e30f, 1e30f, 0}};
    for (std::size_t v = 0; v < std::min<std::size_t>(probes.volume_count(), 4); ++v) {
        const runtime::VolumeInfo volume = probes.volume(v);
        const Box& box = volume.grid.bounds;
        for (std::size_t i = 0; i < std::min<std::size_t>(volume.probe_count, 64); ++i) {
            points.push_back(probes.probe(v, volume.probe_count - 1 - i).position);
            // Irrational steps, which scatter the points over the cells.
            Vec3 point;
            for (int axis = 0; axis < 3; ++axis) {
                point[axis] =
                    std::lerp(box.min[axis], box.max[axis], std::fmod(i * std::sqrt(2.0f + axis * axis), 1.0f));
            }
            points.push_back(point);
        }
    }
    std::vector<RadianceSh> batch(points.size());
    probes.sample(points, batch);
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (const Rgb& coefficient : batch[i].c) expect_finite(coefficient);
        expect_finite(probes.irradiance(points[i], {0, 1, 0}));
        std::array<runtime::Influence, 32> influences;
        expect_finite({probes.occlusion(points[i])[0], 0, 0});
        probes.influences(points[i], influences);
        if (i % 8 == 0) expect_finite(reflections.reflection(points[i], {0.6f, 0, -0.8f}, i / 64.0f));
    }
}

/// Reads what a game would index with the file's own numbers.
void draw(const Lightmaps& lightmaps) {
    for (const LightmapInstance& instance : lightmaps.instances) {
        const LightmapPage& page = lightmaps.pages.at(instance.page);
        const LightmapMesh& mesh = lightmaps.meshes.at(instance.mesh);
        const std::size_t texels = std::size_t{page.width} * page.height;
        if (page.levels.at(0).size() != (page.format == LightmapFormat::bc6h ? texels / 4 : texels)) std::abort();
        for (const auto& triangle : std::span(mesh.triangles).first(mesh.first_sheet_triangle))
            expect_finite({mesh.vertices.at(triangle[0]).uv[0], mesh.vertices.at(triangle[2]).weights[1], page.scale});
    }
}

/// A file's scales may be so large that the light overflows, so only the memory is checked here.
runtime::LightMix dusk(runtime::LightMix mix) {
    mix.set(0, {2, 0, 1});
    mix.set_hour(17);
    return mix;
}

void remix(const runtime::ProbeSet& baked) {
    const runtime::ProbeSet mixed = runtime::mixed(baked, dusk(runtime::LightMix(baked)));
    static_cast<void>(mixed.sample({0.1f, 0.7f, 0.2f}));
    static_cast<void>(runtime::gpu_buffer(mixed));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto file = std::as_bytes(std::span(data, size));
    static_cast<void>(runtime::ProbeSet::load(file, {.reflections = false, .leak_guard = false}));
    const std::vector<std::byte> sealed = sealed_again(file);
    if (const auto probes = runtime::ProbeSet::load(sealed)) query(*probes), remix(*probes);
    if (auto mixer = runtime::LightmapMixer::load(sealed)) mixer->update(dusk(mixer->default_mix()));
    if (const auto lightmaps = runtime::load_lightmaps(sealed)) draw(*lightmaps);
    const auto read = [&](std::uint64_t offset, std::span<std::byte> bytes) {
        std::ranges::copy(std::span(sealed).subspan(offset, bytes.size()), bytes.begin());
        return true;
    };
    if (auto stream = runtime::ProbeStream::open(read, sealed.size(), {.reflections = false})) {
        static_cast<void>(stream->update({.max_loads = 1}));
        remix(stream->probes());
    }
    return 0;
}
