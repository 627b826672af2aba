#pragma once

#include "atlas/layouts.hpp"

namespace libprobe::bake {

/// A chart of one instance, on its page.
struct PlacedChart {
    const Chart* chart = nullptr;
    Vector2 offset = Vector2::Zero();  ///< Whole texels, to add to its corners.
    std::uint32_t instance = 0, page = 0;
    bool is_back = false, is_coarse = false;
    std::uint32_t owner = 0;  ///< Charts with the same number may share texels, and all others keep apart.
    bool is_kept = false;     ///< It lies where the last bake had it.
};

/// Where each point of a level has its texels. docs/lightmaps.md explains the method.
struct Atlas {
    float texel_size = 0;
    bool is_graded = false;  ///< Vast charts have larger texels far from all else.
    Gutter gutter;
    float wall_reach = 0;  ///< In texels: a wall that is thinner needs a cut.
    int side = 0;          ///< Of the largest page that is allowed, in cells.
    std::vector<Object> objects;
    std::vector<Layout> layouts;

    struct TilePlace {
        std::uint32_t page = no_page;
        Vector2 offset = Vector2::Zero();
        bool is_kept = false;

        static void transfer(auto& archive, auto& self) { archive(self.page, self.offset.x(), self.offset.y()); }
    };
    std::vector<TilePlace> tile_places;  ///< For each object.
    std::vector<std::array<std::uint32_t, 2>> pages;
    std::vector<PlacedChart> charts;          ///< They point into `layouts`.
    std::vector<std::uint32_t> first_charts;  ///< For each object. The others follow, in the order of its layout.

    std::uint64_t wall_cuts = 0;
    std::vector<ProbeLit> left_to_probes;
    std::vector<Warning> warnings;

    [[nodiscard]] double texels() const;
    /// The share of them that lies under triangles.
    [[nodiscard]] float coverage() const;

    /// Sets `charts` and `first_charts`, once all has its place.
    void list_charts();
};

/// Gives an atlas that has only its measures the layouts of all instances that are not `exempt`, but no pages.
void add_layouts(const Space& space, const Exemptions& exempt, Atlas& atlas, Scheduler& scheduler);

/// Depends on where the lamps are, and not otherwise on the light. Throws Error past the limits.
[[nodiscard]] Atlas make_atlas(const Space& space, const LightmapSettings& settings, bool is_preview,
                               Scheduler& scheduler);

}  // namespace libprobe::bake
