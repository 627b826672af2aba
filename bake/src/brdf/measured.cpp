#include "brdf/measured.hpp"

#include "core/checksum.hpp"
#include "io/fail.hpp"
#include "libprobe/bake/settings.hpp"
#include "math/sampler.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

/// Stratified pairs of directions. They tell an albedo to about a thousandth.
constexpr std::uint32_t measuring_pairs = 1 << 14;

/// 1 - cos at the lower edge of a bin of half vectors, in a form that stays exact near the normal.
float half_drop(std::size_t bin) {
    return 2 * std::pow(std::sin(MerlTable::half_angle(static_cast<float>(bin)) / 2), 2.0f);
}

/// Uniform over a ring of half vectors for a `depth` that is uniform in [0, 1).
Vector3 half_vector(std::size_t bin, float depth, float azimuth) {
    const float drop = std::lerp(half_drop(bin), half_drop(bin + 1), depth), sine = std::sqrt(drop * (2 - drop));
    return {sine * std::cos(azimuth), sine * std::sin(azimuth), 1 - drop};
}

float ring_solid_angle(std::size_t bin) {
    return 2 * pi * (half_drop(bin + 1) - half_drop(bin));
}

Vector3 reflected_about(const Vector3& half, const Vector3& wo) {
    return 2 * wo.dot(half) * half - wo;
}

}  // namespace

MeasuredBrdf::MeasuredBrdf(MerlTable table)
    : table_(std::move(table)), base_(median()), hash_(checksum(std::as_bytes(std::span(table_.values())))) {
    for (std::size_t bin = 0; bin < view_bins; ++bin) {
        const float angle = (static_cast<float>(bin) + 0.5f) * (pi / 2 / view_bins);
        views_.push_back(tabulate({std::sin(angle), 0, std::cos(angle)}));
    }
    std::vector<BrdfPair> pairs;
    for (std::uint32_t i = 0; i < measuring_pairs; ++i) {
        Sampler sampler(0, i);
        const Vector3 wo = sample_cosine(sampler.next_2d());
        const Vector2 u = sampler.next_2d();
        if (const auto drawn = sample(wo, sampler.next_1d(), u)) {
            pairs.push_back({wo, *drawn});
            albedo_ += drawn->weight / measuring_pairs;
        }
    }
    fit_ = fit_gltf(pairs);
}

Color MeasuredBrdf::median() const {
    std::array<std::vector<float>, 3> values;
    for (std::uint32_t i = 0; i < measuring_pairs; ++i) {
        Sampler sampler(1, i);
        const Vector3 wo = sample_cosine(sampler.next_2d());
        const Color value = table_.at(wo, sample_cosine(sampler.next_2d()));
        for (int c = 0; c < 3; ++c) values[c].push_back(value[c]);
    }
    return {percentile(values[0], 0.5f), percentile(values[1], 0.5f), percentile(values[2], 0.5f)};
}

/// A solid angle of half vectors is one of 4 (wo . h) times as many directions. Each bin is read at two points.
MeasuredBrdf::View MeasuredBrdf::tabulate(const Vector3& wo) const {
    View view{std::vector<float>(MerlTable::half_bins * azimuth_bins)};
    for (std::size_t i = 0; i < view.cdf.size(); ++i) {
        const std::size_t ring = i / azimuth_bins;
        for (const float within : {0.25f, 0.75f}) {
            const Vector3 half =
                half_vector(ring, within, (static_cast<float>(i % azimuth_bins) + within) * (pi / azimuth_bins));
            const Vector3 wi = reflected_about(half, wo);
            if (!(wi.z() > 0)) continue;
            view.cdf[i] += (table_.at(wo, wi) - base_).max(0).maxCoeff() * wi.z() * 4 * wo.dot(half) *
                           ring_solid_angle(ring) / (2 * azimuth_bins);
        }
    }
    view.gloss_albedo = static_cast<float>(accumulate_cdf(view.cdf));
    return view;
}

const MeasuredBrdf::View& MeasuredBrdf::view_of(const Vector3& wo) const {
    const float angle = std::acos(std::clamp(wo.z(), 0.0f, 1.0f));
    return views_[std::min(view_bins - 1, static_cast<std::size_t>(angle * (2 / pi) * view_bins))];
}

/// The cosine always keeps a share, since the histogram is of one view in its bin, and may have missed what others see.
float MeasuredBrdf::gloss_chance(const View& view, Lobes lobes) const {
    constexpr float most = 0.9f;
    const float base = lobes == Lobes::all ? pi * base_.maxCoeff() : 0;
    return view.gloss_albedo > 0 ? std::min(most, view.gloss_albedo / (view.gloss_albedo + base)) : 0;
}

BsdfValue MeasuredBrdf::evaluate(const Vector3& wo, const Vector3& wi, Lobes lobes) const {
    constexpr float min_cosine = 1e-6f;
    if (!(wo.z() > min_cosine && wi.z() > min_cosine)) return {};
    const View& view = view_of(wo);
    const Vector3 half = (wo + wi).normalized();
    const float azimuth = std::abs(std::remainder(std::atan2(half.y(), half.x()) - std::atan2(wo.y(), wo.x()), 2 * pi));
    const std::size_t ring = MerlTable::half_bin(half);
    const std::size_t bin =
        ring * azimuth_bins + std::min(azimuth_bins - 1, static_cast<std::size_t>(azimuth * (azimuth_bins / pi)));
    const float gloss_pdf = (view.cdf[bin] - (bin > 0 ? view.cdf[bin - 1] : 0)) * azimuth_bins /
                            (ring_solid_angle(ring) * 4 * wo.dot(half));
    const Color value = table_.at(wo, wi);
    return {(lobes == Lobes::all ? value : Color((value - base_).max(0))) * wi.z(),
            std::lerp(wi.z() / pi, gloss_pdf, gloss_chance(view, lobes))};
}

std::optional<BsdfSample> MeasuredBrdf::sample(const Vector3& wo, float lobe, const Vector2& u, Lobes lobes) const {
    const View& view = view_of(wo);
    Vector3 wi = sample_cosine(u);
    if (lobe < gloss_chance(view, lobes)) {
        const auto [bin, depth] = invert_cdf(view.cdf, u.x());
        // Each bin lies on both sides of the plane of the view.
        const float across = 2 * u.y() - 1;
        const float azimuth =
            std::copysign((static_cast<float>(bin % azimuth_bins) + std::abs(across)) * (pi / azimuth_bins), across);
        wi = reflected_about(half_vector(bin / azimuth_bins, depth, std::atan2(wo.y(), wo.x()) + azimuth), wo);
    }
    const BsdfValue result = evaluate(wo, wi, lobes);
    if (!(result.pdf > 0)) return std::nullopt;
    return BsdfSample{wi, result.value / result.pdf, result.pdf};
}

Color MeasuredBrdf::evaluate_base(const Vector3& wo, const Vector3& wi) const {
    return wo.z() > 0 && wi.z() > 0 ? Color(table_.at(wo, wi).min(base_) * wi.z()) : Color::Zero();
}

std::shared_ptr<const MeasuredBrdf> load_measured_brdf(const std::filesystem::path& file) {
    // With room for a file that is merely not a table, which then gets the better message.
    return within(path_text(file), [&] {
        return std::make_shared<const MeasuredBrdf>(MerlTable(read_bytes(file, 2 * MerlTable::file_bytes)));
    });
}

}  // namespace libprobe::bake
