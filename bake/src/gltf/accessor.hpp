#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gltf/document.hpp"

namespace libprobe::bake::gltf {

/// The one way to read vertex, index, joint and instance data, however it is strided, sparse, quantized or compressed.
/// All of its bytes are checked to exist when it is made, so reading an element below count() cannot fail.
class Accessor {
public:
    struct Layout {
        int component_type = 0, components = 0;
        bool normalized = false;
        std::size_t count = 0;
    };

    /// It points into `document`.
    Accessor(Document& document, std::size_t index);
    /// Over tightly packed elements that a decoder made.
    Accessor(std::string name, const Layout& layout, FileBytes bytes);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::size_t count() const { return layout_.count; }
    [[nodiscard]] int components() const { return layout_.components; }

    /// Each throws unless the accessor can serve as `role`.
    void require(std::string_view role, int min_components, int max_components, std::size_t min_count) const;
    void require_indices(std::string_view role) const;

    /// Components that the accessor lacks keep their value from `values`.
    template <std::size_t N>
    [[nodiscard]] std::array<float, N> floats(std::size_t element, std::array<float, N> values = {}) const {
        read(element, values);
        return values;
    }
    /// After require_indices().
    [[nodiscard]] std::uint32_t index(std::size_t element) const;

private:
    void read_sparse(Document& document, const tinygltf::Accessor& source);
    [[nodiscard]] std::size_t element_size() const;
    /// Null for an element that is all zeros.
    [[nodiscard]] const unsigned char* address(std::size_t element) const;
    void read(std::size_t element, std::span<float> values) const;

    std::string name_;
    Layout layout_;
    std::shared_ptr<const FileBytes> owned_;
    const unsigned char* first_ = nullptr;
    std::size_t stride_ = 0;
    std::vector<std::pair<std::uint32_t, const unsigned char*>> replaced_;  ///< Sparse elements, in order.
};

}  // namespace libprobe::bake::gltf
