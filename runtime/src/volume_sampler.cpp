#include "volume_sampler.hpp"

#include <algorithm>

#include "simd.hpp"

namespace libprobe::runtime {
namespace {

/// A query between its steps. The halves of `weights` are the cell's low and high face along z.
struct CellQuery {
    alignas(16) std::array<float, 8> weights;
    alignas(16) std::array<float, 4> fraction;
    std::uint32_t first;
};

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
        const std::uint32_t word = probes[index];
        const auto& books = codebooks.patterns;
        const Int4 pattern = load4(books[0][word >> 8 & 0xff].words) + load4(books[1][word >> 16 & 0xff].words) +
                             load4(books[2][word >> 24].words);
        sum.add(xsimd::to_float(pattern), xsimd::to_float(pattern << pattern_shifts[1]),
                xsimd::to_float(pattern << pattern_shifts[2]), Float4(weight * codebooks.brightness[word & 0xff]));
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

/// Reach::at() for the four corners of one face.
inline Float4 face_reach(const std::array<const Reach*, 4>& reaches, const Float4& ux, const Float4& uy, float uz,
                         float sharpness) {
    // Each field is masked in place and its coordinate scaled to match, which saves the shifts.
    const Float4 x = ux * 0x1p-1f, y = uy * 0x1p-8f, z(uz * 0x1p-15f);
    const Float4 bias = (ux + uy + uz) * float{ReachPlane::normal_bias};
    Float4 depth(1e9f);
    for (const Int4& plane : transposed(load4(reaches[0]->planes), load4(reaches[1]->planes), load4(reaches[2]->planes),
                                        load4(reaches[3]->planes))) {
        const auto field = [&](std::int32_t mask) { return xsimd::to_float(plane & Int4(mask)); };
        const Float4 value = (field(127 << 1) * x + field(127 << 8) * y) +
                             (field(127 << 15) * z + (field(-(1 << 22)) * 0x1p-24f - bias));
        depth = xsimd::min(depth, value) ^ std::bit_cast<Float4>(plane << 31);
    }
    const Float4 ramp = xsimd::min(xsimd::max(depth * sharpness + 0.5f, Float4(0.0f)), Float4(1.0f));
    return ramp * ramp;
}

template <class Probes>
class CellSampler {
public:
    CellSampler(const Volume& volume, const Probes& probes) : volume_(volume), probes_(probes) {
        for (unsigned k = 0; k < 8; ++k) corners_[k] = volume.lattice.corner(0, k);
    }

    [[nodiscard]] RadianceSh sample(const Vec3& position) const {
        CellQuery query;
        RadianceSh light;
        locate(position, query);
        if (volume_.leak && guarded(query) && !guard(query)) return sample_volume(volume_, position);
        blend(query, light);
        return light;
    }

    /// Each step runs over a group of queries, so that their cache misses and their long chains of arithmetic overlap.
    void sample(std::span<const Vec3> positions, RadianceSh* light) const {
        constexpr std::size_t group = 32;
        std::array<CellQuery, group> queries;
        for (std::size_t start = 0; start < positions.size(); start += group) {
            const std::size_t count = std::min(group, positions.size() - start);
            for (std::size_t i = 0; i < count; ++i) {
                locate(positions[start + i], queries[i]);
                for (unsigned k = 0; k < 8; k += 2) prefetch(probes_.probes + queries[i].first + corners_[k]);
            }
            std::uint32_t unfinished = volume_.leak ? guard(std::span(queries).first(count)) : 0;
            for (std::size_t i = 0; i < count; ++i) blend(queries[i], light[start + i]);
            for (; unfinished; unfinished &= unfinished - 1) {
                const std::size_t i = start + std::countr_zero(unfinished);
                light[i] = sample_volume(volume_, positions[i]);
            }
        }
    }

private:
    void locate(const Vec3& position, CellQuery& query) const {
        const Lattice& lattice = volume_.lattice;
        const Float4 unclamped =
            (Float4{position.x, position.y, position.z, 0.0f} - load4(lattice.origin)) * load4(lattice.cells_per_metre);
        const Float4 at = xsimd::min(at_least(unclamped, Float4(0.0f)), load4(lattice.last_probe));
        const Int4 cell = xsimd::to_int(xsimd::min(at, load4(lattice.last_cell)));
        (at - xsimd::to_float(cell)).store_aligned(query.fraction.data());
        alignas(16) std::array<std::int32_t, 4> coordinates;
        cell.store_aligned(coordinates.data());
        query.first = coordinates[0] + coordinates[1] * lattice.strides[1] + coordinates[2] * lattice.strides[2];

        const auto& [x, y, z, unused] = query.fraction;
        const Float4 face = xsimd::abs(Float4{1, 0, 1, 0} - x) * xsimd::abs(Float4{1, 1, 0, 0} - y), high = face * z;
        (face - high).store_aligned(query.weights.data());
        high.store_aligned(query.weights.data() + 4);
    }

    [[nodiscard]] bool guarded(const CellQuery& query) const {
        return volume_.leak->slots[query.first] & LeakData::guarded;
    }

    /// Weights the corners by their reach. False if extra probes take part, which is rare and left to scalar code.
    bool guard(CellQuery& query) const {
        const LeakData& leak = *volume_.leak;
        const auto& [x, y, z, unused] = query.fraction;
        const Float4 ux = x - Float4{0, 1, 0, 1}, uy = y - Float4{0, 0, 1, 1};
        const auto face = [&](unsigned k, float uz) {
            const auto reach = [&](unsigned i) { return &leak.reach(query.first + corners_[k + i]); };
            return face_reach({reach(0), reach(1), reach(2), reach(3)}, ux, uy, uz, leak.sharpness);
        };
        const Float4 low = Float4::load_aligned(query.weights.data());
        const Float4 high = Float4::load_aligned(query.weights.data() + 4);
        const Float4 low_reach = face(0, z), high_reach = face(4, z - 1);
        const Float4 total = sum_lanes(low * low_reach + high * high_reach);
        const Float4 shortfall = xsimd::max(LeakData::least_weight - total, Float4(0.0f));
        const Float4 scale = 1.0f / (total + shortfall);
        (low * (low_reach + shortfall) * scale).store_aligned(query.weights.data());
        (high * (high_reach + shortfall) * scale).store_aligned(query.weights.data() + 4);
        return !((leak.slots[query.first] & LeakData::has_extras) && xsimd::any(total < LeakData::extras_threshold));
    }

    /// Returns a bit for each query that guard() left. The guarded ones are listed first with no branch, which random
    /// positions would mispredict.
    [[nodiscard]] std::uint32_t guard(std::span<CellQuery> queries) const {
        std::uint32_t listed = 0, unfinished = 0;
        for (std::size_t i = 0; i < queries.size(); ++i) listed |= std::uint32_t{guarded(queries[i])} << i;
        for (; listed; listed &= listed - 1) {
            const int i = std::countr_zero(listed);
            unfinished |= std::uint32_t{!guard(queries[i])} << i;
        }
        return unfinished;
    }

    void blend(const CellQuery& query, RadianceSh& light) const {
        LightSum sum;
        for (unsigned k = 0; k < 8; ++k) probes_.add(std::size_t{query.first} + corners_[k], query.weights[k], sum);
        sum.store(light, Probes::unit);
    }

    const Volume& volume_;
    Probes probes_;
    std::array<std::uint32_t, 8> corners_;
};

}  // namespace

RadianceSh sample_vectorized(const Volume& volume, const Vec3& position) noexcept {
    if (!volume.codebooks) return CellSampler(volume, FloatProbes{volume.floats.data()}).sample(position);
    return CellSampler(volume, PackedProbes{volume.words.data(), *volume.codebooks}).sample(position);
}

void sample_vectorized(const Volume& volume, std::span<const Vec3> positions, std::span<RadianceSh> light) noexcept {
    if (!volume.codebooks)
        return CellSampler(volume, FloatProbes{volume.floats.data()}).sample(positions, light.data());
    CellSampler(volume, PackedProbes{volume.words.data(), *volume.codebooks}).sample(positions, light.data());
}

}  // namespace libprobe::runtime
