// Soft shadows of the sun, of lamps and of the character. Each function gives the share of the light that arrives.
// Points are offsets from the eye, and `facet` is the triangle's normal, on the lit side.

const int cascade_count = 4;
uniform mat3 sun_from_world;           // Its z points toward the sun.
uniform vec4 cascades[cascade_count];  // Each map's centre in the sun's axes, at the level's top, and its half width.
uniform float sun_depth_range;         // Metres from a depth of 0 to a depth of 1.
uniform float sun_radius;              // Radians.
uniform sampler2DArray sun_depths;
uniform sampler2DArrayShadow sun_shadows;  // The same texture, compared and filtered.

uniform sampler2DArrayShadow lamp_shadows;  // Six layers for each lamp.
uniform float lamp_near;                    // Metres.
uniform float lamp_zoom;                    // Less than 1: the faces overlap, so that a filter stays on one face.

uniform int capsule_count;
uniform vec4 capsules[16];  // Pairs of ends, with the radius in w.

// Point `i` of `count`, spread evenly over the unit disc (Vogel's spiral), which each pixel turns by its own angle.
vec2 disc_point(int i, int count, vec2 pixel) {
    float angle = 2.3999632 * float(i) + 6.2831853 * fract(dot(pixel, vec2(0.7548777, 0.5698403)));
    return sqrt((float(i) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// Percentage-closer soft shadows (Fernando, 2005): the mean distance to what blocks the sun sets the filter's width.
// Every tap is compared with the depth of the receiver's plane at that tap, so a wide filter needs no wide bias.
float sun_visibility(vec3 point, vec3 facet, vec2 pixel) {
    const int search_taps = 8, filter_taps = 16;
    const float widest = 10.0;  // Texels.
    float size = float(textureSize(sun_depths, 0).x);
    vec3 p = sun_from_world * point, n = sun_from_world * facet;

    int cascade = cascade_count - 1;
    for (int i = cascade_count - 2; i >= 0; --i) {
        vec2 from_center = abs(p.xy - cascades[i].xy) / cascades[i].w;
        if (max(from_center.x, from_center.y) < 1.0 - 2.0 * (widest + 2.0) / size) cascade = i;
    }
    float width = 2.0 * cascades[cascade].w, texel = width / size, layer = float(cascade);
    p += n * (1.5 * texel) - cascades[cascade].xyz;
    vec2 uv = 0.5 + p.xy / width;
    float depth = min(-p.z / sun_depth_range, 1.0);
    vec2 slope = n.xy / max(n.z, 0.1) * width / sun_depth_range;

    float search = clamp(sun_radius * -p.z / texel, 1.0, widest) / size;
    float gap = 0.0, blockers = 0.0;
    for (int i = 0; i < search_taps; ++i) {
        vec2 tap = search * disc_point(i, search_taps, pixel);
        float ahead = depth + dot(slope, tap) - textureLod(sun_depths, vec3(uv + tap, layer), 0.0).r;
        gap += max(ahead, 0.0);
        blockers += step(0.0, ahead);
    }
    float penumbra = clamp(sun_radius * sun_depth_range * gap / max(blockers, 1.0) / texel, 1.3, widest) / size;

    float lit = 0.0;
    for (int i = 0; i < filter_taps; ++i) {
        vec2 tap = penumbra * disc_point(i, filter_taps, pixel);
        lit += textureGrad(sun_shadows, vec4(uv + tap, layer, depth + dot(slope, tap)), vec2(0.0), vec2(0.0));
    }
    return lit / float(filter_taps);
}

// Face 2 a + s looks along axis a, toward its minus (s = 0) or plus end, with the next two axes as its x and y.
float lamp_visibility(int lamp, vec3 from_lamp, vec3 facet, vec2 pixel) {
    const int taps = 6;
    float size = float(textureSize(lamp_shadows, 0).x);
    vec3 p = from_lamp + facet * (6.0 * length(from_lamp) / size), extent = abs(p);
    int axis = extent.x >= max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    p = axis == 0 ? p.yzx : axis == 1 ? p.zxy : p;
    float layer = float(6 * lamp + 2 * axis) + step(0.0, p.z);
    vec2 uv = 0.5 + 0.5 * lamp_zoom * p.xy / abs(p.z);

    float lit = 0.0;
    for (int i = 0; i < taps; ++i) {
        vec2 tap = uv + 1.5 / size * disc_point(i, taps, pixel);
        lit += textureGrad(lamp_shadows, vec4(tap, layer, 1.0 - lamp_near / abs(p.z)), vec2(0.0), vec2(0.0));
    }
    return lit / float(taps);
}

// How closely the ray toward the light, `reach` metres long, passes each capsule.
float character_visibility(vec3 point, vec3 toward_light, float reach) {
    float visibility = 1.0;
    for (int i = 0; i < capsule_count; ++i) {
        vec3 start = capsules[2 * i].xyz - point, axis = capsules[2 * i + 1].xyz - capsules[2 * i].xyz;
        vec3 axis_across = axis - toward_light * dot(axis, toward_light);
        float t = clamp(-dot(start, axis_across) / max(dot(axis_across, axis_across), 1e-12), 0.0, 1.0);
        vec3 nearest = start + t * axis;
        float along = dot(nearest, toward_light), radius = capsules[2 * i].w;
        float miss = length(nearest - along * toward_light) - radius, blur = 0.05 * radius + 0.006 * along;
        if (along > 0.0 && along < reach) visibility = min(visibility, smoothstep(-blur, blur, miss));
    }
    return visibility;
}
