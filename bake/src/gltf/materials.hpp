#pragma once

#include <map>

#include "gltf/textures.hpp"

namespace libprobe::bake::gltf {

/// Adds materials, and their images, to a scene as meshes ask for them.
class MaterialReader {
public:
    struct Entry {
        std::uint32_t index = 0;  ///< Into Scene::materials.
        VertexNeeds needs;
        bool unlit = false;
        /// If the material was made opaque because its own alpha lets no light through: its mode in the file.
        AlphaMode stated_mode = AlphaMode::opaque;
    };

    MaterialReader(Document& document, MaterialModel model, LoadedScene& loaded)
        : document_(document), model_(model), scene_(loaded.scene), textures_(document, loaded) {}

    /// `material` is an index in the file, or -1 for a primitive that has none.
    [[nodiscard]] const Entry& read(int material);

    /// Sets the material of a clean mesh. Its vertex colours may call for a variant of its own.
    void assign(Mesh& mesh, const Entry& entry);

private:
    void read_metallic_roughness(const JsonField& json, Material& material, VertexNeeds& needs);
    void read_specular_glossiness(const JsonField& json, Material& material, VertexNeeds& needs);
    void read_shared_properties(const JsonField& json, Material& material, VertexNeeds& needs);

    Document& document_;
    MaterialModel model_;
    Scene& scene_;
    TextureReader textures_;
    std::map<int, Entry> entries_;
};

}  // namespace libprobe::bake::gltf
