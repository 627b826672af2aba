#include "scene/emissive_parts.hpp"

#include <map>
#include <queue>

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "scene/texture.hpp"

namespace libprobe::bake {
namespace {

using EmissivePart = EmissiveParts::Part;

/// Cuts, in one mesh and in all instances together. They bound the memory of the light tree.
constexpr std::size_t most_cuts_in_mesh = 1 << 13, most_cuts_in_level = 1 << 17;

/// The brightest sRGB code in each block of 2^level texels of an image.
class PeakPyramid {
public:
    explicit PeakPyramid(const Image& image) : size_(image.width, image.height) {
        std::vector<std::uint8_t> codes(image.texels.size());
        std::ranges::transform(image.texels, codes.begin(), [](const Texel& t) {
            return std::max({t[0], t[1], t[2]});
        });
        levels_.push_back(std::move(codes));
        for (int level = 0; levels_.back().size() > 1; ++level) {
            std::vector<std::uint8_t> coarse(blocks(level + 1, 0) * blocks(level + 1, 1));
            for (std::size_t y = 0; y < blocks(level, 1); ++y) {
                for (std::size_t x = 0; x < blocks(level, 0); ++x) {
                    std::uint8_t& peak = coarse[y / 2 * blocks(level + 1, 0) + x / 2];
                    peak = std::max(peak, levels_.back()[y * blocks(level, 0) + x]);
                }
            }
            levels_.push_back(std::move(coarse));
        }
    }

    [[nodiscard]] Eigen::Array2f size() const { return size_.cast<float>(); }

    /// No less than any channel that `texture` reads within `uvs`, from 0 to 1.
    [[nodiscard]] float peak(const Texture& texture, const Eigen::AlignedBox2f& uvs) const {
        const float filter_reach = texture.nearest ? 0 : 0.5f;
        const Eigen::Array2f low = uvs.min().array() * size() - filter_reach,
                             high = uvs.max().array() * size() + filter_reach;
        std::uint8_t code = 0;
        for (const Span& rows : spans(low.y(), high.y(), size_.y(), texture.wrap_v)) {
            for (const Span& columns : spans(low.x(), high.x(), size_.x(), texture.wrap_u))
                code = std::max(code, peak_code(columns, rows));
        }
        return srgb_to_linear[code];
    }

private:
    using Span = std::array<std::uint32_t, 2>;  ///< The first texel and the last.

    [[nodiscard]] std::size_t blocks(int level, int axis) const { return ((size_[axis] - 1) >> level) + 1; }

    /// Two spans that hold all texels from `low` to `high`, which may wrap round the image's edge.
    static std::array<Span, 2> spans(float low, float high, std::uint32_t size, Wrap wrap) {
        const Span all{0, size - 1};
        const auto side = static_cast<float>(size);
        if (!(high - low < side - 1)) return {all, all};
        const std::uint32_t from = wrap_texel(low, size, wrap), to = wrap_texel(high, size, wrap);
        Span between{std::min(from, to), std::max(from, to)};
        if (wrap == Wrap::clamp || std::floor(low / side) == std::floor(high / side)) return {between, between};
        if (wrap == Wrap::repeat) return {Span{from, size - 1}, Span{0, to}};
        const bool turns_at_start = std::fmod(std::floor(high / side), 2.0f) == 0;
        between = turns_at_start ? Span{0, between[1]} : Span{between[0], size - 1};
        return {between, between};
    }

    [[nodiscard]] std::uint8_t peak_code(const Span& columns, const Span& rows) const {
        constexpr std::uint32_t most_blocks_across = 4;
        int level = 0;
        while (std::max(columns[1] - columns[0], rows[1] - rows[0]) >> level >= most_blocks_across) ++level;
        std::uint8_t code = 0;
        for (std::size_t y = rows[0] >> level; y <= rows[1] >> level; ++y) {
            for (std::size_t x = columns[0] >> level; x <= columns[1] >> level; ++x)
                code = std::max(code, levels_[level][y * blocks(level, 0) + x]);
        }
        return code;
    }

    Eigen::Array<std::uint32_t, 2, 1> size_;
    std::vector<std::vector<std::uint8_t>> levels_;
};

EmissivePart whole_triangle(std::uint32_t triangle) {
    return {triangle, {Vector2(0, 0), Vector2(1, 0), Vector2(0, 1)}};
}

/// In the order that EmissiveParts::find() expects: at each corner, and then the middle, which is upside down.
std::array<EmissivePart, 4> quarters_of(const EmissivePart& part) {
    const auto& [a, b, c] = part.corners;
    const Vector2 ab = (a + b) / 2, bc = (b + c) / 2, ca = (c + a) / 2;
    const auto quarter = [&](const std::array<Vector2, 3>& corners) {
        return EmissivePart{part.triangle, corners, part.share / 4};
    };
    return {quarter({a, ab, ca}), quarter({ab, b, bc}), quarter({ca, bc, c}), quarter({bc, ca, ab})};
}

/// Cuts the part in which most samples would be wasted, until less is wasted than is light.
class EmissionCutter {
public:
    EmissionCutter(const Scene& scene, const Mesh& mesh, const Texture& texture, const PeakPyramid& pyramid)
        : scene_(scene), mesh_(mesh), texture_(texture), pyramid_(pyramid) {}

    EmissiveParts cut(std::size_t most_cuts) && {
        for (std::uint32_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) add(whole_triangle(triangle));
        for (std::size_t cuts = 0; cuts < most_cuts && !by_waste_.empty() && waste_ > light_ / 2; ++cuts) {
            const auto [waste, node] = by_waste_.top();
            by_waste_.pop();
            waste_ -= waste, light_ -= area_of(of_nodes_[node]) * of_nodes_[node].mean;
            made_.nodes[node].first_child = static_cast<std::uint32_t>(made_.nodes.size());
            for (const EmissivePart& quarter : quarters_of(of_nodes_[node])) add(quarter);
        }
        for (std::size_t node = 0; node < of_nodes_.size(); ++node) {
            if (made_.nodes[node].first_child > 0 || of_nodes_[node].peak == 0) continue;
            made_.nodes[node].part = static_cast<std::uint32_t>(made_.parts.size());
            made_.parts.push_back(of_nodes_[node]);
        }
        return std::move(made_);
    }

private:
    /// In the mesh's own space, which is near enough to rank them.
    [[nodiscard]] double area_of(const EmissivePart& part) const {
        const auto& [a, b, c] = mesh_.triangles[part.triangle];
        const auto edge = [&, from = a](std::uint32_t to) -> Eigen::Vector3d {
            return to_eigen(mesh_.positions[to] - mesh_.positions[from]).cast<double>();
        };
        return part.share * edge(b).cross(edge(c)).norm() / 2;
    }

    void add(EmissivePart part) {
        constexpr std::uint32_t points = 16;
        constexpr float finest_part = 0.25f;  // Texels.
        const auto at = [&](const Vector2& weights) {
            return MeshPoint{mesh_, part.triangle, weights.x(), weights.y()};
        };
        Eigen::AlignedBox2f uvs;
        for (const Vector2& corner : part.corners) uvs.extend(at(corner).uv(texture_));
        part.peak = mean(to_eigen(scene_.materials[mesh_.material].emission)) * pyramid_.peak(texture_, uvs);
        float brightest = 0;  // Of the channels, as the peak is, or a pure colour would seem uneven.
        for (std::uint32_t i = 0; i < points && part.peak > 0; ++i) {
            const MeshPoint point = at(part.point(sample_triangle(Sampler(of_nodes_.size(), i).next_2d())));
            const Color texel = filter_texture(scene_, texture_, point.uv(texture_), true).head<3>();
            const Color factor = to_eigen(scene_.materials[mesh_.material].emission);
            part.mean += mean(factor * texel) / points;
            brightest += mean(factor) * texel.maxCoeff() / points;
        }
        const double area = area_of(part), waste = area * (part.peak - brightest);
        light_ += area * part.mean;
        if (waste > 0 && (uvs.sizes().array() * pyramid_.size()).maxCoeff() > finest_part) {
            waste_ += waste;
            by_waste_.emplace(waste, of_nodes_.size());
        }
        of_nodes_.push_back(part);
        made_.nodes.emplace_back();
    }

    const Scene& scene_;
    const Mesh& mesh_;
    const Texture& texture_;
    const PeakPyramid& pyramid_;
    EmissiveParts made_;
    std::vector<EmissivePart> of_nodes_;
    std::priority_queue<std::pair<double, std::size_t>> by_waste_;
    double waste_ = 0, light_ = 0;
};

EmissiveParts even_emitter(const Mesh& mesh, float radiance) {
    EmissiveParts made;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        EmissivePart& part = made.parts.emplace_back(whole_triangle(triangle));
        part.mean = part.peak = radiance;
        made.nodes.push_back({0, triangle});
    }
    return made;
}

}  // namespace

std::optional<std::uint32_t> EmissiveParts::find(std::uint32_t triangle, Vector2 weights) const {
    const Node* node = &nodes[triangle];
    while (node->first_child > 0) {
        const int quarter = weights.sum() < 0.5f ? 0 : weights.x() >= 0.5f ? 1 : weights.y() >= 0.5f ? 2 : 3;
        weights *= 2;
        if (quarter == 1 || quarter == 2) weights[quarter - 1] -= 1;
        if (quarter == 3) weights = Vector2::Ones() - weights;
        node = &nodes[node->first_child + quarter];
    }
    return node->part;
}

std::vector<EmissiveParts> find_emissive_parts(const Scene& scene) {
    std::size_t painted = 1;
    for (const Instance& instance : scene.instances)
        painted += scene.materials[scene.meshes[instance.mesh].material].emission_texture ? 1 : 0;
    const std::size_t most_cuts = std::min(most_cuts_in_mesh, most_cuts_in_level / painted);

    std::vector<EmissiveParts> all(scene.meshes.size());
    std::map<std::uint32_t, PeakPyramid> pyramids;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        const Material& material = scene.materials[mesh.material];
        if (material.emission == Rgb{}) continue;
        if (const auto& texture = material.emission_texture) {
            const PeakPyramid& pyramid =
                pyramids.try_emplace(texture->image, scene.images[texture->image]).first->second;
            all[i] = EmissionCutter(scene, mesh, *texture, pyramid).cut(most_cuts);
        } else {
            all[i] = even_emitter(mesh, mean(to_eigen(material.emission)));
        }
    }
    return all;
}

}  // namespace libprobe::bake
