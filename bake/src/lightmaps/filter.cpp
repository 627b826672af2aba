#include "lightmaps/filter.hpp"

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
/// Holds the slope of the plane toward 0 where the texels lie in a row, or are few.
constexpr float slope_prior = 0.01f;
/// The square of how many standard deviations the narrow fit must differ from the wide one before it is believed.
constexpr float notable_difference = 3;
/// The same for a row against the narrow fit. It is more, since the noise has had a part in choosing the row.
constexpr float notable_row = 4;

/// Several times what one surface has within a texel's radius, and within those of a group. Stacked copies of a mesh
/// have any number, and the time would grow as its square.
constexpr std::size_t most_neighbours = 128, most_candidates = 1024;

/// Leaves `most` of them, from all over the list.
void keep_evenly(std::vector<std::uint32_t>& items, std::size_t most) {
    if (items.size() <= most) return;
    for (std::size_t i = 0; i < most; ++i) items[i] = items[i * items.size() / most];
    items.resize(most);
}

enum Kernel { narrow_kernel, wide_kernel, row_kernel };

struct Neighbour {
    std::uint32_t index;
    Vector3 features;                ///< 1, and its place in the texel's plane, in radii.
    float likeness;                  ///< What its normal and its openness leave of the kernel.
    std::array<float, 3> closeness;  ///< In each Kernel.
};

float radius_of(const Texel& texel) {
    return wide_radius * texel.size;
}

/// A weighted least-squares plane through one part of the neighbours' light.
struct PlaneFit {
    std::vector<float> shares;        ///< Of each neighbour in the plane's value at the texel.
    float detail = 0;                 ///< The part of what the plane misses that is more than noise.
    Vector2 slope = Vector2::Zero();  ///< Over the mean light, for each radius.
    /// Of the wide fit: the second moments of what it misses, over the mean light. In a disc, a 60th of the Hessian.
    Eigen::Matrix2f curvature = Eigen::Matrix2f::Zero();

    void fit(std::span<const Neighbour> neighbours, std::span<const ByPart<TexelEstimate>> estimates, int part,
             Kernel kernel) {
        const Color own = to_eigen(estimates[neighbours[0].index][part].lux);
        Eigen::Matrix3f normal_matrix = Eigen::Matrix3f::Zero(), moments = Eigen::Matrix3f::Zero();
        float squared_weights = 0;
        shares.resize(neighbours.size());
        for (std::size_t j = 0; j < neighbours.size(); ++j) {
            const TexelEstimate& estimate = estimates[neighbours[j].index][part];
            // Not by its variance, which would favour the texels that have missed light, and not by its samples, of
            // which dim ones get more.
            const float weight = shares[j] = estimate.samples > 0 ? neighbours[j].closeness[kernel] : 0;
            if (weight == 0) continue;
            const Vector3 weighted = weight * neighbours[j].features;
            normal_matrix.noalias() += weighted * neighbours[j].features.transpose();
            moments.noalias() += (to_eigen(estimate.lux) - own).matrix() * weighted.transpose();
            squared_weights += weight * weight;
        }
        const float total = normal_matrix(0, 0), count = total * total / squared_weights;
        normal_matrix.diagonal().tail<2>().array() += slope_prior * total * (kernel == wide_kernel ? 1 : 0.3f);
        const Eigen::Matrix3f inverse = (normal_matrix / total).inverse() / total, plane = moments * inverse;
        const float level = own.sum() + moments.col(0).sum() / total;
        slope = level > 0 ? Vector2(plane.rightCols<2>().colwise().sum() / level) : Vector2::Zero();
        float missed = 0, noise = 0, tilt_noise = 0;
        curvature.setZero();
        const auto tilt_share = [&](std::size_t j) {
            return shares[j] * (inverse.col(0).dot(neighbours[j].features) - 1 / total);
        };
        for (std::size_t j = 0; j < neighbours.size(); ++j) {
            if (shares[j] == 0) continue;
            const TexelEstimate& estimate = estimates[neighbours[j].index][part];
            const Vector3 rest = (to_eigen(estimate.lux) - own).matrix() - plane * neighbours[j].features;
            const Vector2 place = neighbours[j].features.tail<2>();
            missed += shares[j] * rest.squaredNorm();
            if (kernel == wide_kernel && level > 0)
                curvature.noalias() += shares[j] * rest.sum() / (level * total) * place * place.transpose();
            noise += shares[j] * estimate.variance;
            tilt_noise += tilt_share(j) * tilt_share(j) * estimate.variance;
        }
        // At the rim of its texels, a plane is far noisier than their mean, and one stray bright ray tips it below 0.
        // So the difference counts only as far as it is more than noise.
        const float tilt = (plane.col(0) - moments.col(0) / total).squaredNorm();
        const float kept = tilt > 1.5f * tilt_noise ? 1 - 1.5f * tilt_noise / tilt : 0;
        for (std::size_t j = 0; j < neighbours.size(); ++j) shares[j] = shares[j] / total + kept * tilt_share(j);
        noise *= 1 + 3 / std::sqrt(count);  // What chance alone could make of it.
        detail = missed > noise ? 1 - noise / missed : 0;
    }
};

/// The filter at one texel after another. The first neighbour is the texel itself.
class Pool {
public:
    Pool(const Space& space, const Texels& texels, const TexelFilter::Input& input)
        : space_(space), texels_(texels.all), input_(input) {}

    void gather(std::uint32_t index, std::span<const std::uint32_t> candidates, std::span<const Vector3> positions) {
        const Texel& texel = texels_[index];
        const float radius = radius_of(texel);
        const Vector3 position = to_eigen(texel.position);
        const Frame frame(to_eigen(texel.normal));
        neighbours_.assign(1, {index, Vector3::UnitX(), 1, {1, 1, 1}});
        within_radius_.clear();
        for (std::uint32_t i = 0; i < candidates.size(); ++i) {
            if ((positions[i] - position).squaredNorm() < radius * radius && candidates[i] != index)
                within_radius_.push_back(i);
        }
        keep_evenly(within_radius_, most_neighbours);
        for (const std::uint32_t i : within_radius_) {
            const Texel& other = texels_[candidates[i]];
            const Vector3 offset = frame.to_local(positions[i] - position) / radius;
            const float apart = offset.head<2>().squaredNorm() + offset.z() * offset.z() / (thickness * thickness);
            const float change = (other.openness - texel.openness) / openness_radius;
            const float unlike =
                (to_eigen(other.normal) - frame.z).squaredNorm() / (normal_radius * normal_radius) + change * change;
            if (apart + unlike >= 1 || other.is_hidden != texel.is_hidden) continue;
            const Vector3 from = to_eigen(texel.perch), to = to_eigen(other.perch);
            // The feelers of either may have missed a wall that they saw edge on.
            if ((to - from).norm() > std::min(texel.clearance, other.clearance) &&
                space_.geometry.occluded({from, (to - from).normalized(), (to - from).norm()}, Surfaces::all_but_glass))
                continue;
            neighbours_.push_back({candidates[i],
                                   {1, offset.x(), offset.y()},
                                   1 - unlike - (apart - offset.head<2>().squaredNorm()),
                                   {0, 1 - unlike - apart, 0}});
        }
    }

    void add_part(int part, FilteredTexel& result, Slopes& slopes) {
        const auto estimate = [&](std::size_t j) -> const TexelEstimate& {
            return input_.estimates[neighbours_[j].index][part];
        };
        if (estimate(0).samples == 0) return;
        wide_.fit(neighbours_, input_.estimates, part, wide_kernel);
        const float bend = bend_per_squared_slope * wide_.slope.squaredNorm();
        steer(bend);
        narrow_.fit(neighbours_, input_.estimates, part, narrow_kernel);
        keep_streak(part);
        Color plain = Color::Zero();
        float closeness = 0;
        for (std::size_t j = 0; j < neighbours_.size(); ++j) {
            plain += neighbours_[j].closeness[narrow_kernel] * to_eigen(estimate(j).lux);
            closeness += neighbours_[j].closeness[narrow_kernel];
        }
        const auto [squared, noise] = difference(narrow_, wide_, part);
        const float expected = (bend * plain / closeness).matrix().squaredNorm(), doubt = notable_difference * noise;
        const float narrowness = std::max({expected > 0 ? expected / (expected + noise) : 0,
                                           squared > doubt ? 1 - doubt / squared : 0, wide_.detail, narrow_.detail});

        Color lux = Color::Zero();
        float sample_noise = 0;
        for (std::size_t j = 0; j < neighbours_.size(); ++j) {
            const float share = (1 - narrowness) * wide_.shares[j] + (narrowness - narrow_.detail) * narrow_.shares[j] +
                                (j == 0 ? narrow_.detail : 0);
            const auto samples = static_cast<float>(estimate(j).samples);
            lux += share * to_eigen(estimate(j).lux);
            result.variance[part] += share * share * estimate(j).variance;
            result.samples[part] += share * share;
            sample_noise += share * share / samples;
            for (int axis = 0; axis < 3 && !input_.slopes.empty(); ++axis)
                slopes[axis] = slopes[axis] + input_.slopes[neighbours_[j].index][part][axis] * share;
        }
        result.samples[part] /= sample_noise;
        result.pooled_samples[part] = 1 / sample_noise;
        // A plane through a steep edge may dip below 0.
        const Color least = (plain / closeness).min(to_eigen(estimate(0).lux)) / 2;
        result.lux = result.lux + to_rgb(lux.allFinite() ? Color(lux.max(least).max(0)) : to_eigen(estimate(0).lux));
    }

private:
    void steer(float bend) {
        constexpr float notable_bend = 0.02f;
        const float strength = bend / (bend + notable_bend);
        const Vector2 uphill = strength > 0 ? Vector2(wide_.slope.normalized()) : Vector2::UnitX();
        shape(narrow_kernel, uphill,
              {std::lerp(narrow_radius, steered_radius, strength), std::lerp(narrow_radius, wide_radius, strength)});
    }

    /// Moves the narrow fit toward that of one row, along which the light changes least, as far as they truly differ.
    void keep_streak(int part) {
        // The variance of the light over the disc, by direction: from its slope, and from its curvature.
        const Eigen::Matrix2f change =
            wide_.slope * wide_.slope.transpose() / 6 + 30 * wide_.curvature * wide_.curvature;
        const float angle = std::atan2(2 * change(0, 1), change(0, 0) - change(1, 1)) / 2;
        shape(row_kernel, {std::cos(angle), std::sin(angle)}, {row_radius, wide_radius});
        row_.fit(neighbours_, input_.estimates, part, row_kernel);
        const auto [squared, noise] = difference(row_, narrow_, part);
        if (!(squared > notable_row * noise)) return;
        const float kept = 1 - notable_row * noise / squared;
        for (std::size_t j = 0; j < neighbours_.size(); ++j)
            narrow_.shares[j] = std::lerp(narrow_.shares[j], row_.shares[j], kept);
        narrow_.detail = std::lerp(narrow_.detail, row_.detail, kept);
    }

    /// An ellipse, with `radii` along `axis` and across it.
    void shape(Kernel kernel, const Vector2& axis, const Eigen::Array2f& radii) {
        const Eigen::Array2f scale = wide_radius / radii;
        for (Neighbour& neighbour : neighbours_) {
            const Vector2 place = neighbour.features.tail<2>();
            const Eigen::Array2f turned(axis.dot(place), cross(axis, place));
            neighbour.closeness[kernel] = std::max(0.0f, neighbour.likeness - (turned * scale).square().sum());
        }
    }

    /// The squared difference of two fits, and its variance.
    [[nodiscard]] std::pair<float, float> difference(const PlaneFit& a, const PlaneFit& b, int part) const {
        Color sum = Color::Zero();
        float noise = 0;
        for (std::size_t j = 0; j < neighbours_.size(); ++j) {
            const TexelEstimate& estimate = input_.estimates[neighbours_[j].index][part];
            const float change = a.shares[j] - b.shares[j];
            sum += change * to_eigen(estimate.lux);
            noise += change * change * estimate.variance;
        }
        return {sum.matrix().squaredNorm(), noise};
    }

    const Space& space_;
    const std::vector<Texel>& texels_;
    const TexelFilter::Input& input_;
    std::vector<std::uint32_t> within_radius_;
    std::vector<Neighbour> neighbours_;
    PlaneFit narrow_, wide_, row_;
};

}  // namespace

TexelFilter::TexelFilter(const Space& space, const Texels& texels) : space_(space), texels_(texels) {
    std::vector<Node> groups;
    for (const auto& [first, end] : texels.patches) {
        for (std::uint32_t i = first; i < end; ++i) {
            if ((i - first) % Texels::group_size == 0) groups.push_back({{}, {i, i}});
            groups.back().box.extend(to_eigen(texels.all[i].position));
            ++groups.back().texels.end;
        }
    }
    if (!groups.empty()) add_node(groups);
}

void TexelFilter::add_node(std::span<Node> groups) {
    const std::size_t node = nodes_.size();
    nodes_.push_back(groups.size() == 1 ? groups[0] : Node{});
    if (groups.size() > 1) {
        for (const Node& group : groups) nodes_[node].box.extend(group.box);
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

std::vector<std::uint32_t> TexelFilter::texels_within(const Bounds& box) const {
    std::vector<std::uint32_t> found;
    for (std::size_t node = 0; node < nodes_.size();) {
        const auto& [bounds, texels, after] = nodes_[node];
        node = box.intersects(bounds) ? node + 1 : after;
        if (!box.intersects(bounds)) continue;
        for (std::uint32_t i = texels.first; i < texels.end; ++i) {
            if (box.contains(to_eigen(texels_.all[i].position))) found.push_back(i);
        }
    }
    return found;
}

void TexelFilter::filter(const Input& input, std::size_t patch, const std::function<bool(std::uint32_t)>& is_wanted,
                         const std::function<void(const FilteredTexel&, const Slopes&)>& deliver) const {
    Pool pool(space_, texels_, input);
    const auto [patch_first, patch_end] = texels_.patches[patch];
    for (std::uint32_t first = patch_first; first < patch_end; first += Texels::group_size) {
        std::vector<std::uint32_t> wanted;
        Bounds reach, normals;
        for (std::uint32_t i = first; i < std::min<std::uint32_t>(patch_end, first + Texels::group_size); ++i) {
            if (!is_wanted(i)) continue;
            wanted.push_back(i);
            const Vector3 position = to_eigen(texels_.all[i].position),
                          radius = Vector3::Constant(radius_of(texels_.all[i]));
            reach.extend(Bounds(position - radius, position + radius));
            normals.extend(to_eigen(texels_.all[i].normal));
        }
        if (wanted.empty()) continue;
        std::vector<std::uint32_t> candidates = texels_within(reach);
        std::erase_if(candidates, [&](std::uint32_t i) {
            return normals.exteriorDistance(to_eigen(texels_.all[i].normal)) > normal_radius;
        });
        keep_evenly(candidates, most_candidates);
        std::vector<Vector3> positions(candidates.size());
        std::ranges::transform(candidates, positions.begin(),
                               [&](std::uint32_t i) { return to_eigen(texels_.all[i].position); });
        for (const std::uint32_t i : wanted) {
            pool.gather(i, candidates, positions);
            FilteredTexel result;
            Slopes slopes;
            for (const TexelPart part : {from_rays, from_lights}) pool.add_part(part, result, slopes);
            deliver(result, slopes);
        }
    }
}

}  // namespace libprobe::bake
