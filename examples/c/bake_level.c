/* example-c-bake LEVEL SETTINGS OUTPUT: bakes a level as an editor would, with one bar, and prints the report. */

#include <libprobe/baker.h>
#include <stdio.h>

static int32_t show_progress(void* user, const libprobe_progress* progress) {
    (void)user;
    fprintf(stderr, "%3.0f%%, %.0f s left: %s\n", 100 * progress->share, progress->seconds_left, progress->stage);
    return 1; /* 0 would cancel. */
}

/* An editor has its settings as text already. */
static int read_settings(const char* path, char* text, size_t capacity) {
    FILE* file = fopen(path, "rb");
    if (file == NULL) return 0;
    const size_t size = fread(text, 1, capacity - 1, file);
    text[size] = '\0';
    return fclose(file) == 0 && size < capacity - 1;
}

/* With the option "output", the job would save it itself, and could resume a bake that was stopped. */
static int write_result(const char* path, const void* bytes, size_t size) {
    FILE* file = fopen(path, "wb");
    if (file == NULL) return 0;
    const size_t written = fwrite(bytes, 1, size, file);
    return fclose(file) == 0 && written == size;
}

int main(int argc, char** argv) {
    static char settings[1 << 16];
    if (argc != 4 || !read_settings(argv[2], settings, sizeof settings)) {
        fputs("usage: example-c-bake LEVEL SETTINGS OUTPUT\n", stderr);
        return 2;
    }

    libprobe_job* job = NULL;
    const void* bytes = NULL;
    size_t size = 0;
    libprobe_status status = libprobe_job_create(&job);
    if (status == LIBPROBE_OK) status = libprobe_job_set_level(job, argv[1]);
    if (status == LIBPROBE_OK) status = libprobe_job_set_settings(job, settings, NULL);
    if (status == LIBPROBE_OK) status = libprobe_job_set_progress(job, show_progress, NULL);
    if (status == LIBPROBE_OK) status = libprobe_job_bake(job, NULL);
    if (status == LIBPROBE_OK) status = libprobe_job_result(job, &bytes, &size);

    const int is_saved = status == LIBPROBE_OK && write_result(argv[3], bytes, size);
    if (is_saved) {
        fputs(libprobe_job_report(job), stdout);
    } else {
        fprintf(stderr, "error: %s\n", status == LIBPROBE_OK ? "cannot write the output." : libprobe_job_message(job));
    }
    libprobe_job_free(job);
    return is_saved ? 0 : 1;
}
