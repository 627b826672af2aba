#ifndef LIBPROBE_PROBE_H
#define LIBPROBE_PROBE_H

/* The runtime for C, and for any language that can call C. Link libprobe::c, which is -lprobe.
 *
 * The frame is glTF's: right-handed, +Y up, metres. Colour is linear Rec. 709. Directions and normals have unit length.
 * A set is immutable, so any number of threads may query it, and no query allocates. No function throws, prints or
 * exits. One that fails leaves its results as they were. A null pointer or an index out of range is
 * LIBPROBE_INVALID_ARGUMENT. Structs keep their layout for good; later versions only add functions, flags and codes. */

#include <stddef.h>
#include <stdint.h>

#include "libprobe/version.h"

#if defined(_WIN32) && defined(LIBPROBE_BUILDING_C_API)
#define LIBPROBE_API __declspec(dllexport)
#elif defined(_WIN32)
#define LIBPROBE_API __declspec(dllimport)
#else
#define LIBPROBE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t libprobe_status;
enum {
    LIBPROBE_OK = 0,
    LIBPROBE_INVALID_ARGUMENT = 1,
    LIBPROBE_OUT_OF_MEMORY = 2,
    LIBPROBE_IO_ERROR = 3,
    LIBPROBE_NOT_A_PROBE_FILE = 4,
    LIBPROBE_TRUNCATED = 5,
    LIBPROBE_CORRUPT = 6,
    LIBPROBE_NEWER_VERSION = 7
};

typedef struct libprobe_vec3 {
    float x, y, z;
} libprobe_vec3;

typedef struct libprobe_rgb {
    float r, g, b;
} libprobe_rgb;

typedef struct libprobe_box {
    libprobe_vec3 min, max;
} libprobe_box;

/* Incoming radiance in cd/m^2, on the basis (0.282095, 0.488603 y, 0.488603 z, 0.488603 x). */
typedef struct libprobe_sh {
    libprobe_rgb c[4];
} libprobe_sh;

/* The baked light of a level. */
typedef struct libprobe_set libprobe_set;

/* Both are static text. The version is such as "0.1.0". */
LIBPROBE_API const char* libprobe_version(void);
LIBPROBE_API const char* libprobe_status_text(libprobe_status status);

/* ---- Loading ---- */

enum {
    LIBPROBE_LOAD_NO_REFLECTIONS = 1, /* Leaves the cubemaps, which are most of a file, out of memory. */
    LIBPROBE_LOAD_NO_LEAK_GUARD = 2   /* Leaves the leak data out, and queries are plain trilinear. */
};

/* `path` is UTF-8, on Windows too. `bytes` may be freed after the call. Unless `message` is null, it gets the cause of
 * a failure and the way out, or "" on success, as UTF-8 cut to fit `message_size` bytes with the closing zero. */
LIBPROBE_API libprobe_status libprobe_load_file(const char* path, uint32_t flags, libprobe_set** set, char* message,
                                                size_t message_size);
LIBPROBE_API libprobe_status libprobe_load_memory(const void* bytes, size_t size, uint32_t flags, libprobe_set** set,
                                                  char* message, size_t message_size);

/* `set` may be null. No query of it may be running. */
LIBPROBE_API void libprobe_free(libprobe_set* set);

/* ---- Diffuse light ---- */

/* The light at each of `count` positions. One call for many is faster than many calls. Outside every volume a position
 * clamps to the nearest, and one that is not a number is harmless. */
LIBPROBE_API libprobe_status libprobe_sample(const libprobe_set* set, const libprobe_vec3* positions, size_t count,
                                             libprobe_sh* light);

/* In lux, and never negative: a diffuse surface reflects albedo * irradiance / pi. */
LIBPROBE_API libprobe_status libprobe_irradiance(const libprobe_sh* light, const libprobe_vec3* normal,
                                                 libprobe_rgb* irradiance);
/* The same with an estimated quadratic term, which is closer under light from one side. */
LIBPROBE_API libprobe_status libprobe_irradiance_zh3(const libprobe_sh* light, const libprobe_vec3* normal,
                                                     libprobe_rgb* irradiance);

/* Irradiance for the normals +X, -X, +Y, -Y, +Z and -Z. */
LIBPROBE_API libprobe_status libprobe_ambient_cube(const libprobe_sh* light, libprobe_rgb faces[6]);

/* One directional light and a uniform rest, both in lux. `direction` points toward the light. */
LIBPROBE_API libprobe_status libprobe_dominant_light(const libprobe_sh* light, libprobe_vec3* direction,
                                                     libprobe_rgb* color, libprobe_rgb* ambient);

/* ---- Reflections ---- */

/* Radiance in cd/m^2 seen from `position` along `direction`, blurred for glTF's `roughness`, from 0 to 1.
 * A set without reflection probes answers from its light probes. */
LIBPROBE_API libprobe_status libprobe_reflection(const libprobe_set* set, const libprobe_vec3* position,
                                                 const libprobe_vec3* direction, float roughness,
                                                 libprobe_rgb* radiance);

/* A point of a surface with glTF's metallic-roughness material. */
typedef struct libprobe_surface {
    libprobe_vec3 position, normal;
    libprobe_rgb base_color;
    float metallic, roughness;
} libprobe_surface;

enum {
    LIBPROBE_SHADE_DIM_REFLECTIONS = 1 /* Where the surface has less light than the point of capture. */
};

/* Radiance in cd/m^2 that leaves `surface` along `to_eye`, from both kinds of probe. */
LIBPROBE_API libprobe_status libprobe_shade(const libprobe_set* set, const libprobe_surface* surface,
                                            const libprobe_vec3* to_eye, uint32_t flags, libprobe_rgb* radiance);

/* The reflection probes that apply at a point, heaviest first. Their weights add up to 1. */
typedef struct libprobe_blend {
    uint32_t count;
    uint32_t probes[4];
    float weights[4];
} libprobe_blend;

LIBPROBE_API libprobe_status libprobe_reflection_blend(const libprobe_set* set, const libprobe_vec3* position,
                                                       libprobe_blend* blend);

/* ---- The data, for tools and for uploading. Pointers that these give live as long as the set. ---- */

typedef struct libprobe_volume_info {
    const char* name;
    libprobe_box bounds;
    uint32_t counts[3];
    uint32_t probe_count; /* The grid's, x fastest, then any extra ones that the leak guard put in narrow spaces. */
} libprobe_volume_info;

typedef struct libprobe_probe_info {
    libprobe_sh light;
    libprobe_vec3 position; /* Where it was traced. */
    uint32_t valid;         /* 0: buried and not traced. `light` then comes from its neighbours. */
    uint32_t moved;         /* 1: `position` is not a lattice point. */
} libprobe_probe_info;

typedef struct libprobe_cubemap_info {
    libprobe_vec3 position; /* Where it was captured. */
    uint32_t has_box;       /* 0: all that it sees is infinitely far away. */
    libprobe_box box;
    uint32_t resolution; /* Texels along the edge of a face of level 0. Each level has half of the last's. */
    uint32_t levels;
    float scale; /* A texel times this is radiance in cd/m^2. */
} libprobe_cubemap_info;

/* Each is 0 for a null set. */
LIBPROBE_API size_t libprobe_volume_count(const libprobe_set* set);
LIBPROBE_API size_t libprobe_cubemap_count(const libprobe_set* set);

LIBPROBE_API libprobe_status libprobe_volume(const libprobe_set* set, size_t volume, libprobe_volume_info* info);
LIBPROBE_API libprobe_status libprobe_probe(const libprobe_set* set, size_t volume, size_t probe,
                                            libprobe_probe_info* info);
LIBPROBE_API libprobe_status libprobe_cubemap(const libprobe_set* set, size_t probe, libprobe_cubemap_info* info);

/* One mip level as RGB9E5: faces +X, -X, +Y, -Y, +Z, -Z, each in rows. */
LIBPROBE_API libprobe_status libprobe_cubemap_texels(const libprobe_set* set, size_t probe, uint32_t level,
                                                     const uint32_t** texels, size_t* count);

/* The fractional mip level that holds `roughness`. */
LIBPROBE_API float libprobe_cubemap_level(float roughness, uint32_t levels);

/* The split-sum table, which lives for good: `size` rows of `size` pairs {scale, bias}, with n . v along a row and
 * roughness from row to row. A surface reflects reflection * (f0 * scale + bias). */
LIBPROBE_API libprobe_status libprobe_brdf_table(const float** pairs, uint32_t* size);

/* ---- For libprobe's own shaders. The layout belongs to one version, so take the shaders from the same library. ----
 */

/* Each gives the size of its data, and with a null `words` or `texels` nothing else. Otherwise it fills them, if
 * `capacity`, in words, is enough. These two allocate while they run.
 * The buffer has everything but the cubemaps, as RGBA32UI. The atlas is RGB9E5, in 6 layers of `width` x `height`. */
LIBPROBE_API libprobe_status libprobe_gpu_buffer(const libprobe_set* set, uint32_t* words, size_t capacity,
                                                 size_t* count);
LIBPROBE_API libprobe_status libprobe_gpu_atlas(const libprobe_set* set, uint32_t* texels, size_t capacity,
                                                uint32_t* width, uint32_t* height);

/* Static text: libprobe.glsl, and libprobe_reflections.glsl, which goes after it. */
LIBPROBE_API const char* libprobe_glsl_light_probes(void);
LIBPROBE_API const char* libprobe_glsl_reflections(void);

#ifdef __cplusplus
}
#endif

#endif
