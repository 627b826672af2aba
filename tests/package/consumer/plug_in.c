/* plug-in SCENE: succeeds if the baker's C library can examine it. */

#include <libprobe/baker.h>
#include <stdio.h>

int main(int argc, char** argv) {
    libprobe_job* job = NULL;
    if (argc != 2 || libprobe_job_create(&job) != LIBPROBE_OK) return 2;
    libprobe_job_set_level(job, argv[1]);
    libprobe_job_set_settings(job, "{\"unit_scale\": 1}", NULL);
    const libprobe_status status = libprobe_job_bake(job, "{\"dry_run\": true}");
    printf("plug-in: status %d %s\n", (int)status, libprobe_job_message(job));
    libprobe_job_free(job);
    return status == LIBPROBE_OK ? 0 : 1;
}
