// Keeps only the bricks near a character in memory, as a game with a large world would.
//
//     example-stream level.probes walk.txt      (each line of the walk is: x y z, and the direction that it faces)

#include <cstdio>
#include <fstream>
#include <libprobe/path_text.hpp>
#include <libprobe/runtime/gpu.hpp>
#include <libprobe/runtime/probe_stream.hpp>

int main(int argc, char** argv) {
    using namespace libprobe;
    if (argc != 3) {
        std::fprintf(stderr, "usage: example-stream FILE.probes WALK.txt\n");
        return 2;
    }
    auto stream = runtime::ProbeStream::open(libprobe::text_path(argv[1]), {.reflections = false});
    std::ifstream walk(libprobe::text_path(argv[2]));
    if (!stream || !walk) {
        std::fprintf(stderr, "error: %s\n", stream ? "cannot open the walk" : stream.error().message.c_str());
        return 1;
    }

    runtime::GpuMirror mirror;
    for (Vec3 at, facing; walk >> at.x >> at.y >> at.z >> facing.x >> facing.y >> facing.z;) {
        // A game would call this on a loading thread, and with a radius as far as it draws characters.
        const auto status = stream->update({.position = at, .radius = 2, .max_bytes = 4'000'000});
        if (!status) {
            std::fprintf(stderr, "error: %s\n", status.error().message.c_str());
            return 1;
        }
        // Any thread may take this, once a frame.
        const runtime::ProbeSet probes = stream->probes();
        std::size_t rows = 0;
        for (const auto& range : mirror.update(probes)) rows += range.count;  // glBufferSubData() of mirror.rows().
        std::printf("%7.2f %7.2f %7.2f | %7.3f lux | %zu regions in %zu bytes, %zu bytes to the GPU\n", at.x, at.y,
                    at.z, probes.irradiance(at, facing).g, status->resident_regions, status->resident_bytes,
                    rows * sizeof(runtime::GpuRow));
    }
}
