#include "atlas/atlas.hpp"

#include "atlas/authored.hpp"
#include "atlas/pages.hpp"

namespace libprobe::bake {
namespace {

/// What a level comes to if the settings leave the size open, within a factor of two.
constexpr double final_texels = 1 << 20;
/// A preview's texels are so many times as wide then.
constexpr double preview_coarseness = 2.5;
/// Past this, a level with a size of its own is graded too.
constexpr double most_even_texels = 1 << 22;
constexpr std::size_t fewest_texels_of_chart = 16;

/// The next of 1, 1.25, 1.6, 2, 2.5, ... times a power of ten, so that small edits of a level leave it as it is.
float round_size(double size) {
    const double decade = std::pow(10.0, std::floor(std::log10(size)));
    for (const double step : {1.0, 1.25, 1.6, 2.0, 2.5, 3.2, 4.0, 5.0, 6.4, 8.0}) {
        if (step * decade >= 0.999 * size) return static_cast<float>(step * decade);
    }
    return static_cast<float>(10 * decade);
}

struct Unwrapped {
    float texel_size = 0;
    bool is_graded = false;
    Objects objects;
    std::vector<Piece> pieces;
    double texels = 0;
};

Unwrapped unwrap_level(const Space& space, const Exemptions& exemptions, float texel_size, bool may_grade,
                       Scheduler& scheduler) {
    Unwrapped level{texel_size, may_grade, unwrap_objects(space.geometry.scene(), exemptions, texel_size, scheduler)};
    for (const Object& object : level.objects.all) {
        for (const std::uint32_t part : object.unwrapped)
            level.texels += static_cast<double>(fewest_texels_of_chart * level.objects.unwrapped[part].size());
    }
    check_texel_count(level.texels);
    level.pieces = choose_pieces(space, level.objects, may_grade, scheduler);
    level.texels = texels_with_gutters(level.objects, level.pieces);
    return level;
}

Unwrapped unwrap_level(const Space& space, std::optional<float> texel_size, bool is_preview, Scheduler& scheduler) {
    const Scene& scene = space.geometry.scene();
    const Exemptions exemptions = find_exemptions(scene);
    double area = 0, largest = 0, own_texels = 0;
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        const double own_area = exemptions[i] ? 0 : surface_area(scene, instance);
        if (instance.texel_size) own_texels += own_area / std::pow(*instance.texel_size, 2);
        if (!instance.texel_size) area += own_area, largest = std::max(largest, own_area);
    }
    check_texel_count(own_texels);
    if (texel_size)
        return unwrap_level(space, exemptions, *texel_size, area / std::pow(*texel_size, 2) > most_even_texels,
                            scheduler);

    // The area gives the largest size that could be needed. What grading then saves is spent on smaller texels.
    const double coarseness = is_preview ? preview_coarseness : 1,
                 usual_texels = final_texels / (coarseness * coarseness);
    // Bounced light has little detail under 2.5 cm. A small model still gets a hundred texels across, down to 1 mm.
    const double finest = coarseness * (area > 0 ? std::clamp(std::sqrt(area) / 100, 0.001, 0.025) : 0.025);
    constexpr double share_under_triangles = 0.6;
    const auto size_for = [&](double some) {
        return std::max(finest, std::sqrt(some / share_under_triangles / usual_texels));
    };
    const double even = size_for(area);
    // Where one mesh is most of the level, it is likely a ground, which grading only shrinks once texels are small.
    double size = largest > area / 2 ? std::clamp(size_for(2 * (area - largest)), even / 4, even) : even;
    for (int tries = 1;; ++tries) {
        Unwrapped level = unwrap_level(space, exemptions, round_size(size), true, scheduler);
        const double share = std::max(level.texels - own_texels, 1.0) / usual_texels;
        const bool is_settled = share > 1.5 ? size >= even : share > 0.5 || size <= finest;
        if (is_settled || tries == 6) return level;
        size = std::clamp(level.texel_size * std::max(0.1, std::sqrt(share)), finest, even);
    }
}

void lay_out(const Space& space, Unwrapped level, Atlas& atlas, Scheduler& scheduler) {
    check_texel_count(level.texels);
    check_page_count(level.texels / std::pow(atlas.side * atlas.gutter.cell, 2));
    const std::vector<Piece> pieces = cut_pieces(space, level.objects, level.pieces, atlas.wall_reach, scheduler);
    const std::vector<SharedPieces> shared =
        share_pieces(space, level.objects, level.pieces, pieces, atlas.wall_reach, scheduler);
    atlas.layouts = make_layouts(level.objects, shared, atlas.gutter, atlas.side);
    atlas.wall_cuts = pieces.size() - level.pieces.size();
    add_authored_layouts(space.geometry.scene(), level.objects, atlas.gutter, atlas.side, atlas.layouts,
                         atlas.warnings);
    atlas.objects = std::move(level.objects.all);
    atlas.tile_places.resize(atlas.objects.size());
    atlas.left_to_probes = std::move(level.objects.left_to_probes);
}

}  // namespace

void Atlas::list_charts() {
    first_charts.resize(objects.size());
    for (const Layout& layout : layouts) {
        for (const std::uint32_t object : layout.objects) {
            const auto first = first_charts[object] = static_cast<std::uint32_t>(charts.size());
            const auto [page, offset, is_kept] = tile_places[object];
            for (const LaidChart& laid : layout.charts) {
                charts.push_back({&laid.chart, offset, objects[object].instances[laid.part],
                                  layout.tile ? page : laid.page, laid.is_back, laid.coarseness > 1,
                                  layout.is_authored ? first : static_cast<std::uint32_t>(charts.size()),
                                  layout.tile ? is_kept : laid.is_kept});
            }
        }
    }
}

double Atlas::texels() const {
    double count = 0;
    for (const auto& [width, height] : pages) count += static_cast<double>(width) * height;
    return count;
}

float Atlas::coverage() const {
    double covered = 0;
    for (const Layout& layout : layouts) {
        for (const LaidChart& laid : layout.charts)
            covered += laid.chart.area() * static_cast<double>(layout.objects.size());
    }
    return pages.empty() ? 0 : static_cast<float>(covered / texels());
}

void add_layouts(const Space& space, const Exemptions& exempt, Atlas& atlas, Scheduler& scheduler) {
    lay_out(space, unwrap_level(space, exempt, atlas.texel_size, atlas.is_graded, scheduler), atlas, scheduler);
}

Atlas make_atlas(const Space& space, const LightmapSettings& settings, bool is_preview, Scheduler& scheduler) {
    // A chart owns whole texels of the smallest level and whole blocks of BC6H, and all that a linear read there
    // reaches.
    const int smallest_texel = 1 << settings.mips;
    const Gutter gutter{std::max(smallest_texel, settings.format == LightmapFormat::bc6h ? 4 : 1),
                        std::max(Gutter{}.margin, 0.5f * smallest_texel)};
    const int side = static_cast<int>(settings.max_size) / page_step(gutter) * page_step(gutter) / gutter.cell;

    Unwrapped level = unwrap_level(space, settings.texel_size, is_preview, scheduler);
    // A linear read on each side reaches a texel's diagonal into a wall.
    Atlas atlas{level.texel_size, level.is_graded, gutter, 3.0f * static_cast<float>(smallest_texel), side};
    lay_out(space, std::move(level), atlas, scheduler);
    fill_pages(atlas);
    atlas.list_charts();
    return atlas;
}

}  // namespace libprobe::bake
