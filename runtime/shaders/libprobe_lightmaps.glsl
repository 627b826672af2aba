// Reads the pages of libprobe's lightmaps. GLSL 3.30, or ES 3.00 with high precision. docs/lightmaps.md has the set-up.
// `scale` is that of the page, and results are irradiance in lux: a diffuse surface reflects albedo / pi of it.

// For the vertex shader. `rectangle` is the instance's scale, and then its offset.
vec2 libprobe_lightmap_uv(vec2 uv, vec4 rectangle) {
    return uv * rectangle.xy + rectangle.zw;
}

vec3 libprobe_lightmap(sampler2D page, float scale, vec2 uv) {
    return scale * texture(page, uv).rgb;
}

// A cubic B-spline over the largest level, which hides the steps in the edge of a shadow. Its weights are positive, so
// each pair of taps along an axis is one linear fetch between them.
vec3 libprobe_lightmap_bicubic(sampler2D page, float scale, vec2 uv) {
    vec2 size = vec2(textureSize(page, 0));
    vec2 texel = floor(uv * size - 0.5), t = uv * size - 0.5 - texel, s = 1.0 - t;
    vec2 first = s * s * s / 6.0, second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t), last = t * t * t / 6.0;
    vec2 before = first + second, after = 1.0 - before;
    vec2 low = (texel + 0.5 - first / before) / size, high = (texel + 1.5 + last / after) / size;
    return scale * mix(mix(textureLod(page, low, 0.0).rgb, textureLod(page, vec2(high.x, low.y), 0.0).rgb, after.x),
                       mix(textureLod(page, vec2(low.x, high.y), 0.0).rgb, textureLod(page, high, 0.0).rgb, after.x),
                       after.y);
}

// For a directional bake: what to multiply the irradiance by, where a normal map turns the interpolated vertex normal
// into `mapped_normal`. Both are of unit length, in world space.
vec3 libprobe_lightmap_relief(sampler2DArray slopes, vec2 uv, vec3 vertex_normal, vec3 mapped_normal) {
    const float slope_range = 4.0;
    mat3 slope = mat3(texture(slopes, vec3(uv, 0.0)).rgb, texture(slopes, vec3(uv, 1.0)).rgb,
                      texture(slopes, vec3(uv, 2.0)).rgb);
    return max(vec3(0.0), 1.0 + slope_range * (slope * (mapped_normal - vertex_normal)));
}
