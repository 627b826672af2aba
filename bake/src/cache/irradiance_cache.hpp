#pragma once

#include "cache/cell_map.hpp"
#include "lights/by_source.hpp"
#include "material/surface.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {

/// The irradiance of one cell from one source, in lux.
struct alignas(32) CellLight {
    Rgb whole;
    Rgb indirect;  ///< Without what light samples bring.
    /// How much the direct light may differ from its mean within the cell, as it does across the edge of a shadow.
    float direct_spread = 0;
};

/// How wrong a CellLight may be, in lux. The cache is solved twice, from independent halves of its samples.
struct CellError {
    struct Measures {
        float noise = 0;  ///< Half the difference of the halves, which has the spread of their mean's own noise.
        /// The error that comes from the size of cells, as each half tells it. Their product is free of noise.
        std::array<float, 2> bias{};
    };
    Measures whole, indirect;
};

/// The light on a level's surfaces, frozen for reading. It only refers to its parts. docs/irradiance-cache.md has the
/// method.
struct IrradianceCache {
    const CellMap* map = nullptr;       ///< Null if there is no cache, and paths run to their ends.
    const CellLight* lights = nullptr;  ///< Null before the first solve.
    const CellError* errors = nullptr;  ///< Null if nobody asks for them.
    std::size_t stride = 1;             ///< Entries from one cell to the next, one for each source.

    [[nodiscard]] const CellLight& light(std::uint32_t cell, std::uint32_t source) const {
        return lights[cell * stride + source];
    }
    [[nodiscard]] const CellError& error(std::uint32_t cell, std::uint32_t source) const {
        return errors[cell * stride + source];
    }
};

/// A reader samples the lights itself where a cell's direct light varies by this many times the reader's irradiance.
inline constexpr float outshining = 4;

/// Decides which cell may stand for a point of a surface, for the rays of one site.
class CacheReader {
public:
    /// Cells are not read from nearer than `least_distance` times their radius, where one would fill much of the view.
    CacheReader(const IrradianceCache& cache, const Geometry& geometry, std::uint32_t sources, float least_distance)
        : cache_(cache), geometry_(geometry), sources_(sources), least_distance_(least_distance) {
        expect({});
    }

    /// The irradiance at the site, which tells which cells to be wary of. Any source that is left out has none.
    void expect(std::span<const Color> lux) {
        for (std::uint32_t source = 0; source < sources_; ++source)
            expected_[source] = source < lux.size() ? lux[source] : Color::Zero();
        last_seen_.reset();
    }

    /// The cell of a surface that was met from `distance` away. It adds the rays that it casts to `rays`.
    [[nodiscard]] std::optional<std::uint32_t> cell_at(const Surface& surface, float distance,
                                                       CellMap::Range candidates, std::uint64_t& rays) {
        const Vector3 point = surface.above();
        const auto [first, last] = candidates;
        for (std::uint32_t i = first; i < last; ++i) {
            const Cell& cell = cache_.map->cells()[i];
            if (to_eigen(cell.normal).dot(surface.normal) < cell_facing ||
                (to_eigen(cell.anchor) - point).squaredNorm() > cell.radius * cell.radius)
                continue;
            if (distance < least_distance_ * cell.radius) break;
            if (last - first == 1 && is_trusted(i)) return i;
            ++rays;
            if (sees_anchor(geometry_, point, cell.anchor)) return last_seen_ = i;
        }
        return std::nullopt;
    }

    /// The cell of the surface that a site lies on, or that a camera looks at. It forgets what was expected, since the
    /// site before may lie on the bright side of a wall.
    [[nodiscard]] std::optional<std::uint32_t> cell_of_site(const Surface& surface, std::uint64_t& rays) {
        expect({});
        if (cache_.lights == nullptr) return std::nullopt;
        return cell_at(surface, infinity, cache_.map->candidates(surface.position, surface.normal), rays);
    }

    /// Whether a mean across the edge of a shadow in the cell could swamp the site's own light.
    [[nodiscard]] bool is_outshone(std::uint32_t cell, std::uint32_t source) const {
        return cache_.light(cell, source).direct_spread > outshining * mean(expected_[source]);
    }

private:
    /// Whether the only cell of a leaf may be read with no ray to its anchor. Every sample there saw the anchor, so a
    /// wall could cut off a sliver at most. And the light must be, in every channel, like the site's own or like that
    /// of a cell whose anchor it has just seen, so that a sliver could change nothing that shows.
    [[nodiscard]] bool is_trusted(std::uint32_t cell) const {
        // A sliver that is too bright is a leak, and one that is too dark loses no more than its share.
        constexpr float brightest_trusted = 3, darkest_trusted = 8;
        if (cache_.lights == nullptr) return false;
        for (std::uint32_t source = 0; source < sources_; ++source) {
            const Color lux = to_eigen(cache_.light(cell, source).whole);
            const auto is_like = [&](const Color& known) {
                return (lux * darkest_trusted - known).min(brightest_trusted * known - lux).minCoeff() >= 0;
            };
            if (!is_like(expected_[source]) &&
                !(last_seen_ && is_like(to_eigen(cache_.light(*last_seen_, source).whole))))
                return false;
        }
        return true;
    }

    IrradianceCache cache_;
    const Geometry& geometry_;
    std::uint32_t sources_;
    float least_distance_;
    BySource<Color> expected_;
    std::optional<std::uint32_t> last_seen_;
};

}  // namespace libprobe::bake
