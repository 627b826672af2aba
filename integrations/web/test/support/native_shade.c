/* What the native runtime makes of surfaces: native-shade FILE FLAGS [GROUP RED GREEN BLUE]
 * It reads a libprobe_surface and the way to the eye at a time, and writes the shaded colour and the irradiance. */

#include <stdio.h>
#include <stdlib.h>

#include "libprobe/light_groups.h"

static void check(libprobe_status status) {
    if (status == LIBPROBE_OK) return;
    fprintf(stderr, "%s\n", libprobe_status_text(status));
    exit(1);
}

static libprobe_set* mixed(const libprobe_set* baked, char** group_and_weight) {
    const libprobe_rgb weight = {strtof(group_and_weight[1], NULL), strtof(group_and_weight[2], NULL),
                                 strtof(group_and_weight[3], NULL)};
    libprobe_mix* mix;
    libprobe_mixer* mixer;
    libprobe_set* set;
    size_t group;
    check(libprobe_mix_create(baked, &mix));
    check(libprobe_mix_find(mix, group_and_weight[0], &group));
    check(libprobe_mix_set(mix, group, &weight));
    check(libprobe_mixer_create(baked, &mixer));
    check(libprobe_mixer_update(mixer, mix, 0, NULL));
    check(libprobe_mixer_set(mixer, &set));
    return set;
}

int main(int argc, char** argv) {
    libprobe_set* set;
    struct {
        libprobe_surface surface;
        libprobe_vec3 to_eye;
    } query;
    if (argc != 3 && argc != 7) return 2;
    check(libprobe_load_file(argv[1], (uint32_t)strtoul(argv[2], NULL, 10), &set, NULL, 0));
    if (argc == 7) set = mixed(set, argv + 3);
    while (fread(&query, sizeof query, 1, stdin) == 1) {
        libprobe_sh9 light;
        libprobe_rgb answers[2];
        check(libprobe_shade(set, &query.surface, &query.to_eye, LIBPROBE_SHADE_DIM_REFLECTIONS, &answers[0]));
        check(libprobe_sample9(set, &query.surface.position, 1, &light));
        check(libprobe_irradiance9(&light, &query.surface.normal, &answers[1]));
        fwrite(answers, sizeof answers, 1, stdout);
    }
    return 0;
}
