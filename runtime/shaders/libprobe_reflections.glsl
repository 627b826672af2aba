// libprobe's reflection probes on the GPU, and split-sum shading from both kinds of probe. Goes after libprobe.glsl.
// GLSL 3.30, for any stage. MIT licence.
//
//     LibprobeSh light = libprobe_sample(position);
//     vec3 radiance = libprobe_shade(light, position, normal, to_eye, base_color, metallic, roughness, true);
//
// Upload libprobe::runtime::gpu_atlas() as an RGB9_E5 2D array texture with linear filtering and no mipmaps, and bind
// it to `libprobe_atlas`. To declare the sampler yourself, define LIBPROBE_ATLAS as its name.
//
// Directions have unit length. Names that contain "impl" are private, and may change.

#ifndef LIBPROBE_ATLAS
uniform sampler2DArray libprobe_atlas;
#define LIBPROBE_ATLAS libprobe_atlas
#endif

// ---------------------------------------------------------------------------------------------------------------------
// The buffer. Row 0 goes on with the number of reflection probes, their first row, and that of the split-sum table.

struct LibprobeImplReflection {
    vec3 position;
    int depths;  // The first row of its depth map.
    vec3 low, high;  // Of its box: along the box's own axes, and from `position`.
    bool has_box;
    vec4 rotation;  // A quaternion, from those axes to the world's.
    ivec2 tile;  // In the atlas.
    int resolution, levels;
    float scale;        // From a texel to cd/m^2.
    float light_there;  // The luminance of the light probes' first coefficient at `position`.
};

int libprobe_reflection_count() {
    return int(LIBPROBE_ROW(0).y);
}

LibprobeImplReflection libprobe_impl_reflection(int index) {
    int row = int(LIBPROBE_ROW(0).z) + 6 * index;
    uvec4 place = LIBPROBE_ROW(row), low = LIBPROBE_ROW(row + 1), high = LIBPROBE_ROW(row + 2);
    vec4 rotation = uintBitsToFloat(LIBPROBE_ROW(row + 3));
    ivec4 tile = ivec4(LIBPROBE_ROW(row + 4));
    vec4 light = uintBitsToFloat(LIBPROBE_ROW(row + 5));
    return LibprobeImplReflection(uintBitsToFloat(place.xyz), int(place.w), uintBitsToFloat(low.xyz),
                                  uintBitsToFloat(high.xyz), low.w != 0u, rotation, tile.xy, tile.z, tile.w, light.x,
                                  light.y);
}

// ---------------------------------------------------------------------------------------------------------------------
// One probe.

// OpenGL's cubemap addressing: the place on a face from 0 to 1, the face, and the depth along the face's axis.
vec4 libprobe_impl_cube_point(vec3 d) {
    vec3 size = abs(d);
    vec4 p = size.x >= max(size.y, size.z) ? (d.x > 0.0 ? vec4(-d.z, -d.y, 0.0, d.x) : vec4(d.z, -d.y, 1.0, -d.x))
             : size.y >= size.z            ? (d.y > 0.0 ? vec4(d.x, d.z, 2.0, d.y) : vec4(d.x, -d.z, 3.0, -d.y))
                                           : (d.z > 0.0 ? vec4(d.x, -d.y, 4.0, d.z) : vec4(-d.x, -d.y, 5.0, -d.z));
    return vec4(0.5 + 0.5 * p.xy / max(p.w, 1e-20), p.zw);
}

// A tile has level 0 on the left and the others one below the other, each inside a border of one texel.
vec3 libprobe_impl_atlas_texel(LibprobeImplReflection probe, vec4 point, int level) {
    int side = probe.resolution >> level;
    ivec2 corner = level == 0 ? ivec2(0) : ivec2(probe.resolution + 2, probe.resolution - 2 * side + 2 * (level - 1));
    vec2 texel = vec2(probe.tile + corner + 1) + point.xy * float(side);
    return textureLod(LIBPROBE_ATLAS, vec3(texel / vec2(textureSize(LIBPROBE_ATLAS, 0).xy), point.z), 0.0).rgb;
}

// Radiance in cd/m^2 as one probe sees it from its own position. `index` is less than libprobe_reflection_count().
vec3 libprobe_cubemap(int index, vec3 direction, float roughness) {
    LibprobeImplReflection probe = libprobe_impl_reflection(index);
    vec4 point = libprobe_impl_cube_point(direction);
    float level = (sqrt(1.0 + 8.0 * clamp(roughness, 0.0, 1.0)) - 1.0) / 2.0 * float(probe.levels - 1);
    int sharper = min(int(level), probe.levels - 2);
    return probe.scale * mix(libprobe_impl_atlas_texel(probe, point, sharper),
                             libprobe_impl_atlas_texel(probe, point, sharper + 1), level - float(sharper));
}

// Bilinear, in an array of floats whose neighbours are `strides` apart.
float libprobe_impl_bilinear(int first_row, int index, ivec2 strides, vec2 fraction) {
    ivec4 at = index + ivec4(0, strides, strides.x + strides.y);
    vec4 values = uintBitsToFloat(uvec4(libprobe_impl_word(first_row, at.x), libprobe_impl_word(first_row, at.y),
                                        libprobe_impl_word(first_row, at.z), libprobe_impl_word(first_row, at.w)));
    vec2 rows = mix(values.xz, values.yw, fraction.x);
    return mix(rows.x, rows.y, fraction.y);
}

// 1 where the probe sees the point, falling to 0 just behind what hides it. Each face has 33 x 33 inverse depths.
float libprobe_impl_visibility(LibprobeImplReflection probe, vec3 position) {
    const int nodes = 33;
    vec4 point = libprobe_impl_cube_point(position - probe.position);
    vec2 at = point.xy * float(nodes - 1);
    ivec2 cell = clamp(ivec2(at), 0, nodes - 2);
    int node = (int(point.z) * nodes + cell.y) * nodes + cell.x;
    float relative_depth = point.w * libprobe_impl_bilinear(probe.depths, node, ivec2(1, nodes), at - vec2(cell));
    return clamp((1.02 - relative_depth) / 0.015, 0.0, 1.0);
}

vec3 libprobe_impl_rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// From the world's axes to those of the probe's box.
vec3 libprobe_impl_to_box(LibprobeImplReflection probe, vec3 v) {
    return libprobe_impl_rotate(vec4(-probe.rotation.xyz, probe.rotation.w), v);
}

// Toward where the ray leaves the probe's box (Lagarde and Zanuttini, "Local Image-based Lighting with
// Parallax-corrected Cubemaps", 2012). A wide lobe looks at no one point, so the correction fades with roughness.
vec3 libprobe_impl_parallax(LibprobeImplReflection probe, vec3 position, vec3 direction, float roughness) {
    if (!probe.has_box) return direction;
    vec3 origin = clamp(libprobe_impl_to_box(probe, position - probe.position), probe.low, probe.high);
    vec3 heading = libprobe_impl_to_box(probe, direction);
    vec3 gaps = mix(origin - probe.low, probe.high - origin, greaterThan(heading, vec3(0.0)));
    vec3 exits = mix(gaps / abs(heading), vec3(1e30), equal(heading, vec3(0.0)));
    vec3 corrected = libprobe_impl_rotate(probe.rotation, origin + heading * min(exits.x, min(exits.y, exits.z)));
    return dot(corrected, corrected) > 0.0 ? mix(normalize(corrected), direction, roughness * roughness) : direction;
}

// ---------------------------------------------------------------------------------------------------------------------
// Which probes apply. A probe covers what it sees of its box and of half a metre around it, so that rooms blend in a
// doorway and never through a wall. What is left uncovered, such as the space behind a pillar, goes by the boxes alone.

const float libprobe_impl_box_fade = 0.5;

// Up to four probes, in no order. An unused slot has a weight of 0.
struct LibprobeBlend {
    ivec4 probes;
    vec4 weights;
};

// Adds to a probe's weight. A new probe takes the place of the lightest, if it is heavier.
void libprobe_impl_add_weight(inout LibprobeBlend blend, int probe, float weight) {
    vec4 same = vec4(equal(blend.probes, ivec4(probe)));
    blend.weights += same * weight;
    vec4 w = blend.weights;
    float least = min(min(w.x, w.y), min(w.z, w.w));
    if (same != vec4(0.0) || weight <= least) return;
    int slot = w.x == least ? 0 : w.y == least ? 1 : w.z == least ? 2 : 3;
    blend.probes[slot] = probe;
    blend.weights[slot] = weight;
}

void libprobe_impl_scale_to_sum(inout LibprobeBlend blend, float wanted) {
    float sum = dot(blend.weights, vec4(1.0));
    if (sum > 0.0) blend.weights = blend.weights / sum * wanted;
}

// Metres from the nearer face along each axis; negative outside.
vec3 libprobe_impl_depth_in_box(LibprobeImplReflection probe, vec3 position) {
    vec3 point = libprobe_impl_to_box(probe, position - probe.position);
    return min(point - probe.low, probe.high - point);
}

float libprobe_impl_box_volume(LibprobeImplReflection probe) {
    vec3 size = probe.high - probe.low + 2.0 * libprobe_impl_box_fade;
    return size.x * size.y * size.z;
}

float libprobe_impl_coverage(LibprobeImplReflection probe, vec3 position) {
    vec3 fades = smoothstep(-libprobe_impl_box_fade, 0.0, libprobe_impl_depth_in_box(probe, position));
    float fade = probe.has_box ? fades.x * fades.y * fades.z : 0.0;
    return fade > 0.0 ? fade * libprobe_impl_visibility(probe, position) : 0.0;
}

// The weights add up to the probes' joint coverage.
LibprobeBlend libprobe_impl_covering_probes(int count, vec3 position) {
    LibprobeBlend blend = LibprobeBlend(ivec4(-1), vec4(0.0));
    float uncovered = 1.0;
    for (int i = 0; i < count; ++i) {
        LibprobeImplReflection probe = libprobe_impl_reflection(i);
        float weight = libprobe_impl_coverage(probe, position);
        if (weight == 0.0) continue;
        uncovered *= 1.0 - weight;
        // Boxes of like size cross-fade over their overlap, and one of under half the volume hides the larger.
        vec3 depth = libprobe_impl_depth_in_box(probe, position) + libprobe_impl_box_fade;
        float volume = libprobe_impl_box_volume(probe);
        weight *= depth.x * depth.y * depth.z / volume;
        for (int j = 0; j < count; ++j) {
            LibprobeImplReflection other = libprobe_impl_reflection(j);
            if (2.0 * libprobe_impl_box_volume(other) < volume) weight *= 1.0 - libprobe_impl_coverage(other, position);
        }
        libprobe_impl_add_weight(blend, i, weight);
    }
    libprobe_impl_scale_to_sum(blend, 1.0 - uncovered);
    return blend;
}

float libprobe_impl_nearness(vec3 offset) {
    float squared = dot(offset, offset) + 1e-4;
    return 1.0 / squared / squared;
}

// The smallest box that holds the point; or else the probes without a box; or else the boxes around it. Those two
// blend by distance, and favour the probes that see it.
LibprobeBlend libprobe_impl_fallback_probes(int count, vec3 position) {
    LibprobeBlend unbounded = LibprobeBlend(ivec4(-1), vec4(0.0)), around = unbounded;
    int smallest = -1;
    float least_volume = 0.0;
    for (int i = 0; i < count; ++i) {
        LibprobeImplReflection probe = libprobe_impl_reflection(i);
        float visibility = libprobe_impl_visibility(probe, position);
        vec3 outside = min(libprobe_impl_depth_in_box(probe, position), 0.0);
        if (!probe.has_box) {
            float weight = (visibility + 1e-6) * libprobe_impl_nearness(position - probe.position);
            libprobe_impl_add_weight(unbounded, i, weight);
        } else if (outside != vec3(0.0)) {
            libprobe_impl_add_weight(around, i, (visibility + 1e-12) * libprobe_impl_nearness(outside));
        } else if (smallest < 0 || libprobe_impl_box_volume(probe) < least_volume) {
            least_volume = libprobe_impl_box_volume(probe);
            smallest = i;
        }
    }
    if (unbounded.weights != vec4(0.0)) around = unbounded;
    if (smallest >= 0 || around.weights == vec4(0.0)) {
        return LibprobeBlend(ivec4(max(smallest, 0), -1, -1, -1), vec4(1.0, 0.0, 0.0, 0.0));
    }
    libprobe_impl_scale_to_sum(around, 1.0);
    return around;
}

// As ReflectionSet::weights(). The weights add up to 1, or to 0 if the level has no reflection probes.
LibprobeBlend libprobe_reflection_weights(vec3 position) {
    int count = libprobe_reflection_count();
    LibprobeBlend blend = libprobe_impl_covering_probes(count, position);
    float uncovered = 1.0 - dot(blend.weights, vec4(1.0));
    if (count > 0 && uncovered > 1e-6) {
        LibprobeBlend rest = libprobe_impl_fallback_probes(count, position);
        for (int i = 0; i < 4; ++i) libprobe_impl_add_weight(blend, rest.probes[i], rest.weights[i] * uncovered);
    }
    libprobe_impl_scale_to_sum(blend, 1.0);
    return blend;
}

// ---------------------------------------------------------------------------------------------------------------------

// Radiance in cd/m^2 seen along `direction`, blurred by the GGX lobe of `roughness`, as ReflectionSet::reflection().
// `light` is the sample of the light probes there. It answers by itself in a level with no reflection probes.
// `dim` darkens a reflection where there is less light than at its capture point, so that dark corners do not shine.
vec3 libprobe_reflection(LibprobeBlend blend, LibprobeSh light, vec3 position, vec3 direction, float roughness,
                         bool dim) {
    if (blend.weights == vec4(0.0)) return libprobe_irradiance(light, direction) / libprobe_pi;
    float light_here = libprobe_impl_luminance(light[0]);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        if (blend.weights[i] == 0.0) continue;
        LibprobeImplReflection probe = libprobe_impl_reflection(blend.probes[i]);
        vec3 corrected = libprobe_impl_parallax(probe, position, direction, clamp(roughness, 0.0, 1.0));
        float gain = dim && light_here < probe.light_there ? light_here / probe.light_there : 1.0;
        sum += blend.weights[i] * gain * libprobe_cubemap(blend.probes[i], corrected, roughness);
    }
    return sum;
}

// From 0 to 1: the share of the irradiance `there` that a surface with `here` receives.
float libprobe_impl_received_share(vec3 here, vec3 there) {
    return min(libprobe_impl_luminance(here) / max(libprobe_impl_luminance(there), 1e-30), 1.0);
}

// The same for a surface whose lightmap gives it `irradiance` for `normal`. Each probe is dimmed until it would give
// the surface no more than that (Lazarov, "Getting More Physical in Call of Duty: Black Ops II", 2013). A lightmap
// knows the light on the surface itself, while probes are picked some way in front of it, which may be beyond a wall.
vec3 libprobe_lightmapped_reflection(LibprobeBlend blend, LibprobeSh light, vec3 position, vec3 direction,
                                     float roughness, vec3 normal, vec3 irradiance) {
    if (blend.weights == vec4(0.0)) {
        float share = libprobe_impl_received_share(irradiance, libprobe_irradiance(light, normal));
        return share * libprobe_reflection(blend, light, position, direction, roughness, false);
    }
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        if (blend.weights[i] == 0.0) continue;
        LibprobeImplReflection probe = libprobe_impl_reflection(blend.probes[i]);
        vec3 corrected = libprobe_impl_parallax(probe, position, direction, clamp(roughness, 0.0, 1.0));
        // The lobe of roughness 1 is the cosine.
        vec3 there = libprobe_pi * libprobe_cubemap(blend.probes[i], normal, 1.0);
        float share = libprobe_impl_received_share(irradiance, there);
        sum += blend.weights[i] * share * libprobe_cubemap(blend.probes[i], corrected, roughness);
    }
    return sum;
}

// How a point of glTF's metallic-roughness material answers the probes. It sends the eye
// diffuse * irradiance(normal) + specular * reflection(direction, roughness).
struct LibprobeResponse {
    vec3 diffuse, specular, direction;
};

LibprobeResponse libprobe_response(vec3 normal, vec3 to_eye, vec3 base_color, float metallic, float roughness) {
    // The split-sum table has 32 x 32 pairs: the specular lobe reflects f0 * scale + bias.
    vec2 at = clamp(vec2(dot(normal, to_eye), roughness) * 32.0 - 0.5, 0.0, 31.0);
    ivec2 cell = min(ivec2(at), 30);
    int table = int(LIBPROBE_ROW(0).w), pair = 2 * cell.x + 64 * cell.y;
    float scale = libprobe_impl_bilinear(table, pair, ivec2(2, 64), at - vec2(cell));
    float bias = libprobe_impl_bilinear(table, pair + 1, ivec2(2, 64), at - vec2(cell));
    float coating = 0.04 * scale + bias;

    // A rough lobe leans toward the normal (Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering").
    float alpha = roughness * roughness, mirror_share = (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha);
    return LibprobeResponse(base_color * ((1.0 - metallic) * (1.0 - coating) / libprobe_pi),
                            mix(vec3(coating), base_color * scale + bias, metallic),
                            normalize(mix(normal, reflect(-to_eye, normal), mirror_share)));
}

// Radiance in cd/m^2 toward the eye from both kinds of probe, as ReflectionSet::shade(). Add the direct light of your
// own lamps. `metallic` and `roughness` are from 0 to 1.
vec3 libprobe_shade9(LibprobeSh9 light, vec3 position, vec3 normal, vec3 to_eye, vec3 base_color, float metallic,
                     float roughness, bool dim) {
    LibprobeResponse response = libprobe_response(normal, to_eye, base_color, metallic, roughness);
    LibprobeBlend blend = libprobe_reflection_weights(position);
    return response.diffuse * libprobe_irradiance9(light, normal) +
           response.specular * libprobe_reflection(blend, light.sh, position, response.direction, roughness, dim);
}

// The same for a sample without band 2.
vec3 libprobe_shade(LibprobeSh light, vec3 position, vec3 normal, vec3 to_eye, vec3 base_color, float metallic,
                    float roughness, bool dim) {
    return libprobe_shade9(LibprobeSh9(light, vec3(0.0), vec4(0.0), 0.0), position, normal, to_eye, base_color,
                           metallic, roughness, dim);
}

// The same, by the name of its basis.
vec3 libprobe_shade_zh3(LibprobeSh light, vec3 position, vec3 normal, vec3 to_eye, vec3 base_color, float metallic,
                        float roughness, bool dim) {
    return libprobe_shade(light, position, normal, to_eye, base_color, metallic, roughness, dim);
}
