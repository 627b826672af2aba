// Exposes and tone-maps the radiance, and resizes it to the screen.

uniform sampler2D radiance;
uniform float exposure;
uniform int taps;         // 4 to shrink the picture, otherwise 1.
uniform vec2 tap_offset;  // A quarter of a screen pixel.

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

void main() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < taps; ++tap) {
        vec2 uv = 0.5 + 0.5 * screen;
        if (taps > 1) uv += tap_offset * (2.0 * vec2(tap & 1, tap >> 1) - 1.0);
        sum += tone_map(clamp(exposure * textureLod(radiance, uv, 0.0).rgb, 0.0, 1e6));
    }
    color = vec4(to_srgb(sum / float(taps)), 1.0);
}
