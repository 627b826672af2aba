/* Succeeds if a mirror in the bake of floor.gltf shows the sky of radiance 1. */

#include <libprobe/probe.h>
#include <stdio.h>

int main(int argc, char** argv) {
    libprobe_set* probes = NULL;
    if (argc != 2 || libprobe_load_file(argv[1], 0, &probes, NULL, 0) != LIBPROBE_OK) return 1;
    const libprobe_vec3 up = {0, 1, 0};
    libprobe_rgb sky = {0, 0, 0};
    libprobe_reflection(probes, &up, &up, 0, &sky);
    libprobe_free(probes);
    printf("binding: libprobe %s sees a sky of %.3f\n", libprobe_version(), sky.g);
    return sky.g > 0.99f && sky.g < 1.01f ? 0 : 1;
}
