// Soft shadows of the sun, of lamps and of the character. Each function gives the share of the light that arrives.
// Points are offsets from the eye, and `facet` is the triangle's normal, on the lit side.

const int cascade_count = 4;
uniform mat3 sun_from_world;           // Its z points toward the sun.
uniform vec4 cascades[cascade_count];  // Each map's centre in the sun's axes, at the level's top, and its half width.
uniform float sun_depth_range;         // Metres from a depth of 0 to a depth of 1.
uniform float sun_radius;              // Radians.
uniform sampler2DArray sun_depths;
uniform sampler2DArrayShadow sun_shadows;  // The same texture, compared and filtered.
const int pcf = 0, pcss = 1, vssm = 2;
uniform int sun_filter;
// For VSSM: the mean of z and of its square, with mip levels. z is in metres past each cascade's `moment_origins`.
uniform sampler2DArray sun_moments;
uniform vec4 moment_origins;

uniform sampler2DArrayShadow lamp_shadows;  // Six layers for each lamp.
uniform float lamp_near;                    // Metres.
uniform float lamp_zoom;                    // Less than 1: the faces overlap, so that a filter stays on one face.

uniform int capsule_count;
uniform vec4 capsules[16];  // Pairs of ends, with the radius in w.

// Where to centre a filter whose taps cover `ellipse`, given as two half axes along the surface: `lift` in front of
// `point`, and moved off any wall that meets the surface there. A tap beyond a thin wall would find the light on its
// far side, and no bias can help that, since the tap is truly lit.
vec3 clear_of_walls(vec3 point, vec3 facet, float lift, mat2x3 ellipse);

// A filter that a wall cuts has taps on both sides of it, so only the edges of shadows need to look for walls.
bool taps_agree(float lit) {
    return lit == 0.0 || lit == 1.0;
}

// In texels. A filtered comparison reads the four around its tap.
const float tap_reach = 1.4142136;

// Point `i` of `count`, spread evenly over the unit disc (Vogel's spiral), which each pixel turns by its own angle.
vec2 disc_point(int i, int count, vec2 pixel) {
    float angle = 2.3999632 * float(i) + 6.2831853 * fract(dot(pixel, vec2(0.7548777, 0.5698403)));
    return sqrt((float(i) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// A point in one of the sun's maps. Every tap is compared with the depth of the receiver's plane at that tap, so a wide
// filter needs no wide bias.
struct SunPoint {
    vec2 uv;
    float layer, depth;
    vec2 slope;  // Of the depth along u and v.
    float width;  // Of the map, in metres.
};

// The finest that has `margin` to spare, as a share of its width.
int cascade_of(vec3 point, float margin) {
    vec3 p = sun_from_world * point;
    int cascade = cascade_count - 1;
    for (int i = cascade_count - 2; i >= 0; --i) {
        vec2 from_center = abs(p.xy - cascades[i].xy) / cascades[i].w;
        if (max(from_center.x, from_center.y) < 1.0 - 2.0 * margin) cascade = i;
    }
    return cascade;
}

// `tilt` is how fast the receiver's plane falls away from the sun, along the sun's x and y.
SunPoint sun_point(vec3 point, vec2 tilt, int cascade) {
    float width = 2.0 * cascades[cascade].w;
    vec3 p = sun_from_world * point - cascades[cascade].xyz;
    return SunPoint(0.5 + p.xy / width, float(cascade), min(-p.z / sun_depth_range, 1.0),
                    tilt * width / sun_depth_range, width);
}

float sun_tap(SunPoint p, vec2 tap) {
    return textureGrad(sun_shadows, vec4(p.uv + tap, p.layer, p.depth + dot(p.slope, tap)), vec2(0.0), vec2(0.0));
}

// How far from a point, in its map, a blocker with a depth `ahead` of it can still hide a part of the sun.
float penumbra_of(SunPoint p, float ahead) {
    return sun_radius * sun_depth_range * ahead / p.width;
}

// The mean depth by which the blockers within `search` are ahead. It sets the filter's width in percentage-closer soft
// shadows (Fernando, 2005).
float gap_by_taps(SunPoint p, float search, vec2 pixel) {
    int search_taps = sun_filter == pcss ? 8 : 0;
    float gap = 0.0, blockers = 0.0;
    for (int i = 0; i < search_taps; ++i) {
        vec2 tap = search * disc_point(i, search_taps, pixel);
        float ahead = p.depth + dot(p.slope, tap) - textureLod(sun_depths, vec3(p.uv + tap, p.layer), 0.0).r;
        gap += max(ahead, 0.0);
        blockers += step(0.0, ahead);
    }
    return gap / max(blockers, 1.0);
}

float percentage_closer(SunPoint p, float penumbra, vec2 pixel) {
    const int filter_taps = 16;
    float lit = 0.0;
    for (int i = 0; i < filter_taps; ++i) lit += sun_tap(p, penumbra * disc_point(i, filter_taps, pixel));
    return lit / float(filter_taps);
}

// The share of a disc of `radius` that is blocked, and that share times the mean depth by which the blockers are ahead.
// These are variance soft shadow maps (Yang and others, 2010), which cost the same at any width and have no noise.
//
// If a share f of a square is blockers at one depth, g ahead of the receiver, and the rest is the receiver, then the
// mean is m = f g ahead and the variance is v = f (1 - f) g^2. So f = m^2 / (m^2 + v), which is Chebyshev's bound met
// with equality. That fails where other depths are in the square too, so the disc is cut into 4 x 4 squares, and one
// whose mean lies behind the receiver is left to a plain comparison.
vec2 blocked_by_moments(SunPoint p, float radius, float texel) {
    float level = log2(max(radius / (2.0 * texel), 1.0));
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; ++i) {
        vec2 cell = vec2(i & 3, i >> 2) - 1.5, tap = radius / 2.0 * cell;
        float far_out = dot(cell, cell), in_disc = far_out < 1.0 ? 1.0 : far_out < 3.0 ? 0.9132 : 0.3152;
        vec2 moments = textureLod(sun_moments, vec3(p.uv + tap, p.layer), level).rg;
        float ahead = (p.depth + dot(p.slope, tap)) * sun_depth_range - moment_origins[int(p.layer)] - moments.x;
        // The least variance is that of rounding the square.
        float variance = max(moments.y - moments.x * moments.x, 2e-7 * moments.y + 1e-12);
        float share = ahead > 0.0 ? ahead * ahead / (ahead * ahead + variance) : 1.0 - sun_tap(p, tap);
        sum += in_disc * vec2(share, max(ahead, 0.0) / sun_depth_range);
    }
    return sum / (4.0 * pi);
}

float gap_by_moments(SunPoint p, float search, float texel) {
    vec2 found = blocked_by_moments(p, search, texel);
    return found.y / max(found.x, 1e-4);
}

float sun_visibility(vec3 point, vec3 facet, vec2 pixel) {
    float texel = 1.0 / float(textureSize(sun_depths, 0).x), widest = sun_filter == vssm ? 1.0 / 16.0 : 10.0 * texel;
    int cascade = cascade_of(point, 1.25 * widest);
    vec3 n = sun_from_world * facet;
    vec2 tilt = n.xy / max(n.z, 0.1);
    float lift = 1.5 * texel * 2.0 * cascades[cascade].w;
    SunPoint p = sun_point(point + lift * facet, tilt, cascade);

    float search = clamp(penumbra_of(p, p.depth), texel, widest);
    float gap = sun_filter == vssm ? gap_by_moments(p, search, texel) : gap_by_taps(p, search, pixel);
    float penumbra = clamp(penumbra_of(p, gap), 1.3 * texel, widest);
    if (sun_filter == vssm) return clamp(1.0 - blocked_by_moments(p, penumbra, texel).x, 0.0, 1.0);

    mat2x3 along_plane = transpose(sun_from_world) * mat2x3(1.0, 0.0, -tilt.x, 0.0, 1.0, -tilt.y);
    mat2x3 ellipse = (penumbra + tap_reach * texel) * p.width * along_plane;
    for (bool is_clear = false;; is_clear = true) {
        float lit = percentage_closer(p, penumbra, pixel);
        if (is_clear || taps_agree(lit)) return lit;
        p = sun_point(clear_of_walls(point, facet, lift, ellipse), tilt, cascade);
    }
}

const float lamp_filter_radius = 1.5;  // Texels.

// Face 2 a + s looks along axis a, toward its minus (s = 0) or plus end, with the next two axes as its x and y.
float lamp_filter(int lamp, vec3 from_lamp, vec2 pixel) {
    const int taps = 6;
    vec3 extent = abs(from_lamp);
    int axis = extent.x >= max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    vec3 p = axis == 0 ? from_lamp.yzx : axis == 1 ? from_lamp.zxy : from_lamp;
    float layer = float(6 * lamp + 2 * axis) + step(0.0, p.z);
    vec2 uv = 0.5 + 0.5 * lamp_zoom * p.xy / abs(p.z);

    float lit = 0.0;
    for (int i = 0; i < taps; ++i) {
        vec2 tap = uv + lamp_filter_radius / float(textureSize(lamp_shadows, 0).x) * disc_point(i, taps, pixel);
        lit += textureGrad(lamp_shadows, vec4(tap, layer, 1.0 - lamp_near / abs(p.z)), vec2(0.0), vec2(0.0));
    }
    return lit / float(taps);
}

// The taps all have one depth, so the filter stands as far off the surface as it reaches.
float lamp_visibility(int lamp, vec3 position, vec3 point, vec3 facet, vec2 pixel) {
    float texel = 2.0 / lamp_zoom * distance(point, position) / float(textureSize(lamp_shadows, 0).x);
    float reach = (lamp_filter_radius + tap_reach) * texel;
    vec3 along = normalize(cross(facet, abs(facet.x) < 0.5 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    vec3 center = point + reach * facet;
    for (bool is_clear = false;; is_clear = true) {
        float lit = lamp_filter(lamp, center - position, pixel);
        if (is_clear || taps_agree(lit)) return lit;
        center = clear_of_walls(point, facet, reach, reach * mat2x3(along, cross(facet, along)));
    }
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
