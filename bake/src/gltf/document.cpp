#include "gltf/document.hpp"

#include <charconv>
#include <cstring>

#include "gltf/compression.hpp"
#include "gltf/overrides.hpp"
#include "gltf/structure.hpp"
#include "io/fail.hpp"

namespace libprobe::bake::gltf {
namespace {

struct Chunks {
    ByteView json, binary;
};

Chunks split_glb(ByteView file) {
    const auto word = [&](std::size_t offset) {
        std::uint32_t value = 0;
        std::memcpy(&value, slice(file, offset, 4, "the .glb is truncated: a header").data(), 4);
        return value;
    };
    if (word(4) != 2) fail("this .glb has version {}. Export the level as glTF 2.0.", word(4));
    if (word(8) > file.size()) fail("the .glb is truncated: it has {} of {} bytes", file.size(), word(8));
    file = file.first(word(8));

    Chunks chunks;
    for (std::size_t offset = 12; offset + 8 <= file.size(); offset += std::size_t{8} + word(offset)) {
        const ByteView content = slice(file, offset + 8, word(offset), "a chunk of the .glb");
        const std::string_view type = as_text(file).substr(offset + 4, 4);
        if (type == "JSON" && chunks.json.empty()) chunks.json = content;
        if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = content;
    }
    if (chunks.json.empty()) fail("the .glb has no JSON chunk");
    return chunks;
}

/// A % that starts no escape stays, as does +.
std::string percent_decode(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = text.data() + i + 1;
        const bool escape =
            text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += escape ? static_cast<char>(byte) : text[i];
        if (escape) i += 2;
    }
    return decoded;
}

FileBytes decode_data_uri(std::string_view uri) {
    const std::size_t marker = uri.find(";base64,");
    FileBytes bytes;
    std::string type;
    // tinygltf knows only a few media types, and the type is of no interest here.
    if (marker == std::string_view::npos ||
        !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + std::string(uri.substr(marker)), 0,
                                 false)) {
        fail("its data URI is not valid base64");
    }
    return bytes;
}

}  // namespace

Document::Document(const GltfSource& source, const Settings& settings)
    : source_(source), read_(source.content ? FileBytes() : read_bytes(source.file)) {
    const ByteView file = source.content ? ByteView(reinterpret_cast<const unsigned char*>(source.content->data()),
                                                    source.content->size())
                                         : read_;
    if (as_text(file).starts_with("BLENDER") || as_text(file).starts_with("Kaydara FBX")) {
        fail("this is not a glTF scene. Export the level as glTF 2.0, .glb or .gltf.");
    }
    const Chunks chunks = as_text(file).starts_with("glTF") ? split_glb(file) : Chunks{file};
    binary_chunk_ = chunks.binary;
    json_ = parse_json(chunks.json, RepeatedKeys::last_wins);
    apply_overrides(settings, *json_);
    model_ = parse_structure(*json_);
}

std::string Document::node_label(int node) const {
    const std::string& name = model_.nodes[node].name;
    return name.empty() ? fmt::format("nodes[{}]", node) : fmt::format("node \"{}\"", name);
}

std::string Document::node_subject(int node) const {
    return model_.nodes[node].name.empty() ? node_label(node) : model_.nodes[node].name;
}

std::filesystem::path Document::file_named(std::string_view uri) const {
    const std::string_view name = uri.substr(uri.starts_with("file://") ? 7 : 0);
    const std::filesystem::path folder = source_.file.parent_path();
    // Exporters differ in whether they escape names.
    std::filesystem::path decoded = resolve_path(folder, percent_decode(name)), literal = resolve_path(folder, name);
    std::error_code absent;
    return is_regular_file(decoded, absent) || !is_regular_file(literal, absent) ? decoded : literal;
}

FileBytes Document::fetch(const std::string& uri) const {
    if (uri.starts_with("data:")) return decode_data_uri(uri);
    if (uri.find("://", uri.starts_with("file://") ? 7 : 0) != std::string::npos)
        fail("{} is not a local file, and is not fetched", uri);
    const std::filesystem::path path = file_named(uri);
    if (std::error_code absent; !is_regular_file(path, absent)) fail("there is no file {}", path_text(path));
    return within(path_text(path), [&] { return read_bytes(path); });
}

std::vector<std::filesystem::path> Document::named_files() const {
    std::vector<std::filesystem::path> files;
    const auto ies = find_extension(json(), "EXT_lights_ies");
    for (const auto& list : {json().find("buffers"), json().find("images"), ies ? ies->find("lights") : std::nullopt}) {
        for (const JsonField& item : list ? list->items() : std::vector<JsonField>()) {
            const auto uri = item.is_object() ? item.find("uri") : std::nullopt;
            if (uri && uri->is_text() && !uri->text().starts_with("data:")) files.push_back(file_named(uri->text()));
        }
    }
    return files;
}

ByteView Document::buffer(std::size_t index) {
    const JsonField source = json("buffers", index);
    ByteView bytes = binary_chunk_;
    if (const auto uri = source.find("uri")) {
        if (!buffers_.contains(index)) buffers_[index] = within(source.path(), [&] { return fetch(uri->text()); });
        bytes = buffers_[index];
    } else if (index != 0 || binary_chunk_.empty()) {
        fail("{} has no uri, and is not the binary chunk of a .glb", source.path());
    }
    const std::uint64_t length = source.at("byteLength").whole();
    if (length > bytes.size()) {
        fail("{} is truncated, or from another export: it has {} of {} bytes", source.path(), bytes.size(), length);
    }
    return bytes.first(length);
}

ByteView Document::view(std::size_t index) {
    const JsonField source = json("bufferViews", index);
    const tinygltf::BufferView& view = model_.bufferViews[index];
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        const auto compression = find_extension(source, name);
        if (!compression) continue;
        try {
            if (!decompressed_views_.contains(index))
                decompressed_views_[index] = decompress_meshopt(*this, *compression);
            return decompressed_views_[index];
        } catch (const Error&) {
            // The exporter may have left an uncompressed copy, for readers without this codec.
            if (!json("buffers", view.buffer).find("uri")) throw;
        }
    }
    return slice(buffer(view.buffer), view.byteOffset, view.byteLength, source.path());
}

std::optional<JsonField> find_extension(const JsonField& owner, std::string_view name) {
    const auto extensions = owner.find("extensions");
    return extensions ? extensions->find(name) : std::nullopt;
}

ByteView slice(ByteView whole, std::uint64_t offset, std::uint64_t length, std::string_view part) {
    if (offset > whole.size() || length > whole.size() - offset) {
        fail("{} needs {} bytes from offset {}, but there are only {}. The file is damaged: export it again.", part,
             length, offset, whole.size());
    }
    return whole.subspan(offset, length);
}

}  // namespace libprobe::bake::gltf
