#ifndef LIBPROBE_BAKER_H
#define LIBPROBE_BAKER_H

/* The baker for C, and for any language that can call C. Link libprobe::bake_c, which is -lprobe-baker. It needs the
 * runtime's library only if you also query the result. docs/job.md has the keys of the JSON.
 *
 * All text is UTF-8, paths too. No function throws, prints or exits. Each copies what it is given. One thread at a time
 * calls the functions of a job, except for libprobe_job_cancel(). A struct that starts with `size` may grow in later
 * versions: zero it, and set that to its sizeof. */

#include "libprobe/probe.h"

#if defined(_WIN32) && defined(LIBPROBE_BUILDING_BAKER)
#define LIBPROBE_BAKER_API __declspec(dllexport)
#else
#define LIBPROBE_BAKER_API LIBPROBE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Beside LIBPROBE_OK, LIBPROBE_INVALID_ARGUMENT and LIBPROBE_OUT_OF_MEMORY. */
enum {
    LIBPROBE_JOB_FAILED = 100, /* Bad input or failed I/O. */
    LIBPROBE_JOB_CANCELLED = 101,
    LIBPROBE_JOB_REJECTED = 102 /* By a warning about the units, or any with "strict". The report has them. */
};

/* A level with its settings, and the last bake of them. */
typedef struct libprobe_job libprobe_job;

LIBPROBE_BAKER_API libprobe_status libprobe_job_create(libprobe_job** job);
/* `job` may be null. No call of it may be running. */
LIBPROBE_BAKER_API void libprobe_job_free(libprobe_job* job);

/* The cause of the last call's failure and the way out, or "". It lasts until the next call that returns a status. */
LIBPROBE_BAKER_API const char* libprobe_job_message(const libprobe_job* job);

/* ---- The level: a file, or arrays. Either takes the place of the other. ---- */

/* A .gltf or .glb file. It is read by each bake and each export. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_set_level(libprobe_job* job, const char* path);

/* 8-bit sRGB with linear alpha, four bytes a texel, and row 0 at v = 0. Null `texels`: there is none. */
typedef struct libprobe_texture {
    const uint8_t* texels;
    uint32_t width, height;
} libprobe_texture;

/* glTF's metallic-roughness material. A texture multiplies its colour. */
typedef struct libprobe_material {
    uint32_t size;
    libprobe_rgb base_color;
    libprobe_rgb emission; /* cd/m^2, from the front, or from both sides if it is `double_sided`. */
    float metallic, roughness;
    float transmission; /* The share of light that passes straight through, tinted by the base colour. */
    float alpha_cutoff; /* Above 0, makes holes where the alpha of `base_color_texture` is less. */
    uint32_t double_sided;
    libprobe_texture base_color_texture, emission_texture;
} libprobe_material;

/* Triangles of one material, counter-clockwise from the front, in glTF's frame. */
typedef struct libprobe_mesh {
    uint32_t size;
    uint32_t material;
    uint32_t vertex_count, triangle_count;
    const libprobe_vec3* positions;
    const uint32_t* indices;      /* Three for each triangle. */
    const libprobe_vec3* normals; /* This and the others may be null. */
    const float* uvs;             /* Two for each vertex, for the material's textures. */
    const libprobe_rgb* colors;   /* Linear. They multiply the base colour. */
} libprobe_mesh;

/* Each kind is numbered from 0 in the order in which it is added. A lightmap's `node` is such a number, and the sources
 * of its vertices count those of the mesh. Lamps and the sky come from the settings. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_add_material(libprobe_job* job, const libprobe_material* material);
LIBPROBE_BAKER_API libprobe_status libprobe_job_add_mesh(libprobe_job* job, const libprobe_mesh* mesh);
/* Places a mesh. `matrix` has its columns one after another, as in glTF. `name` is for warnings, and for the settings
 * that name nodes. `extras` is an object of JSON, such as {"libprobe_lightmap": false}. All three may be null. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_add_node(libprobe_job* job, uint32_t mesh, const float matrix[16],
                                                         const char* name, const char* extras);

/* ---- The work ---- */

/* The text of a settings file. Its sky images are found from `folder`, or from the working folder if that is null. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_set_settings(libprobe_job* job, const char* json, const char* folder);

typedef struct libprobe_progress {
    uint32_t size;
    float share;         /* Of the whole call, from 0 to 1. It never falls. */
    double seconds_left; /* An estimate, which may rise. */
    const char* stage;   /* For the user. It lasts until the callback returns. */
} libprobe_progress;

/* Called up to 20 times a second, on the thread that called the job. Return 0 to cancel. */
typedef int32_t (*libprobe_on_progress)(void* user, const libprobe_progress* progress);
/* `on_progress` may be null. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_set_progress(libprobe_job* job, libprobe_on_progress on_progress,
                                                             void* user);

/* From any thread. The bake, verification or export that runs, or else the next, stops within a second. */
LIBPROBE_BAKER_API void libprobe_job_cancel(libprobe_job* job);

/* Each of the three returns when it is done, and sets the report. `options` and `request` are objects of JSON, such as
 * {"output": "level.probes", "preview": true} and {"to": "gltf", "folder": "lit"}. `options` may be null. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_bake(libprobe_job* job, const char* options);
LIBPROBE_BAKER_API libprobe_status libprobe_job_verify(libprobe_job* job, uint32_t points);
LIBPROBE_BAKER_API libprobe_status libprobe_job_export(libprobe_job* job, const char* request);

/* Reads an earlier bake, to verify or to export it. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_open(libprobe_job* job, const char* path);

/* JSON, as the programs print it, or "". It lasts until the next bake, verification or export. */
LIBPROBE_BAKER_API const char* libprobe_job_report(const libprobe_job* job);
/* The baked file, for libprobe_load_memory(). It lasts until the next bake or libprobe_job_open() that succeeds. */
LIBPROBE_BAKER_API libprobe_status libprobe_job_result(libprobe_job* job, const void** bytes, size_t* size);

#ifdef __cplusplus
}
#endif

#endif
