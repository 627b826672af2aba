#include "libprobe/probe.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "libprobe/runtime/sh_lighting.hpp"

struct libprobe_set {
    libprobe::runtime::ProbeSet probes;
    libprobe::runtime::ReflectionSet reflections;
};

namespace {

using libprobe::LoadError;
using libprobe::RadianceSh;
using libprobe::Rgb;
using libprobe::Vec3;
namespace runtime = libprobe::runtime;

// The C structs have the layout of their C++ twins, and bit_cast holds them to the same size.
Vec3 from_c(const libprobe_vec3& v) {
    return std::bit_cast<Vec3>(v);
}
Rgb from_c(const libprobe_rgb& color) {
    return std::bit_cast<Rgb>(color);
}
RadianceSh from_c(const libprobe_sh& sh) {
    return std::bit_cast<RadianceSh>(sh);
}
libprobe_vec3 to_c(const Vec3& v) {
    return std::bit_cast<libprobe_vec3>(v);
}
libprobe_rgb to_c(const Rgb& color) {
    return std::bit_cast<libprobe_rgb>(color);
}
libprobe_sh to_c(const RadianceSh& sh) {
    return std::bit_cast<libprobe_sh>(sh);
}
libprobe_box to_c(const libprobe::Box& box) {
    return std::bit_cast<libprobe_box>(box);
}

libprobe_status to_c(LoadError::Code code) {
    switch (code) {
        case LoadError::Code::io:
            return LIBPROBE_IO_ERROR;
        case LoadError::Code::not_a_probe_file:
            return LIBPROBE_NOT_A_PROBE_FILE;
        case LoadError::Code::truncated:
            return LIBPROBE_TRUNCATED;
        case LoadError::Code::newer_version:
            return LIBPROBE_NEWER_VERSION;
        case LoadError::Code::corrupt:
            break;
    }
    return LIBPROBE_CORRUPT;
}

/// Gives a status back, and writes its message to the caller's buffer.
struct Reporter {
    char* message;
    std::size_t size;

    libprobe_status operator()(libprobe_status status, std::string_view text) const noexcept {
        if (message == nullptr || size == 0) return status;
        std::size_t length = std::min(text.size(), size - 1);
        while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // Whole characters.
        message[text.copy(message, length)] = '\0';
        return status;
    }
};

template <class Load>
libprobe_status load_set(bool has_source, std::uint32_t flags, libprobe_set** set, Reporter report,
                         Load load) noexcept {
    constexpr std::uint32_t known_flags = LIBPROBE_LOAD_NO_REFLECTIONS | LIBPROBE_LOAD_NO_LEAK_GUARD;
    if (!has_source || set == nullptr) return report(LIBPROBE_INVALID_ARGUMENT, "the source or the set is null");
    if ((flags & ~known_flags) != 0)
        return report(LIBPROBE_INVALID_ARGUMENT, "this version does not know one of the flags");
    try {
        const auto probes = load(runtime::LoadOptions{.reflections = (flags & LIBPROBE_LOAD_NO_REFLECTIONS) == 0,
                                                      .leak_guard = (flags & LIBPROBE_LOAD_NO_LEAK_GUARD) == 0});
        if (!probes) return report(to_c(probes.error().code), probes.error().message);
        *set = new libprobe_set{*probes, runtime::ReflectionSet(*probes)};
        return report(LIBPROBE_OK, "");
    } catch (const std::bad_alloc&) {
        return report(LIBPROBE_OUT_OF_MEMORY, "there is not enough memory. LIBPROBE_LOAD_NO_REFLECTIONS needs less.");
    } catch (const std::exception& error) {
        return report(LIBPROBE_IO_ERROR, error.what());
    }
}

/// Copies `source` to `words`, unless that is null.
bool copy_words(std::span<const std::byte> source, std::uint32_t* words, std::size_t capacity) {
    if (words == nullptr) return true;
    if (capacity < source.size() / sizeof *words) return false;
    std::memcpy(words, source.data(), source.size());
    return true;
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
    return load_set(path != nullptr, flags, set, {message, message_size}, [&](const runtime::LoadOptions& options) {
        return runtime::ProbeSet::load(std::filesystem::path(std::u8string(path, path + std::strlen(path))), options);
    });
}

libprobe_status libprobe_load_memory(const void* bytes, size_t size, uint32_t flags, libprobe_set** set, char* message,
                                     size_t message_size) {
    return load_set(bytes != nullptr || size == 0, flags, set, {message, message_size},
                    [&](const runtime::LoadOptions& options) {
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
    // In blocks on the stack, since an array of one struct may not be read as an array of another.
    constexpr std::size_t block = 64;
    std::array<Vec3, block> points;
    std::array<RadianceSh, block> samples;
    for (std::size_t first = 0; first < count; first += block) {
        const std::size_t length = std::min(block, count - first);
        for (std::size_t i = 0; i < length; ++i) points[i] = from_c(positions[first + i]);
        set->probes.sample(std::span(points).first(length), samples);
        for (std::size_t i = 0; i < length; ++i) light[first + i] = to_c(samples[i]);
    }
    return LIBPROBE_OK;
}

libprobe_status libprobe_irradiance(const libprobe_sh* light, const libprobe_vec3* normal, libprobe_rgb* irradiance) {
    if (!light || !normal || !irradiance) return LIBPROBE_INVALID_ARGUMENT;
    *irradiance = to_c(libprobe::irradiance(from_c(*light), from_c(*normal)));
    return LIBPROBE_OK;
}

libprobe_status libprobe_irradiance_zh3(const libprobe_sh* light, const libprobe_vec3* normal,
                                        libprobe_rgb* irradiance) {
    if (!light || !normal || !irradiance) return LIBPROBE_INVALID_ARGUMENT;
    *irradiance = to_c(runtime::irradiance_zh3(from_c(*light), from_c(*normal)));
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
    constexpr std::uint32_t known_flags = LIBPROBE_SHADE_DIM_REFLECTIONS;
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

libprobe_status libprobe_cubemap(const libprobe_set* set, size_t probe, libprobe_cubemap_info* info) {
    if (probe >= libprobe_cubemap_count(set) || !info) return LIBPROBE_INVALID_ARGUMENT;
    const runtime::ReflectionProbeInfo source = set->reflections.probe(probe);
    *info = {to_c(source.position), source.box.has_value(), to_c(source.box.value_or(libprobe::Box{})),
             source.resolution,     source.levels,          source.scale};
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
