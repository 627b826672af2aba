#include "export/glb_builder.hpp"

#include "io/fail.hpp"

namespace libprobe::bake {
namespace {

// OpenGL's numbers.
constexpr int unsigned_short = 5123, unsigned_int = 5125, single_float = 5126;
constexpr int vertex_buffer = 34962, index_buffer = 34963;

template <class Range>
std::vector<std::uint16_t> to_shorts(const Range& values) {
    std::vector<std::uint16_t> shorts(values.size());
    std::ranges::transform(values, shorts.begin(), [](auto value) {
        return value > 0 ? static_cast<std::uint16_t>(std::min<double>(value, UINT16_MAX)) : 0;
    });
    return shorts;
}

}  // namespace

std::size_t GlbBuilder::add_view(std::span<const std::byte> bytes, int target) {
    views_.push_back({{"buffer", 0}, {"byteOffset", binary_.bytes().size()}, {"byteLength", bytes.size()}});
    if (target != 0) views_.back()["target"] = target;
    binary_.write_array(bytes);
    binary_.align(4);
    return views_.size() - 1;
}

std::size_t GlbBuilder::add_accessor(std::size_t view, int component_type, std::size_t count, std::string_view type) {
    accessors_.push_back({{"bufferView", view}, {"componentType", component_type}, {"count", count}, {"type", type}});
    return accessors_.size() - 1;
}

std::size_t GlbBuilder::add_floats(const Elements& elements, std::string_view type, int target) {
    const std::size_t index =
        add_accessor(add_view(std::as_bytes(std::span(elements.values)), target), single_float, elements.size(), type);
    // Positions and the times of an animation must state their range.
    if (type != "VEC3" && type != "SCALAR") return index;
    std::vector<float> least(elements.components, std::numeric_limits<float>::max());
    std::vector<float> most(elements.components, std::numeric_limits<float>::lowest());
    for (std::size_t i = 0; i < elements.values.size(); ++i) {
        const std::size_t c = i % elements.components;
        least[c] = std::min(least[c], elements.values[i]), most[c] = std::max(most[c], elements.values[i]);
    }
    accessors_.back().update({{"min", least}, {"max", most}});
    return index;
}

std::size_t GlbBuilder::add_data(const Elements& elements, std::string_view type) {
    return add_floats(elements, type, 0);
}

std::size_t GlbBuilder::add_attribute(const Elements& elements, std::string_view name) {
    const std::string type = elements.components == 1 ? "SCALAR" : fmt::format("VEC{}", elements.components);
    if (!name.starts_with("JOINTS_")) return add_floats(elements, type, vertex_buffer);
    const std::vector<std::uint16_t> joints = to_shorts(elements.values);
    return add_accessor(add_view(std::as_bytes(std::span(joints)), vertex_buffer), unsigned_short, elements.size(),
                        type);
}

std::size_t GlbBuilder::add_indices(std::span<const std::uint32_t> indices) {
    if (std::ranges::any_of(indices, [](std::uint32_t index) { return index >= UINT16_MAX; }))
        return add_accessor(add_view(std::as_bytes(indices), index_buffer), unsigned_int, indices.size(), "SCALAR");
    const std::vector<std::uint16_t> shorts = to_shorts(indices);
    return add_accessor(add_view(std::as_bytes(std::span(shorts)), index_buffer), unsigned_short, indices.size(),
                        "SCALAR");
}

std::vector<std::byte> GlbBuilder::finish(nlohmann::json root) {
    const std::span<const std::byte> binary = binary_.bytes();
    root["accessors"] = std::move(accessors_);
    root["bufferViews"] = std::move(views_);
    root["buffers"] = nlohmann::json::array({{{"byteLength", binary.size()}}});
    std::string text = root.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 28 + text.size() + binary.size();
    if (size > UINT32_MAX) fail("the level comes to {} bytes, and a .glb holds at most 4 GiB. Bake it in parts.", size);

    ByteWriter file;
    file.write_array(std::string_view("glTF"));
    file.write(std::array{2U, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(text.size())});
    file.write_array("JSON" + text);
    file.write(static_cast<std::uint32_t>(binary.size()));
    file.write(std::array{'B', 'I', 'N', '\0'});
    file.write_array(binary);
    return file.take();
}

}  // namespace libprobe::bake
