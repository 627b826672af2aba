// Lights the G-buffer.

uniform bool is_clay;  // Every surface is a matte grey.

out vec4 color;

void main() {
    ivec2 pixel = shown_pixel(ivec2(gl_FragCoord.xy));
    vec4 place = texelFetch(offset_tag, pixel, 0);
    if (place.w == 0.0) discard;
    vec4 emission = texelFetch(emission_diffuse, pixel, 0), base = texelFetch(color_alpha, pixel, 0);
    vec4 normal = texelFetch(normal_roughness, pixel, 0), facet = texelFetch(facet_metallic, pixel, 0);

    // The tag is 1 plus the reflection model, and negative on the character.
    Surface surface = Surface(place.xyz, normalize(normal.xyz), normalize(facet.xyz),
                              base.rgb * base.rgb * mix(emission.a, 1.0, facet.w), facet.w, normal.w,
                              int(abs(place.w)) - 1, place.w < 0.0, gl_FragCoord.xy, texelFetch(lightmap, pixel, 0));
    if (is_clay) surface.base_color = vec3(0.6 * emission.a), surface.model = lambert;
    color = vec4(emission.rgb + base.a * reflected_light(surface), 1.0);
}
