// A square that faces the eye and just covers a sphere. Draw a strip of four vertices for each instance.

uniform vec3 eye;
uniform mat4 clip_from_offset;

layout(location = 0) in vec4 center_radius;
layout(location = 1) in mat4x3 probe_sh;
layout(location = 5) in vec3 probe_facts;

out vec3 offset;
flat out vec4 sphere;
flat out mat4x3 sh;
flat out vec3 facts;

void main() {
    sphere = vec4(center_radius.xyz - eye, center_radius.w);
    sh = probe_sh;
    facts = probe_facts;

    float away = length(sphere.xyz), radius = sphere.w;
    vec3 ahead = sphere.xyz / away;
    vec3 right = normalize(cross(ahead, abs(ahead.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0))), up = cross(right, ahead);
    // A sphere at the eye would hide the view, so it shrinks to nothing.
    float half_width = away > 2.0 * radius ? radius * away / sqrt(away * away - radius * radius) : 0.0;
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    offset = sphere.xyz + half_width * (corner.x * right + corner.y * up);
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
