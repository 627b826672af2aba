// editor SCENE SETTINGS OUTPUT

#include <libprobe/bake/bake.hpp>
#include <libprobe/bake/gltf.hpp>

int main(int argc, char** argv) {
    using namespace libprobe::bake;
    if (argc != 4) return 2;
    const Settings settings = load_settings(argv[2]);
    save(argv[3], bake(load_gltf(argv[1], settings).scene, settings).file);
}
