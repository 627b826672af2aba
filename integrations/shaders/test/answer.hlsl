// As vulkan.comp.
#define LIBPROBE_BUFFER_REGISTER : register(t0)
#define LIBPROBE_ATLAS_REGISTER : register(t1)
#define LIBPROBE_SAMPLER_REGISTER : register(s1)
#include "hlsl/libprobe.hlsl"

StructuredBuffer<float4> queries : register(t2);
RWStructuredBuffer<float4> answers : register(u3);
Texture2D<float4> page : register(t4);

float4 answer(uint kind, float4 position, float4 normal, float3 to_eye) {
    const float3 color = float3(0.9, 0.5, 0.1);
    float3 p = position.xyz, n = normal.xyz;
    float2 uv = libprobe_lightmap_uv(float2(position.w, normal.w), float4(0.5, 0.75, 0.25, 0.125));
    LibprobeSh light = libprobe_sample(p);
    LibprobeSh9 light9 = libprobe_sample9(p);
    if (kind == 0) return float4(libprobe_irradiance9(light9, n), 0);
    if (kind == 1) return float4(libprobe_shade9(light9, p, n, to_eye, color, normal.w, position.w, true), 0);
    if (kind == 2) return float4(libprobe_reflection(libprobe_reflection_weights(p), light, p, n, position.w, false), 0);
    light = libprobe_tinted(light + libprobe_point_light(to_eye, color, 3), color);
    if (kind == 3) return float4(libprobe_linear_irradiance(libprobe_rotated(light, float3x3(0, 1, 0, 0, 0, 1, 1, 0, 0)), n), 0);
    if (kind == 4) return libprobe_occlusion(p);
    if (kind == 5) return float4(libprobe_lightmap(page, libprobe_linear_clamp_sampler, 1, uv), 0);
    if (kind == 6) return float4(libprobe_lightmap_bicubic(page, libprobe_linear_clamp_sampler, 1, uv), 0);
    return float4(libprobe_lightmap_relief(libprobe_atlas, libprobe_linear_clamp_sampler, uv, float3(0, 0, 0), abs(n)), 0);
}

[numthreads(8, 1, 1)] void main(uint3 query : SV_GroupID, uint3 kind : SV_GroupThreadID) {
    uint at = 3 * query.x;
    answers[8 * query.x + kind.x] = answer(kind.x, queries[at], queries[at + 1], queries[at + 2].xyz);
}
