// libprobe.metal, compiled as C++ with metal/metal_stdlib in place of Apple's.

#include <cstdio>

#include "harness.hpp"

// In a namespace, so that Metal's functions hide those of the C library.
#include <metal_stdlib>
namespace metal {
#include "msl/libprobe.metal"

/// As answer.glsl.
void answer(const Job& job, const Query& query, std::vector<Vector4>& answers) {
    const auto& rows = *reinterpret_cast<const LibprobeBuffer*>(job.buffer.data());
    const texture2d_array<float> atlas{&job};
    const texture2d<float> page{atlas};
    const auto position = as_type<float4>(query[0]), normal = as_type<float4>(query[1]);
    const float3 p = position.xyz, n = normal.xyz, to_eye = as_type<float4>(query[2]).xyz, color{0.9f, 0.5f, 0.1f};
    const float2 uv = libprobe_lightmap_uv(float2(position.w, normal.w), float4(0.5, 0.75, 0.25, 0.125));
    const auto add = [&](float3 value) { answers.push_back({value.x, value.y, value.z, 0}); };

    LibprobeSh light = libprobe_sample(p, rows);
    const LibprobeSh9 light9 = libprobe_sample9(p, rows);
    add(libprobe_irradiance9(light9, n));
    add(libprobe_shade9(light9, p, n, to_eye, color, normal.w, position.w, true, rows, atlas, {}));
    add(libprobe_reflection(libprobe_reflection_weights(p, rows), light, p, n, position.w, false, rows, atlas, {}));
    light = libprobe_tinted(light + libprobe_point_light(to_eye, color, 3), color);
    add(libprobe_linear_irradiance(libprobe_rotated(light, {float3(0, 1, 0), float3(0, 0, 1), float3(1, 0, 0)}), n));
    answers.push_back(as_type<Vector4>(libprobe_occlusion(p, rows)));
    add(libprobe_lightmap(page, {}, 1, uv));
    add(libprobe_lightmap_bicubic(page, {}, 1, uv));
    add(libprobe_lightmap_relief(atlas, {}, uv, float3(0), abs(n)));
}

}  // namespace metal

Device open_device(const std::string& /*shader*/) {
    std::puts("MSL, as C++");
    return [](const Job& job) {
        std::vector<Vector4> answers;
        for (const Query& query : job.queries) metal::answer(job, query, answers);
        return answers;
    };
}
