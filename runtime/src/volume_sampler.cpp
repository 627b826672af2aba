#include "volume_sampler.hpp"

#include <algorithm>
#include <numeric>

#include "corner_reaches.hpp"
#include "simd.hpp"

namespace libprobe::runtime {
namespace {

/// A query between its steps. The halves of `weights` are the cell's low and high face along z.
struct CellQuery {
    alignas(16) std::array<float, 8> weights, reaches;
    alignas(16) std::array<float, 4> fraction;
    std::size_t first;
};

void set_weights(CellQuery& query, const Float4& low, const Float4& high) {
    low.store_aligned(query.weights.data());
    high.store_aligned(query.weights.data() + 4);
}

/// A weighted sum of probes.
struct LightSum {
    Float4 low = Float4(0.0f), middle = low, high = low;

    void add(const Float4& a, const Float4& b, const Float4& c, const Float4& weight) {
        low += a * weight;
        middle += b * weight;
        high += c * weight;
    }

    void store(RadianceSh& light, float scale) const {
        auto* floats = reinterpret_cast<float*>(&light);
        (low * scale).store_unaligned(floats);
        (middle * scale).store_unaligned(floats + 4);
        (high * scale).store_unaligned(floats + 8);
    }
};

struct PackedProbes {
    static constexpr float unit = pattern_unit;
    const std::uint32_t* probes;
    const Codebooks& codebooks;

    void add(std::size_t index, float weight, LightSum& sum) const {
        // Four loads of a byte take fewer instructions than cutting up the word, which is little-endian.
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(probes + index);
        const auto row = [&](std::size_t book) {
            const PatternRow& chosen = codebooks.patterns[book][bytes[1 + book]];
            return Int4::load_aligned(reinterpret_cast<const std::int32_t*>(chosen.words.data()));
        };
        const Int4 pattern = row(0) + row(1) + row(2);
        sum.add(xsimd::to_float(pattern), xsimd::to_float(pattern << pattern_shifts[1]),
                xsimd::to_float(pattern << pattern_shifts[2]), Float4(weight * codebooks.brightness[bytes[0]]));
    }
};

struct FloatProbes {
    static constexpr float unit = 1;
    const RadianceSh* probes;

    void add(std::size_t index, float weight, LightSum& sum) const {
        const auto* floats = reinterpret_cast<const float*>(probes + index);
        sum.add(Float4::load_unaligned(floats), Float4::load_unaligned(floats + 4), Float4::load_unaligned(floats + 8),
                Float4(weight));
    }
};

template <class Probes>
class CellSampler {
public:
    CellSampler(const VolumeLayout& layout, const Probes& probes)
        : layout_(layout), lattice_(layout.lattice), leak_(layout.leak.get()), probes_(probes) {
        unrolled<8>([&](auto k) { offsets_[k] = lattice_.corner(0, k); });
    }

    void sample(const Vec3& position, RadianceSh& light) const {
        CellQuery query;
        locate(position, query);
        if (leak_ && guarded(query)) {
            corner_reaches_(*leak_, query.first, offsets_, query.fraction, query.reaches);
            if (!apply_reaches(query)) return blend_with_extras(query, light);
        }
        blend(query, light);
    }

    /// Each step runs over a group of queries, so that their cache misses and their long chains of arithmetic overlap.
    void sample(std::span<const Vec3> positions, RadianceSh* light) const {
        constexpr std::size_t group = 64;
        std::array<CellQuery, group> queries;
        for (std::size_t start = 0; start < positions.size(); start += group) {
            const std::size_t count = std::min(group, positions.size() - start);
            for (std::size_t i = 0; i < count; ++i) {
                locate(positions[start + i], queries[i]);
                const auto* low = probes_.probes + queries[i].first;
                prefetch(low, low + offsets_[2], low + offsets_[4], low + offsets_[6]);
            }
            std::uint64_t with_extras = leak_ ? guard(std::span(queries).first(count)) : 0;
            for (std::size_t i = 0; i < count; ++i) blend(queries[i], light[start + i]);
            for (; with_extras; with_extras &= with_extras - 1) {
                const int i = std::countr_zero(with_extras);
                blend_with_extras(queries[i], light[start + i]);
            }
        }
    }

private:
    void locate(const Vec3& position, CellQuery& query) const {
        const Float4 unclamped = (Float4{position.x, position.y, position.z, 0.0f} - load4(lattice_.origin)) *
                                 load4(lattice_.cells_per_metre);
        const Float4 at = xsimd::min(at_least(unclamped, Float4(0.0f)), load4(lattice_.last_probe));
        const Int4 cell = xsimd::to_int(xsimd::min(at, load4(lattice_.last_cell)));
        (at - xsimd::to_float(cell)).store_aligned(query.fraction.data());
        alignas(16) std::array<std::int32_t, 4> coordinates;
        cell.store_aligned(coordinates.data());
        query.first = coordinates[0] + coordinates[1] * lattice_.strides[1] + coordinates[2] * lattice_.strides[2];

        const auto& [x, y, z, unused] = query.fraction;
        const Float4 face = xsimd::abs(Float4{1, 0, 1, 0} - x) * xsimd::abs(Float4{1, 1, 0, 0} - y), high = face * z;
        set_weights(query, face - high, high);
    }

    [[nodiscard]] bool guarded(const CellQuery& query) const { return leak_->slots[query.first] & LeakData::guarded; }

    /// Weights the corners by their reach. False, with the weights left trilinear, if extra probes take part.
    bool apply_reaches(CellQuery& query) const {
        const Float4 low_reach = Float4::load_aligned(query.reaches.data());
        const Float4 high_reach = Float4::load_aligned(query.reaches.data() + 4);
        const Float4 low = Float4::load_aligned(query.weights.data());
        const Float4 high = Float4::load_aligned(query.weights.data() + 4);
        const Float4 total = sum_lanes(low * low_reach + high * high_reach);
        const auto flag = static_cast<float>(leak_->slots[query.first] & LeakData::has_extras);
        const float threshold = flag * (LeakData::extras_threshold / LeakData::has_extras);
        if (xsimd::any(total < threshold)) [[unlikely]]
            return false;
        const Float4 shortfall = xsimd::max(LeakData::least_weight - total, Float4(0.0f));
        const Float4 scale = 1.0f / xsimd::max(total, Float4(LeakData::least_weight));
        set_weights(query, low * (low_reach + shortfall) * scale, high * (high_reach + shortfall) * scale);
        return true;
    }

    /// Returns a bit for each query in which extra probes take part. The guarded ones are listed first with no branch,
    /// which random positions would mispredict.
    [[nodiscard]] std::uint64_t guard(std::span<CellQuery> queries) const {
        std::uint64_t listed = 0, with_extras = 0;
        for (std::size_t i = 0; i < queries.size(); ++i) listed |= std::uint64_t{guarded(queries[i])} << i;
        for (std::uint64_t rest = listed; rest; rest &= rest - 1) {
            CellQuery& query = queries[std::countr_zero(rest)];
            corner_reaches_(*leak_, query.first, offsets_, query.fraction, query.reaches);
        }
        for (std::uint64_t rest = listed; rest; rest &= rest - 1) {
            const int i = std::countr_zero(rest);
            with_extras |= std::uint64_t{!apply_reaches(queries[i])} << i;
        }
        return with_extras;
    }

    void blend(const CellQuery& query, RadianceSh& light) const {
        LightSum sum;
        unrolled<8>([&](auto k) { probes_.add(query.first + offsets_[k], query.weights[k], sum); });
        sum.store(light, Probes::unit);
    }

    void blend_with_extras(const CellQuery& query, RadianceSh& light) const {
        const CellPoint point{.fraction{query.fraction[0], query.fraction[1], query.fraction[2]}};
        float total = std::inner_product(query.weights.begin(), query.weights.end(), query.reaches.begin(), 0.0f);
        const float share = 1 - total / LeakData::extras_threshold;
        LightSum sum;
        leak_->for_each_extra(lattice_, query.first, [&](std::size_t extra, unsigned k) {
            const float reach = leak_->extras[extra].reach.at(point.from_corner(k), leak_->sharpness);
            const float weight = share * query.weights[k] * reach;
            probes_.add(layout_.grid.size() + extra, weight, sum);
            total += weight;
        });
        const float shortfall = std::max(0.0f, LeakData::least_weight - total);
        for (unsigned k = 0; k < 8; ++k)
            probes_.add(query.first + offsets_[k], query.weights[k] * (query.reaches[k] + shortfall), sum);
        sum.store(light, Probes::unit / (total + shortfall));
    }

    const VolumeLayout& layout_;
    const Lattice& lattice_;
    const LeakData* leak_;
    Probes probes_;
    CornerOffsets offsets_;
    CornerReachKernel corner_reaches_ = fastest_corner_reaches();
};

}  // namespace

LIBPROBE_FLATTEN RadianceSh sample_vectorized(const Volume& volume, const Vec3& position) noexcept {
    RadianceSh light;
    if (volume.light.codebooks) {
        CellSampler(volume.layout, PackedProbes{volume.light.words.data(), *volume.light.codebooks})
            .sample(position, light);
    } else {
        CellSampler(volume.layout, FloatProbes{volume.light.floats.data()}).sample(position, light);
    }
    return light;
}

LIBPROBE_FLATTEN void sample_vectorized(const Volume& volume, std::span<const Vec3> positions,
                                        std::span<RadianceSh> light) noexcept {
    if (volume.light.codebooks) {
        CellSampler(volume.layout, PackedProbes{volume.light.words.data(), *volume.light.codebooks})
            .sample(positions, light.data());
    } else {
        CellSampler(volume.layout, FloatProbes{volume.light.floats.data()}).sample(positions, light.data());
    }
}

}  // namespace libprobe::runtime
