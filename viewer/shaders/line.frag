flat in vec3 radiance;
out vec4 color;

void main() {
    color = vec4(radiance, 1.0);
}
