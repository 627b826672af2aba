// Evaluates a glTF material. One of DEPTH, TRANSMITTANCE, GOURAUD and GBUFFER says what for, and each of the
// material's textures has a define of its own.

uniform vec4 base_color;
uniform vec3 emission;
uniform vec2 metallic_roughness;
uniform float normal_scale;
uniform float transmission;
uniform float alpha_cutoff;
uniform int is_double_sided;
uniform int facets;         // Ignore the vertex normals.
uniform float shading_tag;  // For lighting.frag.

uniform sampler2D base_color_map, emission_map, transmission_map, metallic_roughness_map, normal_map;
// For each texture, the two rows that take (u0, v0, u1, v1) to its coordinates, then their offset.
uniform vec4 base_color_uv[3], emission_uv[3], transmission_uv[3], metallic_roughness_uv[3], normal_uv[3];

const int lightmap_off = 0, lightmap_charts = 2, lightmap_texels = 3;
uniform int lightmap_view;
uniform sampler2D lightmap_page;
uniform sampler2DArray lightmap_slopes;
uniform float lightmap_scale;

in vec3 offset;
in vec3 vertex_normal;
in vec4 uvs;
in vec4 vertex_color;
in vec2 lightmap_uv;
flat in float island;

layout(location = 0) out vec4 out_color;  // In the G-buffer, the emission and the share that is diffuse.
#ifndef TRANSMITTANCE
layout(location = 1) out vec4 out_offset_tag;
layout(location = 2) out vec4 out_normal_roughness;
layout(location = 3) out vec4 out_facet_metallic;
layout(location = 4) out vec4 out_color_alpha;
layout(location = 5) out vec4 out_lightmap;  // As Surface in lighting.glsl has it.
#endif

vec2 coordinates(vec4 rows[3]) {
    return vec2(dot(rows[0], uvs), dot(rows[1], uvs)) + rows[2].xy;
}

// The tangents are the gradients of u and -v along the surface, found from screen-space derivatives.
vec3 mapped_normal(vec3 normal) {
    vec2 uv = coordinates(normal_uv);
    vec3 texel = (2.0 * texture(normal_map, uv).xyz - 1.0) * vec3(normal_scale, -normal_scale, 1.0);
    vec3 across_y = cross(dFdy(offset), normal), across_x = cross(normal, dFdx(offset));
    vec3 tangent = across_y * dFdx(uv.x) + across_x * dFdy(uv.x);
    vec3 bitangent = across_y * dFdx(uv.y) + across_x * dFdy(uv.y);
    if (min(dot(tangent, tangent), dot(bitangent, bitangent)) < 1e-36) return normal;
    return normalize(texel.x * normalize(tangent) + texel.y * normalize(bitangent) + texel.z * normal);
}

vec3 hue(float turns) {
    return 0.45 + 0.35 * cos(6.2831853 * (turns - vec3(0.0, 1.0, 2.0) / 3.0));
}

// A square for each texel. Its hue goes round once in six doublings of its width, and is green at 10 cm.
vec3 texel_color() {
    vec2 texel = lightmap_uv * vec2(textureSize(lightmap_page, 0)), x = dFdx(texel), y = dFdy(texel);
    float width = sqrt(length(cross(dFdx(offset), dFdy(offset))) / max(abs(x.x * y.y - x.y * y.x), 1e-30));
    return hue((2.0 - log2(max(width, 1e-9) / 0.1)) / 6.0) * (1.0 - 0.5 * mod(floor(texel.x) + floor(texel.y), 2.0));
}

void main() {
    vec4 color = base_color * vertex_color;
#ifdef BASE_COLOR_MAP
    color *= texture(base_color_map, coordinates(base_color_uv));
#endif
#ifdef LIGHTMAPS
    if (lightmap_view == lightmap_charts) color.rgb = hue(island);
    if (lightmap_view == lightmap_texels) color.rgb = texel_color();
#endif
    bool is_cut_out = color.a < alpha_cutoff;
#ifndef ALPHA_BLEND
    color.a = 1.0;
#endif
    vec2 finish = metallic_roughness;
#ifdef METALLIC_ROUGHNESS_MAP
    finish *= texture(metallic_roughness_map, coordinates(metallic_roughness_uv)).bg;
#endif
    float passing = transmission * (1.0 - finish.x);
#ifdef TRANSMISSION_MAP
    passing *= texture(transmission_map, coordinates(transmission_uv)).r;
#endif

#if defined(TRANSMITTANCE)
    out_color = vec4(mix(vec3(1.0), passing * color.rgb, color.a), 1.0);
#elif defined(GOURAUD)
    out_color = vec4(vertex_color.rgb, 0.0);
    out_offset_tag = vec4(offset, shading_tag);
    out_normal_roughness = out_facet_metallic = vec4(normalize(vertex_normal), 1.0);
    out_color_alpha = out_lightmap = vec4(0.0);
#elif defined(GBUFFER)
    // Both sides of every surface reflect, as in the bake, so the normals are turned toward the eye.
    vec3 across = cross(normalize(dFdx(offset)), normalize(dFdy(offset)));
    vec3 facet = normalize(dot(across, across) > 0.0 ? across : -offset);  // It may be edge on.
    vec3 normal = facet;
    if (facets == 0 && dot(vertex_normal, vertex_normal) > 0.0) {
        normal = faceforward(normalize(vertex_normal), -facet, vertex_normal);
    }
    vec3 smooth_normal = normal;
#ifdef NORMAL_MAP
    normal = mapped_normal(normal);
#endif
    // The back of a one-sided face has no texels. Those of its front hold the light of another place.
    bool is_hidden_side = !gl_FrontFacing && is_double_sided == 0;
    out_lightmap = vec4(0.0);
#ifdef LIGHTMAPS
    if (lightmap_view != lightmap_off) {
        out_lightmap = vec4(libprobe_lightmap(lightmap_page, lightmap_scale, lightmap_uv) *
                                libprobe_lightmap_relief(lightmap_slopes, lightmap_uv, smooth_normal, normal), 1.0);
    }
#endif
    if (is_hidden_side) out_lightmap = vec4(0.0, 0.0, 0.0, -1.0);
    vec3 emitted = is_hidden_side ? vec3(0.0) : emission;
#ifdef EMISSION_MAP
    emitted *= texture(emission_map, coordinates(emission_uv)).rgb;
#endif
    out_color = vec4(emitted * color.a, 1.0 - passing);
    out_offset_tag = vec4(offset, shading_tag);
    out_normal_roughness = vec4(normal, finish.y);
    out_facet_metallic = vec4(facet, finish.x);
    out_color_alpha = vec4(sqrt(color.rgb), color.a);  // The root spends the 8 bits where the eye sees steps.
#endif

#ifdef ALPHA_TEST
    // Last of all: once a neighbour has been discarded, derivatives are undefined, and so is the level of a texture.
    if (is_cut_out) discard;
#endif
}
