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

/* Bands 0 to 2. Band 2 is on the basis (1.092548 x y, 1.092548 y z, 0.315392 (3 z^2 - 1), 1.092548 x z,
 * 0.546274 (x^2 - y^2)). */
typedef struct libprobe_sh9 {
    libprobe_sh linear;
    libprobe_rgb band2[5];
    uint32_t has_band2; /* 0 for a bake without it. `band2` is then 0. */
} libprobe_sh9;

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

/* ---- Streaming: the bricks load and unload by region, and the volumes' grids answer wherever none is loaded ---- */

/* One thread at a time updates a stream. Any thread may take its set at any time. */
typedef struct libprobe_stream libprobe_stream;

/* Fills all of `bytes` from `offset` of a baked file. Returns 0 if it cannot. */
typedef int32_t (*libprobe_read)(void* user, uint64_t offset, void* bytes, size_t size);

/* A struct that starts with `size` may grow in later versions. Set that to its sizeof. */
typedef struct libprobe_stream_request {
    uint32_t size;
    libprobe_vec3 position;
    float radius;       /* Metres, to the nearest point of a region. */
    uint32_t max_loads; /* Regions to read in one call. 0 for no limit. */
    uint64_t max_bytes; /* For the bricks. Where it binds, the nearest regions are kept. 0 for no limit. */
} libprobe_stream_request;

typedef struct libprobe_stream_status {
    uint32_t size;
    uint32_t loaded, dropped; /* Regions, by this call. */
    uint32_t pending;         /* Wanted, but past `max_loads`. */
    uint64_t resident_regions, resident_bytes;
} libprobe_stream_status;

/* As the functions that load, but no region is read yet. `read` is called until the stream is freed. */
LIBPROBE_API libprobe_status libprobe_stream_open_file(const char* path, uint32_t flags, libprobe_stream** stream,
                                                       char* message, size_t message_size);
LIBPROBE_API libprobe_status libprobe_stream_open(libprobe_read read, void* user, uint64_t file_size, uint32_t flags,
                                                  libprobe_stream** stream, char* message, size_t message_size);
/* Reads and drops regions. `status` may be null. If one cannot be read, the others still load. */
LIBPROBE_API libprobe_status libprobe_stream_update(libprobe_stream* stream, const libprobe_stream_request* request,
                                                    libprobe_stream_status* status, char* message, size_t message_size);
/* The light as of the last update, as a new set that keeps its own regions alive until libprobe_free(). */
LIBPROBE_API libprobe_status libprobe_stream_set(const libprobe_stream* stream, libprobe_set** set);
/* `stream` may be null. Its sets live on. */
LIBPROBE_API void libprobe_stream_free(libprobe_stream* stream);

/* ---- Diffuse light ---- */

/* The light at each of `count` positions. One call for many is faster than many calls. Outside every volume a position
 * clamps to the nearest, and one that is not a number is harmless. */
LIBPROBE_API libprobe_status libprobe_sample(const libprobe_set* set, const libprobe_vec3* positions, size_t count,
                                             libprobe_sh* light);

/* In lux, and never negative: a diffuse surface reflects albedo * irradiance / pi. It adds a quadratic term that is
 * estimated from the linear ones (ZH3), so add and blend samples first. */
LIBPROBE_API libprobe_status libprobe_irradiance(const libprobe_sh* light, const libprobe_vec3* normal,
                                                 libprobe_rgb* irradiance);
/* The same, by the name of its basis. */
LIBPROBE_API libprobe_status libprobe_irradiance_zh3(const libprobe_sh* light, const libprobe_vec3* normal,
                                                     libprobe_rgb* irradiance);
/* From the linear terms alone, which go dark on the side away from a strong light. */
LIBPROBE_API libprobe_status libprobe_linear_irradiance(const libprobe_sh* light, const libprobe_vec3* normal,
                                                        libprobe_rgb* irradiance);

/* As libprobe_sample(), with band 2 if the bake has it. */
LIBPROBE_API libprobe_status libprobe_sample9(const libprobe_set* set, const libprobe_vec3* positions, size_t count,
                                              libprobe_sh9* light);
/* The best that the sample allows: with band 2, or else as libprobe_irradiance(). */
LIBPROBE_API libprobe_status libprobe_irradiance9(const libprobe_sh9* light, const libprobe_vec3* normal,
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
    LIBPROBE_SHADE_DIM_REFLECTIONS = 1, /* Where the surface has less light than the point of capture. */
    LIBPROBE_SHADE_ZH3 = 2              /* Changes nothing: the diffuse light is always libprobe_irradiance9()'s. */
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
    /* The grid's, x fastest, then any extra ones that the leak guard put in narrow spaces, then those of the bricks. */
    uint32_t probe_count;
} libprobe_volume_info;

typedef struct libprobe_probe_info {
    libprobe_sh light;
    libprobe_vec3 position; /* Where it was traced. */
    uint32_t valid;         /* 0: buried and not traced. `light` then comes from its neighbours. */
    uint32_t moved;         /* 1: `position` is not a lattice point. */
} libprobe_probe_info;

/* 5 x 5 x 5 probes that refine a volume. Where bricks lie within one another, the finest wins. */
typedef struct libprobe_brick_info {
    uint32_t size; /* Set it to the sizeof this struct. */
    libprobe_box bounds;
    uint32_t first_probe; /* The others follow, x fastest. */
} libprobe_brick_info;

typedef struct libprobe_cubemap_info {
    libprobe_vec3 position; /* Where it was captured. */
    uint32_t has_box;       /* 0: all that it sees is infinitely far away. */
    libprobe_box box;       /* The room, or the box around it if it is turned: see libprobe_cubemap_room(). */
    uint32_t resolution;    /* Texels along the edge of a face of level 0. Each level has half of the last's. */
    uint32_t levels;
    float scale; /* A texel times this is radiance in cd/m^2. */
} libprobe_cubemap_info;

/* The room of a cubemap, turned or not. */
typedef struct libprobe_room_info {
    uint32_t size; /* Set it to the sizeof this struct. */
    libprobe_vec3 center;
    libprobe_vec3 sides; /* Metres from face to face, along its own axes. */
    float rotation[4];   /* From those axes to the world's: a unit quaternion x, y, z, w. */
} libprobe_room_info;

/* Each is 0 for a null set. */
LIBPROBE_API size_t libprobe_volume_count(const libprobe_set* set);
LIBPROBE_API size_t libprobe_cubemap_count(const libprobe_set* set);
LIBPROBE_API size_t libprobe_brick_count(const libprobe_set* set, size_t volume);

LIBPROBE_API libprobe_status libprobe_volume(const libprobe_set* set, size_t volume, libprobe_volume_info* info);
LIBPROBE_API libprobe_status libprobe_probe(const libprobe_set* set, size_t volume, size_t probe,
                                            libprobe_probe_info* info);
LIBPROBE_API libprobe_status libprobe_brick(const libprobe_set* set, size_t volume, size_t brick,
                                            libprobe_brick_info* info);
LIBPROBE_API libprobe_status libprobe_cubemap(const libprobe_set* set, size_t probe, libprobe_cubemap_info* info);
/* LIBPROBE_INVALID_ARGUMENT for a probe without a box. */
LIBPROBE_API libprobe_status libprobe_cubemap_room(const libprobe_set* set, size_t probe, libprobe_room_info* info);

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

/* A GPU buffer that follows the sets of a stream, and changes only where regions come and go. */
typedef struct libprobe_gpu_mirror libprobe_gpu_mirror;

typedef struct libprobe_gpu_update {
    uint32_t size;         /* Set it to the sizeof this struct. */
    const uint32_t* words; /* The whole buffer. It grows when a region finds no gap. */
    size_t word_count;
    const size_t* ranges; /* To upload again: pairs of a first word and a count of words. */
    size_t range_count;
} libprobe_gpu_update;

LIBPROBE_API libprobe_status libprobe_gpu_mirror_create(libprobe_gpu_mirror** mirror);
/* The pointers of `update` last until the next call. */
LIBPROBE_API libprobe_status libprobe_gpu_mirror_update(libprobe_gpu_mirror* mirror, const libprobe_set* set,
                                                        libprobe_gpu_update* update);
LIBPROBE_API void libprobe_gpu_mirror_free(libprobe_gpu_mirror* mirror);

/* Static text: libprobe.glsl, and libprobe_reflections.glsl, which goes after it. */
LIBPROBE_API const char* libprobe_glsl_light_probes(void);
LIBPROBE_API const char* libprobe_glsl_reflections(void);

/* ---- Lightmaps. They load apart from the probes. libprobe/lightmaps.hpp explains the fields. ---- */

typedef struct libprobe_lightmaps libprobe_lightmaps;

enum { LIBPROBE_LIGHTMAP_RGB9E5 = 0, LIBPROBE_LIGHTMAP_BC6H = 1 };

/* One mip level of a page. */
typedef struct libprobe_lightmap_page_info {
    uint32_t size;          /* Set it to the sizeof this struct. */
    uint32_t width, height; /* Of this level. */
    uint32_t levels, format;
    float scale; /* A texel times this is irradiance in lux. */
    const uint32_t* words;
    size_t word_count;
    const uint32_t* slopes; /* Three layers of signed RGBA8, or null if the bake was not directional. */
} libprobe_lightmap_page_info;

typedef struct libprobe_lightmap_vertex {
    uint32_t sources[3]; /* Vertices of the original mesh, whose attributes it blends. */
    float weights[3];
    float uv[2];
} libprobe_lightmap_vertex;

typedef struct libprobe_lightmap_mesh_info {
    uint32_t size; /* Set it to the sizeof this struct. */
    uint32_t vertex_count, triangle_count;
    uint32_t first_sheet_triangle, first_back_vertex;
    const libprobe_lightmap_vertex* vertices;
    const uint32_t* indices; /* Three for each triangle. */
} libprobe_lightmap_mesh_info;

typedef struct libprobe_lightmap_instance_info {
    uint32_t size; /* Set it to the sizeof this struct. */
    uint32_t instance, node, primitive, copy;
    uint32_t mesh, page;
    float scale[2], offset[2];
    const char* name;
} libprobe_lightmap_instance_info;

/* A file that was baked without lightmaps loads, and has no pages. */
LIBPROBE_API libprobe_status libprobe_lightmaps_load_file(const char* path, libprobe_lightmaps** lightmaps,
                                                          char* message, size_t message_size);
LIBPROBE_API libprobe_status libprobe_lightmaps_load_memory(const void* bytes, size_t size,
                                                            libprobe_lightmaps** lightmaps, char* message,
                                                            size_t message_size);
/* Ends the life of all pointers that the functions below gave. */
LIBPROBE_API void libprobe_lightmaps_free(libprobe_lightmaps* lightmaps);

/* Each is 0 for null. */
LIBPROBE_API size_t libprobe_lightmap_page_count(const libprobe_lightmaps* lightmaps);
LIBPROBE_API size_t libprobe_lightmap_mesh_count(const libprobe_lightmaps* lightmaps);
LIBPROBE_API size_t libprobe_lightmap_instance_count(const libprobe_lightmaps* lightmaps);

LIBPROBE_API libprobe_status libprobe_lightmap_page(const libprobe_lightmaps* lightmaps, size_t page, uint32_t level,
                                                    libprobe_lightmap_page_info* info);
LIBPROBE_API libprobe_status libprobe_lightmap_mesh(const libprobe_lightmaps* lightmaps, size_t mesh,
                                                    libprobe_lightmap_mesh_info* info);
LIBPROBE_API libprobe_status libprobe_lightmap_instance(const libprobe_lightmaps* lightmaps, size_t instance,
                                                        libprobe_lightmap_instance_info* info);

/* Static text: libprobe_lightmaps.glsl. */
LIBPROBE_API const char* libprobe_glsl_lightmaps(void);

#ifdef __cplusplus
}
#endif

#endif
