#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"

namespace libprobe::bake {

/// The elements of an accessor, as floats.
struct Elements {
    std::size_t components = 1;
    std::vector<float> values;

    [[nodiscard]] std::size_t size() const { return values.size() / components; }
};

/// Gathers the plain accessors and the views of a .glb file. Each function returns the index of what it adds.
class GlbBuilder {
public:
    std::size_t add_view(std::span<const std::byte> bytes, int target = 0);
    /// For an animation, a skin or GPU instances.
    std::size_t add_data(const Elements& elements, std::string_view type);
    std::size_t add_attribute(const Elements& elements, std::string_view name);
    std::size_t add_indices(std::span<const std::uint32_t> indices);

    /// Bytes so far.
    [[nodiscard]] std::size_t size() { return binary_.bytes().size(); }

    /// Puts them in place of the buffers, views and accessors of `root`. Throws Error past 4 GiB.
    [[nodiscard]] std::vector<std::byte> finish(nlohmann::json root);

private:
    std::size_t add_floats(const Elements& elements, std::string_view type, int target);
    std::size_t add_accessor(std::size_t view, int component_type, std::size_t count, std::string_view type);

    ByteWriter binary_;
    nlohmann::json views_, accessors_;
};

}  // namespace libprobe::bake
