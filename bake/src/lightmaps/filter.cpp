#include "lightmaps/filter.hpp"

#include "lightmaps/plane_fit.hpp"

namespace libprobe::bake {
namespace {

// The kernel is an ellipsoid in place, normal and openness. The last keeps contact shadows: beside a wall, only texels
// that are as near to it count.
// Radii are in texels. A plane cannot follow a peak of light, and at 5.5 it left the open parts of Sponza 3% too dark.
constexpr float narrow_radius = 2.3f, wide_radius = 3;
/// Where the light is steep, the narrow kernel is only this wide up the slope, and as long as the wide one across it.
constexpr float steered_radius = 1.5f;
/// A streak of light from a slit is a few texels wide, and only a single row of them keeps its crest and its feet.
constexpr float row_radius = 1;
/// The error to expect of the wide fit, over the square of the light's relative change across its radius. It is 1 / 12
/// for an exponential, and more at the foot of a shadow's edge.
constexpr float bend_per_squared_slope = 0.2f;
constexpr float thickness = 0.3f;  ///< Of the radius, along the normal.
constexpr float normal_radius = 0.4f, openness_radius = 0.45f;
/// As for PlaneFit::fit(). A narrow kernel's texels spread over a third as much.
constexpr float wide_slope_prior = 0.01f, narrow_slope_prior = 0.003f;
/// The square of how many standard deviations the narrow fit must differ from the wide one before it is believed.
constexpr float notable_difference = 3;
/// The same for a row against the narrow fit. It is more, since the noise has had a part in choosing the row.
constexpr float notable_row = 4;

/// Several times what one surface has within the radii of a group. Stacked copies of a mesh
/// have any number, and the time would grow as its square.
constexpr std::size_t most_candidates = 1024;

/// Leaves `most` of them, from all over the list.
void keep_evenly(std::vector<std::uint32_t>& items, std::size_t most) {
    if (items.size() <= most) return;
    for (std::size_t i = 0; i < most; ++i) items[i] = items[i * items.size() / most];
    items.resize(most);
}

float radius_of(const Texel& texel) {
    return wide_radius * texel.size;
}

/// The filter at the texels of one group after another.
class Pool {
public:
    Pool(const Space& space, const Texels& texels, const TexelFilter::Input& input)
        : space_(space), texels_(texels.all), input_(input) {}

    /// Those that any texel of the group may take.
    void set_candidates(std::span<const std::uint32_t> indices) {
        candidates_.clear();
        positions_.resize(static_cast<Eigen::Index>(indices.size()), 3);
        for (const std::uint32_t index : indices) {
            positions_.row(static_cast<Eigen::Index>(candidates_.size())) = to_eigen(texels_[index].position);
            candidates_.push_back(candidate(index));
        }
    }

    void filter(std::uint32_t index, FilteredTexel& result) {
        own_ = candidate(index);
        result.support.blocked = choose_neighbours();
        for (const Part part : {from_rays, from_lights}) filter_part(part, result);
    }

private:
    using Lanes = TexelNeighbours::Lanes;

    struct Candidate {
        std::uint32_t index, is_hidden;
        Vector3 normal;
        float openness;
        ByPart<TexelEstimate> mixed;  ///< From all sources.
        ByPart<float> per_sample;     ///< 1 over their counts.
    };

    [[nodiscard]] Candidate candidate(std::uint32_t index) const {
        const Texel& texel = texels_[index];
        Candidate made{index, texel.is_hidden, to_eigen(texel.normal), texel.openness, {}, {}};
        for (const Part part : {from_rays, from_lights}) {
            made.per_sample[part] = 1 / static_cast<float>(std::max(1U, input_.rounds[index][part].samples));
            for (std::uint32_t source = 0; const float weight : input_.weights) {
                const auto& [lux, variance] = input_.lights.estimates(index, source++)[part];
                made.mixed[part] = {made.mixed[part].lux + lux * weight,
                                    made.mixed[part].variance + variance * weight * weight};
            }
        }
        return made;
    }

    [[nodiscard]] bool is_blocked(const Texel& texel, const Texel& other) const {
        const Vector3 from = to_eigen(texel.perch), way = to_eigen(other.perch) - from;
        // The feelers of either may have missed a wall that they saw edge on.
        return way.norm() > std::min(texel.clearance, other.clearance) &&
               space_.geometry.occluded({from, way.normalized(), way.norm()}, Surfaces::all_but_glass);
    }

    /// Returns FilteredTexel::Support::blocked.
    std::uint64_t choose_neighbours() {
        const Texel& texel = texels_[own_.index];
        const float radius = radius_of(texel);
        const Vector3 position = to_eigen(texel.position);
        const Frame frame(own_.normal);
        distances_ = (positions_.col(0) - position.x()).square() + (positions_.col(1) - position.y()).square() +
                     (positions_.col(2) - position.z()).square();
        within_radius_.resize(candidates_.size());
        std::size_t count = 0;
        for (std::uint32_t i = 0; i < candidates_.size(); ++i)
            within_radius_[count] = i, count += distances_[i] < radius * radius ? 1 : 0;
        within_radius_.resize(count);
        keep_evenly(within_radius_, TexelNeighbours::most - 1);

        neighbours_.clear();
        const auto add = [&](const Candidate* other, const Vector2& place, float likeness) {
            const std::size_t i = neighbours_.size();
            if (i % 4 == 0) around_.x[i / 4] = around_.y[i / 4] = around_.likeness[i / 4] = Lanes::Zero();
            TexelNeighbours::at(around_.x, i) = place.x(), TexelNeighbours::at(around_.y, i) = place.y();
            TexelNeighbours::at(around_.likeness, i) = likeness;
            neighbours_.push_back(other);
        };
        add(&own_, Vector2::Zero(), 1);
        const bool is_known = !input_.earlier.empty();
        std::uint64_t blocked = is_known ? input_.earlier[own_.index].blocked : 0, bit = 1;
        for (const std::uint32_t i : within_radius_) {
            const Candidate& other = candidates_[i];
            const Vector3 offset = frame.to_local(positions_.row(i).matrix().transpose() - position) / radius;
            const float change = (other.openness - own_.openness) / openness_radius;
            const float likeness = 1 - (other.normal - own_.normal).squaredNorm() / (normal_radius * normal_radius) -
                                   change * change - offset.z() * offset.z() / (thickness * thickness);
            if (likeness <= offset.head<2>().squaredNorm() || other.is_hidden != own_.is_hidden ||
                other.index == own_.index)
                continue;
            if (is_known && bit != 0 ? (blocked & bit) != 0 : is_blocked(texel, texels_[other.index])) {
                blocked |= bit;
            } else {
                add(&other, offset.head<2>(), likeness);
            }
            bit <<= 1;
        }
        around_.chunks = (neighbours_.size() + 3) / 4;
        return blocked;
    }

    /// Returns false if the part has no light to filter.
    bool load_light(Part part) {
        around_.own = to_eigen(own_.mixed[part].lux);
        for (TexelNeighbours::Values* values :
             {&around_.light[0], &around_.light[1], &around_.light[2], &around_.variance})
            (*values)[around_.chunks - 1].setZero();
        float any = 0;
        for (std::size_t i = 0; i < neighbours_.size(); ++i) {
            const auto& [lux, variance] = neighbours_[i]->mixed[part];
            for (int c = 0; c < 3; ++c) TexelNeighbours::at(around_.light[c], i) = to_eigen(lux)[c] - around_.own[c];
            TexelNeighbours::at(around_.variance, i) = variance;
            any += lux.r + lux.g + lux.b;
        }
        return any > 0 || part == from_rays;
    }

    void filter_part(Part part, FilteredTexel& result) {
        for (std::uint32_t source = 0; source < input_.weights.size(); ++source)
            result.estimates[source][part] = {}, result.slopes[source][part] = {};
        result.support.samples[part] = result.support.pooled_samples[part] = 0;
        if (input_.rounds[own_.index][part].samples == 0 || !load_light(part)) return;

        wide_.fit(around_, Vector2::UnitX(), {1, 1}, wide_slope_prior);
        const float bend = bend_per_squared_slope * wide_.slope.squaredNorm();
        fit_narrow(bend);
        keep_streak();
        const auto [squared, noise] = difference(around_, narrow_, wide_);
        const float expected = (bend * narrow_.mean).matrix().squaredNorm(), notable = notable_difference * noise;
        const float narrowness =
            std::max({expected > 0 ? expected / (expected + noise) : 0, squared > notable ? 1 - notable / squared : 0,
                      wide_.detail, narrow_.detail});
        for (std::size_t k = 0; k < around_.chunks; ++k)
            shares_[k] = (1 - narrowness) * wide_.shares[k] + (narrowness - narrow_.detail) * narrow_.shares[k];
        shares_[0][0] += narrow_.detail;

        float sample_noise = 0;
        for (std::size_t i = 0; i < neighbours_.size(); ++i)
            sample_noise +=
                TexelNeighbours::at(shares_, i) * TexelNeighbours::at(shares_, i) * neighbours_[i]->per_sample[part];
        result.support.samples[part] =
            around_.sum([&](std::size_t k) -> Lanes { return shares_[k].square(); }) / sample_noise;
        result.support.pooled_samples[part] = 1 / sample_noise;
        for (std::uint32_t source = 0; source < input_.weights.size(); ++source) apply(source, part, result);
    }

    void fit_narrow(float bend) {
        constexpr float notable_bend = 0.02f;
        const float strength = bend / (bend + notable_bend);
        const Eigen::Array2f radii(std::lerp(narrow_radius, steered_radius, strength),
                                   std::lerp(narrow_radius, wide_radius, strength));
        narrow_.fit(around_, strength > 0 ? Vector2(wide_.slope.normalized()) : Vector2::UnitX(), radii / wide_radius,
                    narrow_slope_prior);
    }

    /// Moves the narrow fit toward that of one row, along which the light changes least, as far as they truly differ.
    void keep_streak() {
        // The variance of the light over the disc, by direction: from its slope, and from its curvature.
        const Eigen::Matrix2f change =
            wide_.slope * wide_.slope.transpose() / 6 + 30 * wide_.curvature * wide_.curvature;
        // Its first eigenvector, from whichever row loses less to rounding.
        const float half = (change(0, 0) - change(1, 1)) / 2,
                    root = std::sqrt(half * half + change(0, 1) * change(0, 1));
        const Vector2 steepest = half > 0 ? Vector2(root + half, change(0, 1)) : Vector2(change(0, 1), root - half);
        row_.fit(around_, std::isnormal(steepest.squaredNorm()) ? Vector2(steepest.normalized()) : Vector2::UnitX(),
                 {row_radius / wide_radius, 1}, narrow_slope_prior);
        const auto [squared, noise] = difference(around_, row_, narrow_);
        if (!(squared > notable_row * noise)) return;
        const float kept = 1 - notable_row * noise / squared;
        for (std::size_t k = 0; k < around_.chunks; ++k)
            narrow_.shares[k] += kept * (row_.shares[k] - narrow_.shares[k]);
        narrow_.detail = std::lerp(narrow_.detail, row_.detail, kept);
    }

    void apply(std::uint32_t source, Part part, FilteredTexel& result) const {
        Color lux = Color::Zero(), plain = lux;
        float variance = 0, weights = 0;
        for (std::size_t i = 0; i < neighbours_.size(); ++i) {
            const std::uint32_t index = neighbours_[i]->index;
            const TexelEstimate& estimate = input_.lights.estimates(index, source)[part];
            const float share = TexelNeighbours::at(shares_, i), weight = TexelNeighbours::at(narrow_.weights, i);
            lux += share * to_eigen(estimate.lux), variance += share * share * estimate.variance;
            plain += weight * to_eigen(estimate.lux), weights += weight;
            for (int axis = 0; axis < 3 && !input_.lights.slopes.empty(); ++axis) {
                Rgb& slope = result.slopes[source][part][axis];
                slope = slope + input_.lights.slopes(index, source)[part][axis] * share;
            }
        }
        // A plane through a steep edge may dip below 0.
        const Color own = to_eigen(input_.lights.estimates(own_.index, source)[part].lux);
        result.estimates[source][part] = {
            to_rgb(lux.allFinite() ? Color(lux.max((plain / weights).min(own) / 2)) : own), variance};
    }

    const Space& space_;
    const std::vector<Texel>& texels_;
    const TexelFilter::Input& input_;
    std::vector<Candidate> candidates_;
    Eigen::ArrayX3f positions_;  ///< Theirs.

    // Of the texel under way.
    Candidate own_;
    Eigen::ArrayXf distances_;
    std::vector<std::uint32_t> within_radius_;
    std::vector<const Candidate*> neighbours_;
    TexelNeighbours around_;
    PlaneFit narrow_, wide_, row_;
    TexelNeighbours::Values shares_;
};

}  // namespace

TexelFilter::TexelFilter(const Space& space, const Texels& texels) : space_(space), texels_(texels) {
    std::vector<Node> groups;
    for (const auto& [first, end] : texels.patches) {
        for (std::uint32_t i = first; i < end; ++i) {
            if ((i - first) % Texels::group_size == 0) groups.push_back({.texels{i, i}});
            groups.back().box.extend(to_eigen(texels.all[i].position));
            groups.back().normals.extend(to_eigen(texels.all[i].normal));
            ++groups.back().texels.end;
        }
    }
    if (!groups.empty()) add_node(groups);
}

void TexelFilter::add_node(std::span<Node> groups) {
    const std::size_t node = nodes_.size();
    nodes_.push_back(groups.size() == 1 ? groups[0] : Node{});
    if (groups.size() > 1) {
        for (const Node& group : groups) nodes_[node].box.extend(group.box), nodes_[node].normals.extend(group.normals);
        int axis = 0;
        nodes_[node].box.sizes().maxCoeff(&axis);
        const std::size_t half = groups.size() / 2;
        std::ranges::nth_element(groups, groups.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [axis](const Node& group) { return group.box.min()[axis] + group.box.max()[axis]; });
        add_node(groups.first(half));
        add_node(groups.subspan(half));
    }
    nodes_[node].after = static_cast<std::uint32_t>(nodes_.size());
}

std::vector<std::uint32_t> TexelFilter::texels_within(const Bounds& box, const Bounds& normals) const {
    std::vector<std::uint32_t> found;
    for (std::size_t index = 0; index < nodes_.size();) {
        const Node& node = nodes_[index];
        const bool is_near = box.intersects(node.box) && normals.intersects(node.normals);
        index = is_near ? index + 1 : node.after;
        for (std::uint32_t i = node.texels.first; is_near && i < node.texels.end; ++i) {
            const Texel& texel = texels_.all[i];
            if (box.contains(to_eigen(texel.position)) && normals.contains(to_eigen(texel.normal))) found.push_back(i);
        }
    }
    return found;
}

void TexelFilter::filter(const Input& input, std::size_t patch, const std::function<bool(std::uint32_t)>& is_wanted,
                         const std::function<void(const FilteredTexel&)>& deliver) const {
    Pool pool(space_, texels_, input);
    FilteredTexel result;
    const auto [patch_first, patch_end] = texels_.patches[patch];
    for (std::uint32_t first = patch_first; first < patch_end; first += Texels::group_size) {
        std::vector<std::uint32_t> wanted;
        Bounds reach, normals;  // Of the whole group, so that a texel has the same neighbours in every round.
        for (std::uint32_t i = first; i < std::min<std::uint32_t>(patch_end, first + Texels::group_size); ++i) {
            if (is_wanted(i)) wanted.push_back(i);
            const Vector3 position = to_eigen(texels_.all[i].position),
                          radius = Vector3::Constant(radius_of(texels_.all[i]));
            reach.extend(Bounds(position - radius, position + radius));
            normals.extend(to_eigen(texels_.all[i].normal));
        }
        if (wanted.empty()) continue;
        std::vector<std::uint32_t> candidates =
            texels_within(reach, {normals.min().array() - normal_radius, normals.max().array() + normal_radius});
        keep_evenly(candidates, most_candidates);
        pool.set_candidates(candidates);
        for (const std::uint32_t i : wanted) {
            pool.filter(i, result);
            deliver(result);
        }
    }
}

}  // namespace libprobe::bake
