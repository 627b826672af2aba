uniform mat3 direction_from_screen;  // With the sky's rotation undone.
uniform float sky_intensity;
uniform sampler2D sky_image;

in vec2 screen;
out vec4 color;

void main() {
    const float pi = 3.14159265;
    vec3 d = normalize(direction_from_screen * vec3(screen, 1.0));
    float longitude = d.xz == vec2(0.0) ? 0.0 : atan(d.z, d.x);  // atan(0, 0) is undefined.
    vec2 uv = vec2(longitude / (2.0 * pi) + 0.5, acos(clamp(d.y, -1.0, 1.0)) / pi);
    color = vec4(sky_intensity * textureLod(sky_image, uv, 0.0).rgb, 0.0);
}
