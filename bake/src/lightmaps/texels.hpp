#pragma once

#include "atlas/atlas.hpp"

namespace libprobe::bake {

/// A place from which a texel takes light.
struct TexelSite {
    std::uint32_t triangle = 0;
    float u = 0, v = 0;
    float weight = 0;  ///< A texel's add up to 1.
};

/// A texel that lies under triangles, in the world.
struct Texel {
    std::uint32_t chart = 0;  ///< Index into Atlas::charts.
    std::uint16_t x = 0, y = 0;
    std::array<TexelSite, 4> sites;  ///< One for each quarter, heaviest first. They all see the first.
    Vec3 position, normal;           ///< Their means, of the interpolated normal.
    Vec3 perch;                      ///< A little above the first.
    float size = 0;                  ///< Metres.
    float cover = 0;                 ///< The share of it that they stand for.
    float radius = 0;                ///< Metres, of a flat disc of its area that may stand for the sites. Or 0.
    float clearance = 0;             ///< Metres from the perch to the nearest wall.
    float openness = 0;              ///< The logarithm of the harmonic mean distance to what is around, in metres.
    std::uint32_t is_hidden = 0;     ///< In a solid, right under another surface, or deep in a narrow gap.
};

struct Texels {
    struct Range {
        std::uint32_t first = 0, end = 0;
    };
    static constexpr std::size_t group_size = 32, patch_size = 8 * group_size;

    /// Hidden ones that a read of others could reach are left out, to take on the light of those.
    std::vector<Texel> all;
    /// Of texels that lie together and face one way. Each run of `group_size` within a patch lies closer still.
    std::vector<Range> patches;

    void append(const Texels& more);
};

/// How far a texel looks around for its clearance and openness, in its own widths.
inline constexpr float feeler_texels = 8;

/// How far from one that can be seen a hidden texel is left out.
inline constexpr int hidden_margin = 4;

/// Some of the places on the pages.
struct TexelChoice {
    enum class Mark : std::uint8_t {
        none,
        wanted,
        open,  ///< Not wanted, but it has a texel that can be seen.
    };
    struct Rows {
        int first = INT32_MAX, end = 0;
    };

    std::vector<std::vector<Mark>> marks;  ///< By page, row and column.
    std::vector<Rows> rows;  ///< For each PlacedChart::owner, those of its page that have any that is wanted.
    std::span<const std::vector<std::uint32_t>> owners;  ///< As `marks`.
};

/// All, unless there is a `choice`.
[[nodiscard]] Texels find_texels(const Space& space, const Atlas& atlas, Scheduler& scheduler,
                                 const TexelChoice* choice = nullptr);

/// In their order, and their patches.
[[nodiscard]] Texels texels_where(const Texels& texels, const std::function<bool(const Texel&)>& is_wanted);

}  // namespace libprobe::bake
