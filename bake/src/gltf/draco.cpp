#include <draco/compression/decode.h>

#include <cstring>

#include "gltf/compression.hpp"
#include "io/fail.hpp"

namespace libprobe::bake::gltf {
namespace {

int component_type_of(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8:
            return TINYGLTF_COMPONENT_TYPE_BYTE;
        case draco::DT_UINT8:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
        case draco::DT_INT16:
            return TINYGLTF_COMPONENT_TYPE_SHORT;
        case draco::DT_UINT16:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
        case draco::DT_UINT32:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        case draco::DT_FLOAT32:
            return TINYGLTF_COMPONENT_TYPE_FLOAT;
        default:
            return -1;
    }
}

Accessor draco_indices(const draco::Mesh& mesh, const std::string& name) {
    const Accessor::Layout layout{TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 1, false, std::size_t{3} * mesh.num_faces()};
    FileBytes bytes(4 * layout.count);
    for (std::size_t i = 0; i < layout.count; ++i) {
        const std::uint32_t index = mesh.face(draco::FaceIndex(static_cast<std::uint32_t>(i / 3)))[i % 3].value();
        std::memcpy(&bytes[4 * i], &index, 4);
    }
    return {name, layout, std::move(bytes)};
}

Accessor draco_attribute(const draco::Mesh& mesh, const JsonField& id, bool normalized) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
    if (attribute == nullptr) id.refuse("one of the attributes in the Draco data");
    const auto stride = static_cast<std::size_t>(attribute->byte_stride());
    FileBytes bytes(stride * mesh.num_points());
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        if (attribute->mapped_index(point).value() >= attribute->size()) fail("{} is damaged", id.path());
        attribute->GetMappedValue(point, bytes.data() + stride * point.value());
    }
    return {id.path(),
            {component_type_of(attribute->data_type()), attribute->num_components(), normalized, mesh.num_points()},
            std::move(bytes)};
}

}  // namespace

DracoPrimitive decompress_draco(Document& document, const tinygltf::Primitive& primitive, const JsonField& extension) {
    const ByteView source = document.view(extension.at("bufferView").index_into(document.json(), "bufferViews"));
    draco::DecoderBuffer buffer;
    const std::string_view bytes = as_text(source);
    buffer.Init(bytes.data(), bytes.size());
    std::unique_ptr<draco::Mesh> mesh;
    try {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) throw Error(decoded.status().error_msg_string());
        mesh = std::move(decoded).value();
    } catch (const std::exception& error) {  // Draco allocates whatever a damaged header asks for.
        fail("{} cannot be decoded ({}). Export the file again.", extension.path(), error.what());
    }

    DracoPrimitive result{draco_indices(*mesh, extension.path())};
    const JsonField ids = extension.at("attributes");
    for (const auto& [name, accessor] : primitive.attributes) {
        if (const auto id = ids.find(name)) {
            result.attributes.emplace(name,
                                      draco_attribute(*mesh, *id, document.model().accessors[accessor].normalized));
        }
    }
    return result;
}

}  // namespace libprobe::bake::gltf
