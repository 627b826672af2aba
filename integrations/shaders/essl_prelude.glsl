// libprobe for GLSL ES 3.00 and WebGL 2. Put this after your #version line.
//
// Upload gpu_buffer() to `libprobe_buffer` as an RGBA32UI 2D texture with nearest filtering, in lines of 2048 rows,
// of which the last is padded. Upload gpu_atlas() to `libprobe_atlas`.

precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;

#ifndef LIBPROBE_ROW
uniform highp usampler2D libprobe_buffer;
uvec4 libprobe_impl_row(int index) {
    return texelFetch(libprobe_buffer, ivec2(index & 2047, index >> 11), 0);
}
#define LIBPROBE_ROW(index) libprobe_impl_row(index)
#endif
