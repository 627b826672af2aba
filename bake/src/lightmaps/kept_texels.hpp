#pragma once

#include "lightmaps/canvas.hpp"
#include "lightmaps/texel_gather.hpp"
#include "receiver/receiver.hpp"

namespace libprobe::bake {

struct TexelArea {
    std::uint64_t texels = 0;
    double cover = 0;             ///< The sum of theirs.
    double all = 0, coarser = 0;  ///< Square metres.

    void add(const Texel& texel, const Atlas& atlas) {
        const double own = double{texel.cover} * texel.size * texel.size;
        ++texels, cover += texel.cover, all += own, coarser += atlas.charts[texel.chart].is_coarse ? own : 0;
    }
};

/// RMS over texels.
struct TexelError {
    float of_gather = 0, of_cache = 0;
};

/// The texels of the charts that a rebake keeps, and their light. A Texel is thirty times the size of its light, so
/// only their clusters are kept, and those that must be gathered again are found again.
class KeptTexels {
public:
    /// Keeps references to all. `owners` is from find_owners().
    KeptTexels(const BakeContext& bake, const Atlas& atlas, std::span<const std::vector<std::uint32_t>> owners);

    /// Whether any texels are not among those of find_new().
    [[nodiscard]] bool has_any() const { return old_clusters_ > 0; }
    /// First: the texels of new charts, and those beside surfaces that have come or gone. Every pass paints them.
    [[nodiscard]] Texels find_new();
    /// For all the others.
    void add_viewpoints(std::vector<Viewpoint>& viewpoints) const;

    // For each pass, in this order.

    /// Returns the other texels that it must paint.
    [[nodiscard]] Texels start_pass(const LightPass& pass);
    /// For what has been kept, and for what is carried over. `texels` are about to be gathered.
    void adapt(const Texels& texels, TexelQuality& quality) const;
    /// `gather` has finished with `gathered`, which are the stale texels that the pass reaches.
    void note_light(const LightPass& pass, const Texels& gathered, const TexelGather& gather);
    /// As in its ClusterFate.
    [[nodiscard]] float carried_share(const Texel& texel) const { return carried_[cluster_of(texel)]; }
    /// Takes the error of the texels that were gathered, and returns that of all.
    [[nodiscard]] TexelError note_error(std::uint32_t source, const TexelError& error);
    [[nodiscard]] std::uint64_t kept_in_pass() const { return kept_in_pass_; }
    void finish_pass(const LightPass& pass, const Texels& gathered);

    /// Fills blank canvases from part `name` of the cache, and marks what is known and what is kept.
    void restore(const std::string& name, std::span<Canvas> canvases) const;
    void store(const std::string& name, std::span<const Canvas> canvases, bool have_changed) const;

    // After all passes.

    /// The texels that any pass has painted, or else all. `made` are those of find_new().
    [[nodiscard]] Texels find_again(bool wants_all, const Texels& made) const;
    [[nodiscard]] TexelArea area() const;
    void save() const;

private:
    static constexpr std::uint32_t no_texel = SiteClusters::none;

    /// What one pass knows of each cluster.
    struct PassLight {
        std::vector<std::vector<ClusterLight>> lights;  ///< By source.
        std::vector<std::vector<TexelError>> errors;    ///< Likewise.
        std::vector<float> rays;

        static void transfer(auto& archive, auto& self) { archive(self.lights, self.errors, self.rays); }
    };

    [[nodiscard]] std::size_t place_of(const Texel& texel) const {
        return std::size_t{texel.y} * atlas_.pages[atlas_.charts[texel.chart].page][0] + texel.x;
    }
    [[nodiscard]] std::uint32_t cluster_of(const Texel& texel) const {
        return places_[atlas_.charts[texel.chart].page][place_of(texel)];
    }
    [[nodiscard]] bool is_of_kept_chart(std::size_t page, std::size_t place) const {
        return owners_[page][place] != Canvas::no_owner && atlas_.charts[owners_[page][place]].is_kept;
    }
    void recall();
    /// The texels at the places for which `is_wanted(page, place)`.
    template <class IsWanted>
    [[nodiscard]] Texels find(const IsWanted& is_wanted) const;
    [[nodiscard]] Texels find_in(const std::vector<bool>& clusters) const;
    void add_clusters(const Texels& texels);

    const BakeContext& bake_;
    Rebake& rebake_;
    const Atlas& atlas_;
    std::span<const std::vector<std::uint32_t>> owners_;

    SiteClusters clusters_;
    std::size_t old_clusters_ = 0;                    ///< They come first.
    std::vector<std::uint32_t> numbers_;              ///< Here, of each cluster of the cache.
    std::vector<TexelArea> areas_;                    ///< For each cluster.
    std::vector<std::vector<std::uint32_t>> places_;  ///< For each page, the cluster at each place.
    std::vector<std::vector<bool>> is_unsettled_;     ///< Likewise: its texel must be made again.
    std::vector<bool> was_painted_;                   ///< For each old cluster, by any pass.

    // Of the pass under way, for each cluster.
    PassLight pass_;
    std::vector<bool> is_stale_;
    std::vector<float> carried_;
    std::uint64_t kept_in_pass_ = 0;
};

}  // namespace libprobe::bake
