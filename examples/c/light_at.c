/* Prints the light at a point of a baked level, through the C API: example-c level.probes 0 1.5 0 */

#include <libprobe/probe.h>
#include <stdio.h>
#include <stdlib.h>

static void print_color(const char* label, libprobe_rgb color) {
    printf("%-26s %8.3f %8.3f %8.3f\n", label, color.r, color.g, color.b);
}

int main(int argc, char** argv) {
    if (argc != 5) {
        fprintf(stderr, "usage: %s FILE.probes X Y Z\n", argv[0]);
        return 2;
    }
    libprobe_set* probes = NULL;
    char message[512];
    if (libprobe_load_file(argv[1], 0, &probes, message, sizeof message) != LIBPROBE_OK) {
        fprintf(stderr, "error: %s\n", message);
        return 1;
    }

    /* A query fails only for a null pointer or a bad index, so these need no check. */
    const libprobe_vec3 position = {strtof(argv[2], NULL), strtof(argv[3], NULL), strtof(argv[4], NULL)};
    const libprobe_vec3 up = {0, 1, 0};
    libprobe_sh light;
    libprobe_rgb color;
    libprobe_sample(probes, &position, 1, &light);
    libprobe_irradiance(&light, &up, &color);
    print_color("irradiance from above, lux", color);

    libprobe_reflection(probes, &position, &up, 0, &color);
    print_color("a mirror, cd/m^2", color);

    const libprobe_surface gold = {
        .position = position, .normal = up, .base_color = {1, 0.77f, 0.34f}, .metallic = 1, .roughness = 0.3f};
    libprobe_shade(probes, &gold, &up, 0, &color);
    print_color("rough gold, cd/m^2", color);

    libprobe_free(probes);
    return 0;
}
