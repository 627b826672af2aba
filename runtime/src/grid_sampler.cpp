#include "grid_sampler.hpp"

#include "cell_query.hpp"

namespace libprobe::runtime {
namespace {

template <class Probes>
class GridSampler {
public:
    using Light = typename Probes::Light;

    explicit GridSampler(const Volume& volume)
        : layout_(volume.layout), lattice_(layout_.lattice), leak_(layout_.leak.get()), probes_(volume.light) {
        unrolled<8>([&](auto k) { offsets_[k] = lattice_.corner(0, k); });
    }

    void sample(const Vec3& position, Light* light) const {
        CellQuery query;
        locate(position, query);
        if (leak_ && guarded(query)) {
            find_reaches(query);
            if (!query.apply_reaches(*leak_))
                return query.blend_with_extras(layout_, probes_, leak_->sharpness, *light);
        }
        probes_.blend(query.first, offsets_, query.weights, *light);
    }

    /// Each step runs over a group of queries, so that their cache misses and their long chains of arithmetic overlap.
    void sample(std::span<const Vec3> positions, Light* light) const {
        constexpr std::size_t group = 64;
        std::array<CellQuery, group> queries;
        for (std::size_t start = 0; start < positions.size(); start += group) {
            const std::size_t count = std::min(group, positions.size() - start);
            for (std::size_t i = 0; i < count; ++i) {
                locate(positions[start + i], queries[i]);
                const auto* low = probes_.probes + queries[i].first;
                prefetch(low, low + offsets_[2], low + offsets_[4], low + offsets_[6]);
            }
            const std::uint64_t with_extras = leak_ ? guard(std::span(queries).first(count)) : 0;
            for (std::size_t i = 0; i < count; ++i)
                probes_.blend(queries[i].first, offsets_, queries[i].weights, light[start + i]);
            for_each_bit(with_extras, [&](int i) {
                queries[i].blend_with_extras(layout_, probes_, leak_->sharpness, light[start + i]);
            });
        }
    }

private:
    void locate(const Vec3& position, CellQuery& query) const {
        const Float4 unclamped = (Float4{position.x, position.y, position.z, 0.0f} - load4(lattice_.origin)) *
                                 load4(lattice_.cells_per_metre);
        const Float4 at = xsimd::min(at_least(unclamped, Float4(0.0f)), load4(lattice_.last_probe));
        const Int4 cell = xsimd::to_int(xsimd::min(at, load4(lattice_.last_cell)));
        alignas(16) std::array<std::int32_t, 4> coordinates;
        cell.store_aligned(coordinates.data());
        query.first = coordinates[0] + coordinates[1] * lattice_.strides[1] + coordinates[2] * lattice_.strides[2];
        query.start(at - xsimd::to_float(cell));
    }

    [[nodiscard]] bool guarded(const CellQuery& query) const { return leak_->slots[query.first] & LeakData::guarded; }

    void find_reaches(CellQuery& query) const {
        corner_reaches_(*leak_, query.first, offsets_, query.fraction, leak_->sharpness, query.reaches);
    }

    /// Returns a bit for each query in which extra probes take part. The guarded ones are listed first with no branch,
    /// which random positions would mispredict.
    [[nodiscard]] std::uint64_t guard(std::span<CellQuery> queries) const {
        std::uint64_t listed = 0, with_extras = 0;
        for (std::size_t i = 0; i < queries.size(); ++i) listed |= std::uint64_t{guarded(queries[i])} << i;
        for_each_bit(listed, [&](int i) { find_reaches(queries[i]); });
        for_each_bit(listed, [&](int i) { with_extras |= std::uint64_t{!queries[i].apply_reaches(*leak_)} << i; });
        return with_extras;
    }

    const VolumeLayout& layout_;
    const Lattice& lattice_;
    const LeakData* leak_;
    Probes probes_;
    CornerOffsets offsets_;
    CornerReachKernel corner_reaches_ = fastest_corner_reaches();
};

}  // namespace

template <class Light>
Light sample_grid(const Volume& volume, const Vec3& position) noexcept {
    Light light;
    run_sampler<GridSampler>(volume, volume.light.codebooks != nullptr, position, &light);
    return light;
}

template <class Light>
void sample_grid(const Volume& volume, std::span<const Vec3> positions, Light* light) noexcept {
    run_sampler<GridSampler>(volume, volume.light.codebooks != nullptr, positions, light);
}

template RadianceSh sample_grid(const Volume&, const Vec3&) noexcept;
template ProbeLight sample_grid(const Volume&, const Vec3&) noexcept;
template void sample_grid(const Volume&, std::span<const Vec3>, RadianceSh*) noexcept;
template void sample_grid(const Volume&, std::span<const Vec3>, ProbeLight*) noexcept;

}  // namespace libprobe::runtime
