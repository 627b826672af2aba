// libprobe for Vulkan's GLSL 4.50. Include this after your #version line.
//
// Bind gpu_buffer() as a storage buffer, and gpu_atlas() as a combined image sampler of E5B9G9R9_UFLOAT_PACK32.
// To move them, define these first.

#ifndef LIBPROBE_SET
#define LIBPROBE_SET 0
#endif
#ifndef LIBPROBE_BUFFER_BINDING
#define LIBPROBE_BUFFER_BINDING 0
#endif
#ifndef LIBPROBE_ATLAS_BINDING
#define LIBPROBE_ATLAS_BINDING 1
#endif

#ifndef LIBPROBE_ROW
layout(set = LIBPROBE_SET, binding = LIBPROBE_BUFFER_BINDING, std430) readonly buffer LibprobeBuffer {
    uvec4 rows[];
} libprobe_buffer;
#define LIBPROBE_ROW(index) libprobe_buffer.rows[index]
#endif

#ifndef LIBPROBE_ATLAS
layout(set = LIBPROBE_SET, binding = LIBPROBE_ATLAS_BINDING) uniform sampler2DArray libprobe_atlas;
#define LIBPROBE_ATLAS libprobe_atlas
#endif
