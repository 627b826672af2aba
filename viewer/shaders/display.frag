// Exposes and tone-maps the radiance, and resizes it to the screen.

uniform sampler2D radiance;
uniform float exposure;
uniform int taps;         // 4 to shrink the picture, otherwise 1.
uniform vec2 tap_offset;  // A quarter of a screen pixel.

const int split_view = 1, error_map = 2;
uniform int comparison;
uniform sampler2D reference;
uniform float split;  // On the screen.

in vec2 screen;
out vec4 color;

// Linear up to the knee. Above it the brightest channel rolls off toward 1, which keeps the hue, and what is lost
// bleaches the colour a little, so that a lamp still reads as brighter than a wall.
vec3 tone_map(vec3 c) {
    const float knee = 0.5;
    float peak = max(c.r, max(c.g, c.b));
    if (peak <= knee) return c;
    float mapped = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mapped * mix(vec3(1.0), c / peak, 1.0 / (1.0 + 0.04 * (peak - mapped)));
}

vec3 to_srgb(vec3 c) {
    return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// Blue where the picture is darker than the reference and red where it is brighter, in full at 50%. Both are blurred
// alike, which keeps the reference's noise and the edges of things out of it.
vec3 error_color(vec2 uv) {
    const vec3 luminance = vec3(0.2126, 0.7152, 0.0722);
    const float faintest = 0.01;  // Of white. An error in less light than this cannot be seen.
    vec2 texel = 1.0 / vec2(textureSize(reference, 0)), means = vec2(0.0);
    for (int i = 0; i < 25; ++i) {
        vec2 tap = uv + texel * (vec2(i % 5, i / 5) - 2.0);
        means += exposure / 25.0 * vec2(dot(textureLod(radiance, tap, 0.0).rgb, luminance),
                                        dot(textureLod(reference, tap, 0.0).rgb, luminance));
    }
    float error = clamp((means.x - means.y) / max(means.y, faintest) / 0.5, -1.0, 1.0);
    vec3 grey = vec3(0.1 + 0.3 * min(means.y, 1.0));
    return mix(grey, error < 0.0 ? vec3(0.0, 0.1, 1.0) : vec3(1.0, 0.0, 0.0), abs(error));
}

void main() {
    if (comparison == error_map && screen.x > split) {
        color = vec4(to_srgb(error_color(0.5 + 0.5 * screen)), 1.0);
        return;
    }
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < taps; ++tap) {
        vec2 uv = 0.5 + 0.5 * screen;
        if (taps > 1) uv += tap_offset * (2.0 * vec2(tap & 1, tap >> 1) - 1.0);
        vec3 seen = comparison == split_view && screen.x > split ? textureLod(reference, uv, 0.0).rgb
                                                                 : textureLod(radiance, uv, 0.0).rgb;
        sum += tone_map(clamp(exposure * seen, 0.0, 1e6));
    }
    color = vec4(to_srgb(sum / float(taps)), 1.0);
}
