// Writes the example level, and a character's walk through it, into a folder.

#include <cmath>
#include <fstream>
#include <iomanip>
#include <iostream>

#include "glb_writer.hpp"
#include "house.hpp"
#include "libprobe/path_text.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe::example {
namespace {

/// A line of "x y z nx ny nz" for each stride of at most a metre. The normal is the way the character faces.
void write_walk(const std::vector<Vec3>& corners, const std::filesystem::path& file) {
    std::ofstream out(file);
    out << std::fixed << std::setprecision(4);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec3 leg = corners[(i + 1) % corners.size()] - corners[i], facing = leg * (1 / length(leg));
        const int strides = static_cast<int>(std::ceil(length(leg)));
        for (int stride = 0; stride < strides; ++stride) {
            const Vec3 p = corners[i] + leg * (static_cast<float>(stride) / strides);
            out << p.x << ' ' << p.y << ' ' << p.z << ' ' << facing.x << ' ' << facing.y << ' ' << facing.z << '\n';
        }
    }
    if (!out.flush()) throw std::runtime_error("cannot write " + file.string());
}

}  // namespace
}  // namespace libprobe::example

int main(int argc, char** argv) {
    using namespace libprobe::example;
    if (argc != 2) {
        std::cerr << "usage: make-example-level FOLDER\n";
        return 2;
    }
    try {
        const std::filesystem::path folder = libprobe::text_path(argv[1]);
        write_glb(build_house(), folder / "level.glb");
        write_walk(walk_corners(), folder / "walk.txt");
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
