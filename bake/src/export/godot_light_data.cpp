#include "export/godot_light_data.hpp"

#include <fmt/core.h>

#include "export/godot_text.hpp"
#include "export/page_texels.hpp"
#include "io/fail.hpp"

namespace libprobe::bake::godot {
namespace {

std::array<std::uint32_t, 2> layer_size(const Lightmaps& lightmaps) {
    std::array<std::uint32_t, 2> size{};
    for (const LightmapPage& page : lightmaps.pages)
        size = {std::max(size[0], page.width), std::max(size[1], page.height)};
    return size;
}

bool is_directional(const Lightmaps& lightmaps) {
    return std::ranges::none_of(lightmaps.pages, [](const LightmapPage& page) { return page.slopes.empty(); });
}

/// Godot's shader gives light = L0 (1 + 8 sum((texel - 0.5) n)), over layers for the normal's y, z and x.
std::vector<std::vector<Rgb>> layers_of(const BakedScene& baked, std::uint32_t page, float light_scale) {
    std::vector<std::vector<Rgb>> layers{page_radiance(baked.lightmaps.pages[page])};
    for (Rgb& texel : layers[0]) texel = texel * light_scale;
    if (!is_directional(baked.lightmaps)) return layers;
    const std::vector<std::array<Rgb, 3>> slopes = tangent_slopes(baked, page);
    for (const int axis : {1, 2, 0}) {
        std::vector<Rgb>& layer = layers.emplace_back();
        for (const auto& slope : slopes) layer.push_back(Rgb{0.5f, 0.5f, 0.5f} + slope[axis] * 0.125f);
    }
    return layers;
}

/// Items with commas between them.
class List {
public:
    template <class... Values>
    void add(fmt::format_string<Values...> format, Values&&... values) {
        if (!text.empty()) text += ", ";
        text += fmt::vformat(format, fmt::make_format_args(values...));
    }

    std::string text;
};

/// Godot's tree of planes, and the tetrahedra that it leads to. A child is the index of a later node, or
/// -(tetrahedron + 1).
class PlaneTree {
public:
    explicit PlaneTree(const ProbeCells& probes) {
        std::vector<int> first_nodes{0};
        for (const ProbeCell& cell : probes.cells)
            first_nodes.push_back(first_nodes.back() + (cell.lower != 0 ? 1 : 5));
        for (std::size_t i = 0; i < probes.cells.size(); ++i) {
            const ProbeCell& cell = probes.cells[i];
            if (cell.lower == 0) {
                add_leaf(cell, first_nodes[i]);
                continue;
            }
            Vec3 normal;
            normal[cell.axis] = 1;
            add_node(normal, probes.cells[cell.lower].box.max, first_nodes[cell.lower + 1], first_nodes[cell.lower]);
        }
    }

    List nodes, tetrahedra;

private:
    void add_node(const Vec3& normal, const Vec3& on_plane, int over, int under) {
        const auto bits =
            std::bit_cast<std::array<std::int32_t, 4>>(std::array{normal.x, normal.y, normal.z, dot(normal, on_plane)});
        nodes.add("{}, {}, {}, {}, {}, {}", bits[0], bits[1], bits[2], bits[3], over, under);
    }

    /// Five nodes sort the point's three coordinates within the cell.
    void add_leaf(const ProbeCell& cell, int first) {
        const auto compare = [&](int a, int b, int if_greater, int otherwise) {
            Vec3 normal;
            normal[a] = cell.box.max[b] - cell.box.min[b], normal[b] = cell.box.min[a] - cell.box.max[a];
            add_node(normal * (1 / length(normal)), cell.box.min, if_greater, otherwise);
        };
        const auto in_order = [&](int most, int middle) {
            const auto& c = cell.corners;
            tetrahedra.add("{}, {}, {}, {}", c[0], c[1 << most], c[1 << most | 1 << middle], c[7]);
            return -++count_;
        };
        constexpr int x = 0, y = 1, z = 2;
        const std::array leaves{in_order(x, y), in_order(x, z), in_order(z, x),
                                in_order(y, x), in_order(y, z), in_order(z, y)};
        compare(x, y, first + 1, first + 3);
        compare(y, z, leaves[0], first + 2);
        compare(x, z, leaves[1], leaves[2]);
        compare(x, z, leaves[3], first + 4);
        compare(y, z, leaves[4], leaves[5]);
    }

    int count_ = 0;
};

/// A probe is nine colours: our coefficients over pi. Those of band 2 are 0 in a bake without it.
std::string probe_data(const ProbeCells& probes, float light_scale) {
    List points, colors;
    for (std::size_t i = 0; i < probes.points.size(); ++i) {
        points.add("{}, {}, {}", probes.points[i].x, probes.points[i].y, probes.points[i].z);
        const RadianceSh9 light = to_sh9(probes.light[i]);
        for (std::size_t k = 0; k < 9; ++k) {
            // Adding 0 turns -0 into 0.
            const Rgb c = (k < 4 ? light.linear.c[k] : light.band2[k - 4]) * (light_scale / pi) + Rgb{};
            colors.add("{:.4g}, {:.4g}, {:.4g}, 1", c.r, c.g, c.b);
        }
    }
    const PlaneTree tree(probes);
    const Vec3 low = probes.cells[0].box.min, size = probes.cells[0].box.max - low;
    return fmt::format(R"({{
"baked_exposure": 1.0,
"bounds": AABB({}, {}, {}, {}, {}, {}),
"bsp": PackedInt32Array({}),
"interior": false,
"points": PackedVector3Array({}),
"sh": PackedColorArray({}),
"tetrahedra": PackedInt32Array({})
}})",
                       low.x, low.y, low.z, size.x, size.y, size.z, tree.nodes.text, points.text, colors.text,
                       tree.tetrahedra.text);
}

}  // namespace

std::string lightmap_textures(const BakedScene& baked, float light_scale) {
    const auto [width, height] = layer_size(baked.lightmaps);
    const std::size_t count = baked.lightmaps.pages.size() * (is_directional(baked.lightmaps) ? 4 : 1);
    // Godot holds a text resource's strings at 4 bytes a character, so more would take gigabytes to open.
    if (constexpr std::size_t most_texels = 1 << 27; count * width * height > most_texels) {
        fail(
            "Godot's lightmaps would be {} layers of {} x {}, over the limit of {} texels. Bake with a wider "
            "texel_size, or not directional.",
            count, width, height, most_texels);
    }
    std::string text = "[gd_resource type=\"Texture2DArray\" format=4]\n\n";
    List images;
    for (std::uint32_t page = 0, number = 0; page < baked.lightmaps.pages.size(); ++page) {
        const std::size_t row_length = baked.lightmaps.pages[page].width, rows = baked.lightmaps.pages[page].height;
        for (const std::vector<Rgb>& layer : layers_of(baked, page, light_scale)) {
            // The edge goes on, as a sampler's clamp would have it.
            std::vector<Rgb> padded(std::size_t{width} * height);
            for (std::size_t i = 0; i < padded.size(); ++i)
                padded[i] = layer[std::min(i / width, rows - 1) * row_length + std::min(i % width, row_length - 1)];
            text += image(fmt::format("layer_{}", number), width, height, padded);
            images.add("SubResource(\"layer_{}\")", number++);
        }
    }
    return std::move(text) + fmt::format("[resource]\n_images = Array[Image]([{}])\n", images.text);
}

std::string light_data(const Lightmaps& lightmaps, std::span<const MeshNode> nodes, const ProbeCells& probes,
                       float light_scale, std::string_view textures, std::string_view level) {
    const auto [width, height] = layer_size(lightmaps);
    List users;
    for (const MeshNode& node : nodes) {
        if (!node.lightmap || node.is_under_skeleton) continue;
        const LightmapInstance& draw = *node.lightmap;
        const float u = static_cast<float>(lightmaps.pages.at(draw.page).width) / static_cast<float>(width);
        const float v = static_cast<float>(lightmaps.pages.at(draw.page).height) / static_cast<float>(height);
        users.add("NodePath({}), Rect2({}, {}, {}, {}), {}, -1", string(fmt::format("{}/{}", level, node.path)),
                  draw.offset[0] * u, draw.offset[1] * v, draw.scale[0] * u, draw.scale[1] * v, draw.page);
    }
    return fmt::format(R"([gd_resource type="LightmapGIData" format=4]

[ext_resource type="Texture2DArray" path={0} id="pages"]

[resource]
lightmap_textures = Array[TextureLayered]([ExtResource("pages")])
uses_spherical_harmonics = {1}
_uses_packed_directional = {1}
user_data = [{2}]
probe_data = {3}
)",
                       string(textures), is_directional(lightmaps), users.text, probe_data(probes, light_scale));
}

}  // namespace libprobe::bake::godot
