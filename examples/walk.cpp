// Lights a character from a baked file, as a game would each frame.
//
//     example-walk level.probes walk.txt      (each line of the walk is: x y z, and the direction that it faces)

#include <cstdio>
#include <fstream>
#include <libprobe/path_text.hpp>
#include <libprobe/runtime/probe_set.hpp>
#include <libprobe/runtime/sh_lighting.hpp>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fprintf(stderr, "usage: example-walk FILE.probes WALK.txt\n");
        return 2;
    }
    const auto probes = libprobe::runtime::ProbeSet::load(libprobe::text_path(argv[1]), {.reflections = false});
    std::ifstream walk(libprobe::text_path(argv[2]));
    if (!probes || !walk) {
        std::fprintf(stderr, "error: %s\n", probes ? "cannot open the walk" : probes.error().message.c_str());
        return 1;
    }

    std::printf("      position (m)      |  on the face (lux, RGB) |  on the head (lux, RGB)\n");
    for (libprobe::Vec3 at, facing; walk >> at.x >> at.y >> at.z >> facing.x >> facing.y >> facing.z;) {
        // One sample serves the whole character. After that, each normal costs two dot products.
        const libprobe::runtime::Zh3 light = libprobe::runtime::zh3(probes->sample(at));
        const libprobe::Rgb face = irradiance(light, facing), head = irradiance(light, {0, 1, 0});
        std::printf("%7.2f %7.2f %7.2f | %7.3f %7.3f %7.3f | %7.3f %7.3f %7.3f\n", at.x, at.y, at.z, face.r, face.g,
                    face.b, head.r, head.g, head.b);
    }
}
