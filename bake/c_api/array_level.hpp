#pragma once

#include "export/glb_builder.hpp"
#include "libprobe/bake/gltf.hpp"
#include "libprobe/baker.h"

namespace libprobe::bake {

/// A level from arrays. It reaches the job as glTF, so every default, setting and export works as it does for a file.
/// Each function throws Error for a bad value, and then adds nothing.
class ArrayLevel {
public:
    void add(const libprobe_material& material);
    void add(const libprobe_mesh& mesh);
    /// Each pointer may be null.
    void add_node(std::uint32_t mesh, const float* matrix, const char* name, const char* extras);

    [[nodiscard]] GltfSource gltf() const;

private:
    [[nodiscard]] std::size_t count(const char* list) const;
    [[nodiscard]] nlohmann::json add_texture(const libprobe_texture& texture);

    nlohmann::json root_ = nlohmann::json::object();
    GlbBuilder glb_;
};

}  // namespace libprobe::bake
