const int irradiance_colors = 1, l0_colors = 2, validity_colors = 3;
uniform int colors;
uniform float white;  // The radiance that the exposure shows as white.

flat in mat4x3 sh;
flat in vec3 facts;  // 0 if valid, 1 if moved, 2 if not valid; the quantization error, or -1; and 1 for a ring.

out vec4 color;

vec3 validity_color(float validity) {
    return validity < 0.5 ? vec3(0.05, 0.7, 0.1) : validity < 1.5 ? vec3(1.0, 0.5, 0.0) : vec3(0.9, 0.0, 0.0);
}

// Blue at 0, yellow at 2.5% and red from 5%.
vec3 error_color(float error) {
    if (error < 0.0) return vec3(0.3);
    float t = min(error / 0.025, 2.0);
    vec3 yellow = vec3(0.9, 0.8, 0.05);
    return t < 1.0 ? mix(vec3(0.0, 0.1, 0.8), yellow, t * t) : mix(yellow, vec3(0.9, 0.0, 0.0), t - 1.0);
}

void main() {
    vec3 normal = sphere_normal();
    float facing = -dot(normal, normalize(offset));
    vec3 radiance;
    if (facts.z > 0.5 && facing < 0.55) {
        radiance = white * vec3(0.0, 0.8, 1.0);
    } else if (colors == irradiance_colors) {
        radiance = basis_irradiance(without_band2(sh), normal) / pi;
    } else if (colors == l0_colors) {
        radiance = libprobe_sh_y0 * sh[0];
    } else {
        vec3 code = colors == validity_colors ? validity_color(facts.x) : error_color(facts.y);
        radiance = white * code * (0.3 + 0.6 * facing);
    }
    color = vec4(radiance, 1.0);
}
