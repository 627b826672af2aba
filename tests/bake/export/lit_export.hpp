#pragma once

#include <cstring>

#include "bake/gltf/gltf_builder.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/lightmaps.hpp"

namespace libprobe::test {

template <class T>
T value_at(const std::string& bytes, std::size_t offset) {
    T value;
    std::memcpy(&value, &bytes.at(offset), sizeof value);
    return value;
}

/// A double-sided triangle that is placed in many ways.
struct LitExport {
    LitExport() {
        level.set("/materials/0/doubleSided", "true").set("/materials/0/name", R"("paint")");
        level.set("~/attributes/NORMAL", level.add_accessor<float>({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3));
        level.set("~/attributes/TEXCOORD_0", level.add_accessor<float>({0, 0, 1, 0, 0, 1}, 2));
        level.set("/nodes", R"([{"name": "wall", "mesh": 0, "children": [1, 2, 3, 4], "extras": {"mine": 7}},
            {"name": "door", "mesh": 0, "translation": [2, 0, 0]},
            {"name": "shy", "mesh": 0, "translation": [4, 0, 0], "extras": {"libprobe_lightmap": false}},
            {"name": "fine", "translation": [6, 0, 0], "children": [5], "extras": {"libprobe_texel_size": 0.01}},
            {"name": "crowd", "mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {}}}},
            {"name": "poster", "mesh": 0}])");
        level.set("/nodes/4/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
                  level.add_accessor<float>({0, 2, 0, 0, 4, 0}, 3));
        level.set(
            "/animations",
            R"([{"channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}], "samplers": [{}]}])");
        level.set("/animations/0/samplers/0/input", level.add_accessor<float>({0, 1.5f}, 1));
        level.set("/animations/0/samplers/0/output", level.add_accessor<float>({2, 0, 0, 2, 1, 0}, 3));
    }

    /// For both the bake and the export.
    void use_settings(const std::string& text) {
        settings = bake::load_settings(level.folder().write(
            "level.json",
            R"({"volumes": [{"min": [0, 1, 1], "max": [0, 1, 1]}], "reflection_probes": [], )" + text + "}"));
    }

    void bake() {
        const bake::Baked baked = bake::bake(level.load(settings).scene, settings);
        lightmaps = *runtime::load_lightmaps(baked.file);
        bake::save(level.folder() / "level.probes", baked.file);
    }

    [[nodiscard]] Outcome export_with(const std::vector<std::string>& flags = {}) const {
        std::vector<std::string> words{level.folder() / "level.probes", "--to", format,  "--scene",
                                       level.folder() / "level.gltf",   "-o",   path("")};
        if (gives_settings && !settings.files.empty()) words.insert(words.end(), {"-c", Path(settings.files[0])});
        words.insert(words.end(), flags.begin(), flags.end());
        return run_program("probe-export", words);
    }

    [[nodiscard]] Path path(const std::string& name) const { return level.folder() / "lit" / name; }

    [[nodiscard]] std::string lit_json() const {
        const std::string glb = read_file(path("lit.glb"));
        return glb.substr(20, value_at<std::uint32_t>(glb, 12));
    }

    std::string format = "gltf";
    bool gives_settings = true;
    GltfBuilder level;
    bake::Settings settings{.volumes{{"", {{0, 1, 1}, {0, 1, 1}}}},
                            .reflection_probes = bake::no_reflection_probes,
                            .sky{.color{1, 2, 3}},
                            .samples = 2,
                            .lightmaps = bake::LightmapSettings{.texel_size = 0.1f, .max_size = 96, .mips = 1}};
    Lightmaps lightmaps;
};

}  // namespace libprobe::test
