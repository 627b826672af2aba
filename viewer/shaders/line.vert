// A line with a width, which OpenGL's own lines need not have. Draw a strip of four vertices for each instance.

uniform vec3 eye;
uniform mat4 clip_from_offset;
uniform float aspect;
uniform float white;  // The radiance that the exposure shows as white.

layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 color_width;  // The width is in pixels of a picture 720 high.

flat out vec3 radiance;

void main() {
    vec4 a = clip_from_offset * vec4(from - eye, 1.0), b = clip_from_offset * vec4(to - eye, 1.0);
    // The line's direction on the screen, in a form that holds when one end is behind the eye.
    vec2 along = (b.xy * a.w - a.xy * b.w) * vec2(aspect, 1.0);
    along /= max(length(along), 1e-20);  // It is 0 for a line that points at the eye.
    gl_Position = gl_VertexID < 2 ? a : b;
    float side = (gl_VertexID & 1) == 0 ? -1.0 : 1.0;
    gl_Position.xy += side * color_width.w / 720.0 * gl_Position.w * vec2(-along.y / aspect, along.x);
    radiance = white * color_width.rgb;
}
