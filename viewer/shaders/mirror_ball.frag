uniform int probe;
uniform float roughness;

out vec4 color;

void main() {
    color = vec4(libprobe_cubemap(probe, reflect(normalize(offset), sphere_normal()), roughness), 1.0);
}
