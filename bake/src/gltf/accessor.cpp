#include "gltf/accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "io/fail.hpp"

namespace libprobe::bake::gltf {
namespace {

/// Calls `use` with a value of the component's C++ type.
template <class Use>
auto with_component_type(int type, const std::string& accessor, Use use) {
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return use(std::int8_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return use(std::uint8_t{});
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return use(std::int16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return use(std::uint16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return use(std::uint32_t{});
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return use(float{});
        default:
            fail("{} has the componentType {}, which glTF does not define", accessor, type);
    }
}

bool is_index_type(int type) {
    return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE || type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

/// Exporters do not all align their data.
template <class T>
T load_unaligned(const unsigned char* bytes, std::size_t position = 0) {
    T value;
    std::memcpy(&value, bytes + position * sizeof(T), sizeof(T));
    return value;
}

std::uint32_t load_index(int type, const unsigned char* bytes, std::size_t position = 0) {
    return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE    ? bytes[position]
           : type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ? load_unaligned<std::uint16_t>(bytes, position)
                                                            : load_unaligned<std::uint32_t>(bytes, position);
}

}  // namespace

Accessor::Accessor(Document& document, std::size_t index) : name_(fmt::format("accessors[{}]", index)) {
    const tinygltf::Accessor& source = document.model().accessors[index];
    layout_ = {source.componentType, tinygltf::GetNumComponentsInType(source.type), source.normalized, source.count};
    const std::size_t size = element_size();
    if (source.bufferView < 0) {
        if (count() > limits::unstored_elements) {
            fail("{} has {} elements and no bufferView, over the limit of {}", name_, count(),
                 limits::unstored_elements);
        }
    } else if (count() > 0) {
        const std::size_t stride = document.model().bufferViews[source.bufferView].byteStride;
        stride_ = stride > 0 ? stride : size;
        if (stride_ < size) fail("{} has elements of {} bytes, but a byteStride of {}", name_, size, stride_);
        first_ =
            slice(document.view(source.bufferView), source.byteOffset, (count() - 1) * stride_ + size, name_).data();
    }
    if (source.sparse.isSparse) read_sparse(document, source);
}

Accessor::Accessor(std::string name, const Layout& layout, FileBytes bytes)
    : name_(std::move(name)), layout_(layout), owned_(std::make_shared<const FileBytes>(std::move(bytes))) {
    stride_ = element_size();
    first_ = slice(*owned_, 0, count() * stride_, name_).data();
}

void Accessor::read_sparse(Document& document, const tinygltf::Accessor& source) {
    const auto& sparse = source.sparse;
    const int type = sparse.indices.componentType;
    if (!is_index_type(type)) fail("{}.sparse.indices must be unsigned integers", name_);
    const std::size_t length = sparse.count, size = element_size();
    const ByteView indices = slice(document.view(sparse.indices.bufferView), sparse.indices.byteOffset,
                                   length * tinygltf::GetComponentSizeInBytes(type), name_ + ".sparse.indices");
    const ByteView values = slice(document.view(sparse.values.bufferView), sparse.values.byteOffset, length * size,
                                  name_ + ".sparse.values");
    replaced_.resize(length);
    for (std::size_t i = 0; i < length; ++i) {
        const std::uint32_t element = load_index(type, indices.data(), i);
        if (element >= count()) fail("{}.sparse replaces element {}, but there are only {}", name_, element, count());
        replaced_[i] = {element, &values[i * size]};
    }
    std::ranges::sort(replaced_);
}

void Accessor::require(std::string_view role, int min_components, int max_components, std::size_t min_count) const {
    if (layout_.components < min_components || layout_.components > max_components) {
        fail("{} has {} components, but {} needs {}", name_, layout_.components, role, max_components);
    }
    if (count() < min_count) fail("{} has {} elements, but {} needs {}", name_, count(), role, min_count);
}

void Accessor::require_indices(std::string_view role) const {
    require(role, 1, 1, 0);
    if (!is_index_type(layout_.component_type)) fail("{} must hold unsigned integers, to serve as {}", name_, role);
}

std::size_t Accessor::element_size() const {
    return layout_.components *
           with_component_type(layout_.component_type, name_, [](auto zero) { return sizeof zero; });
}

const unsigned char* Accessor::address(std::size_t element) const {
    const auto sparse =
        std::ranges::partition_point(replaced_, [&](const auto& entry) { return entry.first < element; });
    if (sparse != replaced_.end() && sparse->first == element) return sparse->second;
    return first_ != nullptr ? first_ + element * stride_ : nullptr;
}

void Accessor::read(std::size_t element, std::span<float> values) const {
    const unsigned char* bytes = address(element);
    with_component_type(layout_.component_type, name_, [&]<class T>(T) {
        for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), layout_.components); ++i) {
            values[i] = bytes != nullptr ? static_cast<float>(load_unaligned<T>(bytes, i)) : 0.0f;
            if (std::is_integral_v<T> && layout_.normalized) {
                values[i] = std::max(values[i] / static_cast<float>(std::numeric_limits<T>::max()), -1.0f);
            }
        }
    });
}

std::uint32_t Accessor::index(std::size_t element) const {
    const unsigned char* bytes = address(element);
    return bytes != nullptr ? load_index(layout_.component_type, bytes) : 0;
}

}  // namespace libprobe::bake::gltf
