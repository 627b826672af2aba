#version 450
#extension GL_GOOGLE_include_directive : require
#include "vulkan/libprobe.glsl"
#include "answer.glsl"

layout(local_size_x = 8) in;
layout(binding = 2) readonly buffer Queries { vec4 queries[]; };
layout(binding = 3) writeonly buffer Answers { vec4 answers[]; };
layout(binding = 4) uniform sampler2D page;

void main() {
    uint at = 3u * gl_WorkGroupID.x;
    answers[gl_GlobalInvocationID.x] =
        answer(int(gl_LocalInvocationID.x), queries[at], queries[at + 1u], queries[at + 2u].xyz, page);
}
