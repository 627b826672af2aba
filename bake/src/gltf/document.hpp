#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <map>

#include "io/files.hpp"
#include "io/json.hpp"
#include "libprobe/bake/gltf.hpp"

namespace libprobe::bake::gltf {

/// A checked .gltf or .glb file. Its buffers are read, and decompressed, when they are first used.
/// Everything throws Error, with a message that names the part but not the file.
class Document {
public:
    /// It is the file as the overrides of `settings` make it.
    Document(const GltfSource& source, const Settings& settings);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    /// The core of the file: see parse_structure().
    [[nodiscard]] const tinygltf::Model& model() const { return model_; }
    /// For the rest: materials, images, extensions and extras.
    [[nodiscard]] JsonField json() const { return JsonField(*json_); }
    [[nodiscard]] const nlohmann::json& whole_json() const { return *json_; }
    [[nodiscard]] JsonField json(std::string_view list, std::size_t index) const { return json().at(list).item(index); }

    /// For messages: by its name, if it has one.
    [[nodiscard]] std::string node_label(int node) const;
    /// Its bare name, or else its place in the list.
    [[nodiscard]] std::string node_subject(int node) const;

    [[nodiscard]] ByteView buffer(std::size_t index);
    [[nodiscard]] ByteView view(std::size_t index);
    /// The content of a data URI, or of a file named relative to the scene.
    [[nodiscard]] FileBytes fetch(const std::string& uri) const;
    /// Those of its buffers, images and IES profiles.
    [[nodiscard]] std::vector<std::filesystem::path> named_files() const;

private:
    [[nodiscard]] std::filesystem::path file_named(std::string_view uri) const;

    GltfSource source_;
    FileBytes read_;  ///< Of a source that is not in memory.
    ByteView binary_chunk_;
    std::shared_ptr<nlohmann::json> json_;
    tinygltf::Model model_;
    std::map<std::size_t, FileBytes> buffers_, decompressed_views_;
};

[[nodiscard]] std::optional<JsonField> find_extension(const JsonField& owner, std::string_view name);

/// Throws, naming `part`, unless `whole` has these bytes.
[[nodiscard]] ByteView slice(ByteView whole, std::uint64_t offset, std::uint64_t length, std::string_view part);

}  // namespace libprobe::bake::gltf
