#include "binding.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/sh_lighting.hpp"

using namespace libprobe;
using namespace libprobe::c_api;

namespace {

/// Copies `source` to `words`, unless that is null.
bool copy_words(std::span<const std::byte> source, std::uint32_t* words, std::size_t capacity) {
    if (words == nullptr) return true;
    if (capacity < source.size() / sizeof *words) return false;
    std::memcpy(words, source.data(), source.size());
    return true;
}

/// The blocks lie on the stack, since an array of one struct may not be read as an array of another.
template <class Light, class Result, class Sample>
void sample_through_blocks(const libprobe_vec3* positions, std::size_t count, Result* light, const Sample& sample) {
    constexpr std::size_t block = 64;
    std::array<Vec3, block> points;
    std::array<Light, block> samples;
    for (std::size_t first = 0; first < count; first += block) {
        const std::size_t length = std::min(block, count - first);
        for (std::size_t i = 0; i < length; ++i) points[i] = from_c(positions[first + i]);
        sample(std::span(points).first(length), samples);
        for (std::size_t i = 0; i < length; ++i) light[first + i] = to_c(samples[i]);
    }
}

}  // namespace

const char* libprobe_version() {
    return LIBPROBE_VERSION;
}

const char* libprobe_status_text(libprobe_status status) {
    constexpr std::array texts{
        "no error",         "invalid argument",      "out of memory",       "the file cannot be read",
        "not a probe file", "the file is truncated", "the file is corrupt", "the file needs a newer libprobe"};
    return static_cast<std::size_t>(status) < texts.size() ? texts[status] : "unknown status";
}

libprobe_status libprobe_load_file(const char* path, uint32_t flags, libprobe_set** set, char* message,
                                   size_t message_size) {
    return load_handle(path != nullptr, flags, set, {message, message_size}, [&](const runtime::LoadOptions& options) {
        return runtime::ProbeSet::load(path_of(path), options);
    });
}

libprobe_status libprobe_load_memory(const void* bytes, size_t size, uint32_t flags, libprobe_set** set, char* message,
                                     size_t message_size) {
    return load_handle(
        bytes != nullptr || size == 0, flags, set, {message, message_size}, [&](const runtime::LoadOptions& options) {
            return runtime::ProbeSet::load(std::span(static_cast<const std::byte*>(bytes), size), options);
        });
}

void libprobe_free(libprobe_set* set) {
    delete set;
}

libprobe_status libprobe_sample(const libprobe_set* set, const libprobe_vec3* positions, size_t count,
                                libprobe_sh* light) {
    if (!set || (count > 0 && (!positions || !light))) return LIBPROBE_INVALID_ARGUMENT;
    if (count == 1) {
        *light = to_c(set->probes.sample(from_c(*positions)));
        return LIBPROBE_OK;
    }
    sample_through_blocks<RadianceSh>(positions, count, light, [&](std::span<const Vec3> points, auto& samples) {
        set->probes.sample(points, samples);
    });
    return LIBPROBE_OK;
}

libprobe_status libprobe_sample9(const libprobe_set* set, const libprobe_vec3* positions, size_t count,
                                 libprobe_sh9* light) {
    if (!set || (count > 0 && (!positions || !light))) return LIBPROBE_INVALID_ARGUMENT;
    if (count == 1) {
        *light = to_c(set->probes.sample9(from_c(*positions)));
        return LIBPROBE_OK;
    }
    sample_through_blocks<RadianceSh9>(positions, count, light, [&](std::span<const Vec3> points, auto& samples) {
        set->probes.sample9(points, samples);
    });
    return LIBPROBE_OK;
}

libprobe_status libprobe_irradiance9(const libprobe_sh9* light, const libprobe_vec3* normal, libprobe_rgb* irradiance) {
    if (!light || !normal || !irradiance) return LIBPROBE_INVALID_ARGUMENT;
    *irradiance = to_c(libprobe::irradiance(from_c(*light), from_c(*normal)));
    return LIBPROBE_OK;
}

libprobe_status libprobe_irradiance(const libprobe_sh* light, const libprobe_vec3* normal, libprobe_rgb* irradiance) {
    if (!light || !normal || !irradiance) return LIBPROBE_INVALID_ARGUMENT;
    *irradiance = to_c(libprobe::irradiance(from_c(*light), from_c(*normal)));
    return LIBPROBE_OK;
}

libprobe_status libprobe_irradiance_zh3(const libprobe_sh* light, const libprobe_vec3* normal,
                                        libprobe_rgb* irradiance) {
    return libprobe_irradiance(light, normal, irradiance);
}

libprobe_status libprobe_linear_irradiance(const libprobe_sh* light, const libprobe_vec3* normal,
                                           libprobe_rgb* irradiance) {
    if (!light || !normal || !irradiance) return LIBPROBE_INVALID_ARGUMENT;
    *irradiance = to_c(linear_irradiance(from_c(*light), from_c(*normal)));
    return LIBPROBE_OK;
}

libprobe_status libprobe_ambient_cube(const libprobe_sh* light, libprobe_rgb faces[6]) {
    if (!light || !faces) return LIBPROBE_INVALID_ARGUMENT;
    for (const Rgb& face : runtime::ambient_cube(from_c(*light)).faces) *faces++ = to_c(face);
    return LIBPROBE_OK;
}

libprobe_status libprobe_dominant_light(const libprobe_sh* light, libprobe_vec3* direction, libprobe_rgb* color,
                                        libprobe_rgb* ambient) {
    if (!light || !direction || !color || !ambient) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::DominantLight dominant = runtime::dominant_light(from_c(*light));
    *direction = to_c(dominant.direction);
    *color = to_c(dominant.color);
    *ambient = to_c(dominant.ambient);
    return LIBPROBE_OK;
}

libprobe_status libprobe_reflection(const libprobe_set* set, const libprobe_vec3* position,
                                    const libprobe_vec3* direction, float roughness, libprobe_rgb* radiance) {
    if (!set || !position || !direction || !radiance) return LIBPROBE_INVALID_ARGUMENT;
    *radiance = to_c(set->reflections.reflection(from_c(*position), from_c(*direction), roughness));
    return LIBPROBE_OK;
}

libprobe_status libprobe_shade(const libprobe_set* set, const libprobe_surface* surface, const libprobe_vec3* to_eye,
                               uint32_t flags, libprobe_rgb* radiance) {
    constexpr std::uint32_t known_flags = LIBPROBE_SHADE_DIM_REFLECTIONS | LIBPROBE_SHADE_ZH3;
    if (!set || !surface || !to_eye || !radiance || (flags & ~known_flags) != 0) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::Surface point{from_c(surface->position), from_c(surface->normal), from_c(surface->base_color),
                                 surface->metallic, surface->roughness};
    *radiance = to_c(set->reflections.shade(point, from_c(*to_eye),
                                            {.dim_reflections = (flags & LIBPROBE_SHADE_DIM_REFLECTIONS) != 0}));
    return LIBPROBE_OK;
}

libprobe_status libprobe_reflection_blend(const libprobe_set* set, const libprobe_vec3* position,
                                          libprobe_blend* blend) {
    if (!set || !position || !blend) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::ReflectionWeights weights = set->reflections.weights(from_c(*position));
    static_assert(sizeof weights.probes == sizeof blend->probes);
    blend->count = static_cast<std::uint32_t>(weights.count);
    std::ranges::copy(weights.probes, blend->probes);
    std::ranges::copy(weights.weights, blend->weights);
    return LIBPROBE_OK;
}

size_t libprobe_volume_count(const libprobe_set* set) {
    return set ? set->probes.volume_count() : 0;
}

size_t libprobe_cubemap_count(const libprobe_set* set) {
    return set ? set->reflections.size() : 0;
}

libprobe_status libprobe_volume(const libprobe_set* set, size_t volume, libprobe_volume_info* info) {
    if (volume >= libprobe_volume_count(set) || !info) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::VolumeInfo source = set->probes.volume(volume);
    const auto [x, y, z] = source.grid.counts;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the name views a whole std::string.
    *info = {source.name.data(), to_c(source.grid.bounds), {x, y, z}, static_cast<std::uint32_t>(source.probe_count)};
    return LIBPROBE_OK;
}

libprobe_status libprobe_probe(const libprobe_set* set, size_t volume, size_t probe, libprobe_probe_info* info) {
    if (!set || probe >= set->probes.volume(volume).probe_count || !info) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::ProbeInfo source = set->probes.probe(volume, probe);
    *info = {to_c(source.sh), to_c(source.position), source.valid, source.moved};
    return LIBPROBE_OK;
}

size_t libprobe_brick_count(const libprobe_set* set, size_t volume) {
    return set ? set->probes.volume(volume).brick_count : 0;
}

libprobe_status libprobe_brick(const libprobe_set* set, size_t volume, size_t brick, libprobe_brick_info* info) {
    if (brick >= libprobe_brick_count(set, volume) || !is_whole(info)) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::BrickInfo source = set->probes.brick(volume, brick);
    *info = {info->size, to_c(source.grid.bounds), static_cast<std::uint32_t>(source.first_probe)};
    return LIBPROBE_OK;
}

libprobe_status libprobe_cubemap(const libprobe_set* set, size_t probe, libprobe_cubemap_info* info) {
    if (probe >= libprobe_cubemap_count(set) || !info) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::ReflectionProbeInfo source = set->reflections.probe(probe);
    *info = {to_c(source.position), source.box.has_value(), to_c(source.box.value_or(libprobe::Box{})),
             source.resolution,     source.levels,          source.scale};
    return LIBPROBE_OK;
}

libprobe_status libprobe_cubemap_room(const libprobe_set* set, size_t probe, libprobe_room_info* info) {
    if (probe >= libprobe_cubemap_count(set) || !is_whole(info)) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::ReflectionProbeInfo source = set->reflections.probe(probe);
    if (!source.box) return LIBPROBE_INVALID_ARGUMENT;
    TurnedBox room;
    for (int axis = 0; axis < 3; ++axis) {
        room.center[axis] = source.box->min[axis] / 2 + source.box->max[axis] / 2;
        room.size[axis] = source.box->max[axis] - source.box->min[axis];
    }
    room = source.turned_box.value_or(room);
    const auto [x, y, z, w] = room.rotation;
    *info = {info->size, to_c(room.center), to_c(room.size), {x, y, z, w}};
    return LIBPROBE_OK;
}

libprobe_status libprobe_cubemap_texels(const libprobe_set* set, size_t probe, uint32_t level, const uint32_t** texels,
                                        size_t* count) {
    if (probe >= libprobe_cubemap_count(set) || level >= set->reflections.probe(probe).levels || !texels || !count) {
        return LIBPROBE_INVALID_ARGUMENT;
    }
    const auto source = set->reflections.texels(probe, level);
    *texels = source.data();
    *count = source.size();
    return LIBPROBE_OK;
}

float libprobe_cubemap_level(float roughness, uint32_t levels) {
    return runtime::reflection_level(roughness, levels);
}

libprobe_status libprobe_brdf_table(const float** pairs, uint32_t* size) {
    if (!pairs || !size) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::BrdfTable table = runtime::brdf_table();
    *pairs = table.texels.front().data();
    *size = table.size;
    return LIBPROBE_OK;
}

libprobe_status libprobe_gpu_buffer(const libprobe_set* set, uint32_t* words, size_t capacity, size_t* count) try {
    if (!set || !count) return LIBPROBE_INVALID_ARGUMENT;
    const auto rows = runtime::gpu_buffer(set->probes);
    if (!copy_words(std::as_bytes(std::span(rows)), words, capacity)) return LIBPROBE_INVALID_ARGUMENT;
    *count = 4 * rows.size();
    return LIBPROBE_OK;
} catch (const std::exception&) {
    return LIBPROBE_OUT_OF_MEMORY;
}

libprobe_status libprobe_gpu_atlas(const libprobe_set* set, uint32_t* texels, size_t capacity, uint32_t* width,
                                   uint32_t* height) try {
    if (!set || !width || !height) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::GpuAtlas atlas = runtime::gpu_atlas(set->probes);
    if (!copy_words(std::as_bytes(std::span(atlas.texels)), texels, capacity)) return LIBPROBE_INVALID_ARGUMENT;
    *width = atlas.width;
    *height = atlas.height;
    return LIBPROBE_OK;
} catch (const std::exception&) {
    return LIBPROBE_OUT_OF_MEMORY;
}

const char* libprobe_glsl_light_probes() {
    return runtime::glsl_light_probes().data();
}

const char* libprobe_glsl_reflections() {
    return runtime::glsl_reflections().data();
}
