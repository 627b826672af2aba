#include "lightmaps/texels.hpp"

#include <map>

#include "atlas/rim.hpp"
#include "gather/grouping.hpp"
#include "unwrap/raster.hpp"

namespace libprobe::bake {
namespace {

// In texels.
constexpr float perch_height = 0.35f;
constexpr float least_site_area = 0.004f;  ///< A smaller scrap may lie across a wall by rounding alone.
constexpr int texels_per_band = 1 << 12;

/// Some rows of some charts.
struct Band {
    std::uint32_t first_chart, end_chart;
    int first_row = 0, end_row = INT32_MAX / 2;
};

struct Quarter {
    TexelSite site;  ///< In the middle of its largest polygon. The weight is the area of all.
    float largest = 0, size = 0;
};

class TexelMaker {
public:
    TexelMaker(const Space& space, const Atlas& atlas, std::uint32_t chart, BurialMemory& burials)
        : space_(space),
          burials_(burials),
          chart_(chart),
          placed_(atlas.charts[chart]),
          page_width_(atlas.pages[placed_.page][0]),
          side_(space.geometry, placed_.instance, placed_.is_back) {}

    /// `marks` are those of its page, or empty.
    void make(int first_row, int end_row, std::span<const TexelChoice::Mark> marks, std::vector<Texel>& texels) const {
        const Chart& chart = *placed_.chart;
        const Rectangle box = chart.bounds();
        const int left = cell_of(box.min().x(), 1), width = cell_of(box.max().x(), 1) + 1 - left;
        first_row = std::max(first_row, cell_of(box.min().y(), 1));
        end_row = std::min(end_row, cell_of(box.max().y(), 1) + 1);
        std::vector<std::array<Quarter, 4>> quarters(std::size_t{1} * width * std::max(0, end_row - first_row));
        Dicer dicer(0.5f);
        for (const Polygon& polygon : chart.polygons) {
            float size = 0;
            dicer.dice(chart.outline(polygon), 2 * first_row, 2 * end_row,
                       [&](int column, int row, std::span<const ChartPoint> part) {
                           Quarter& quarter =
                               quarters[(row / 2 - first_row) * width + std::clamp(column / 2 - left, 0, width - 1)]
                                       [row % 2 * 2 + column % 2];
                           const float area = std::abs(signed_area(part));
                           quarter.site.weight += area;
                           if (!(area > quarter.largest)) return;
                           if (size == 0) size = texel_size_of(polygon);
                           const ChartPoint middle = centroid(part);
                           quarter = {{polygon.triangle, middle.u, middle.v, quarter.site.weight}, area, size};
                       });
        }
        const std::size_t first_texel = texels.size();
        for (int i = 0; std::array<Quarter, 4> & four : quarters) {
            const Vector2 at = placed_.offset + Vector2(left + i % width, first_row + i / width);
            ++i;
            Texel texel{chart_, static_cast<std::uint16_t>(at.x()), static_cast<std::uint16_t>(at.y())};
            if (!marks.empty() && marks[std::size_t{texel.y} * page_width_ + texel.x] != TexelChoice::Mark::wanted)
                continue;
            std::ranges::sort(four, std::greater{}, [](const Quarter& quarter) { return quarter.site.weight; });
            texel.size = four[0].size;
            if (four[0].site.weight < least_site_area || !std::isnormal(texel.size)) continue;
            for (int k = 0; k < 4 && four[k].site.weight >= least_site_area; ++k) texel.sites[k] = four[k].site;
            settle(texel);
            texels.push_back(texel);
        }
        const std::span made = std::span(texels).subspan(first_texel);
        move_to_slivers(made, first_row, end_row);
        for (Texel& texel : made) {
            if (texel.is_hidden == 0 && is_deep_in_gap(texel)) texel.is_hidden = 1;
            fit_disc(texel);
        }
    }

private:
    /// Where a texel is flat, whole and clear of walls, its samples may start anywhere on a disc.
    void fit_disc(Texel& texel) const {
        if (!(texel.cover > 0.999f && texel.clearance > texel.size)) return;
        const SidePoint first = side_.at(texel.sites[0].triangle, texel.sites[0].u, texel.sites[0].v);
        for (const auto& [triangle, u, v, weight] : texel.sites) {
            const SidePoint point = side_.at(triangle, u, v);
            if (!(side_.shading(triangle, u, v, point.normal).normal.dot(point.normal) > 0.99999f &&
                  point.normal.dot(first.normal) > 0.999999f &&
                  std::abs(point.normal.dot(point.position - first.position)) < point.tolerance))
                return;
        }
        const Vector3 aside = to_eigen(texel.position) - first.position;
        const Vector3 centre = first.position + (aside - first.normal * first.normal.dot(aside));

        // The disc reaches past the sites. If the surface folds up there, however gently, samples would start behind
        // it, which in a thin shell is outdoors. These rays lie in the disc, and end at the corners of an octagon round
        // it.
        constexpr int ways = 8;
        const Frame frame(first.normal);
        const float radius = texel.size / std::sqrt(pi);
        for (int i = 0; i < ways; ++i) {
            const float angle = 2 * pi * i / ways;
            const Ray spoke{centre, frame.to_world({std::cos(angle), std::sin(angle), 0}),
                            radius / std::cos(pi / ways)};
            if (space_.geometry.occluded(spoke, Surfaces::all)) return;
        }
        texel.position = to_vec3(centre), texel.normal = to_vec3(first.normal), texel.radius = radius;
    }

    /// As between a ceiling and the slab above it. Light creeps in there by long paths, which cost more than all that
    /// can be seen. An eye would have to look along the gap within 7 degrees.
    [[nodiscard]] bool is_deep_in_gap(const Texel& texel) const {
        constexpr float highest_roof = 0.5f;  // Texels.
        constexpr float depth_over_height = 8;
        constexpr int ways = 8;
        if (texel.clearance > highest_roof * texel.size) return false;
        const Vector3 perch = to_eigen(texel.perch), normal = to_eigen(texel.normal);
        // In so narrow a gap, the perch is half way up.
        const auto roof = space_.geometry.intersect({perch, normal, highest_roof * texel.size / 2}, Surfaces::solid);
        if (!roof) return false;
        const Frame frame(normal);
        const float depth = depth_over_height * 2 * roof->distance;
        for (int i = 0; i < ways; ++i) {
            const float angle = 2 * pi * i / ways;
            const Vector3 to_roof = frame.to_world({depth * std::cos(angle), depth * std::sin(angle), roof->distance});
            if (!space_.blocked(perch, perch + 2 * to_roof)) return false;
        }
        return true;
    }

    /// A hidden texel takes its light from any sliver of it that can be seen.
    void move_to_slivers(std::span<Texel> texels, int first_row, int end_row) const {
        constexpr int most_parts_tried = 4;  // Of the polygons in one texel.
        std::map<std::pair<int, int>, std::pair<Texel*, int>> hidden;
        for (Texel& texel : texels) {
            if (texel.is_hidden != 0) hidden[{texel.x, texel.y}] = {&texel, most_parts_tried};
        }
        Dicer dicer(1);
        const Eigen::Vector2i offset = placed_.offset.cast<int>();
        for (const Polygon& polygon : placed_.chart->polygons) {
            if (hidden.empty()) break;
            dicer.dice(placed_.chart->outline(polygon), first_row, end_row,
                       [&](int column, int row, std::span<const ChartPoint> part) {
                           const auto found = hidden.find({offset.x() + column, offset.y() + row});
                           if (found == hidden.end() || std::abs(signed_area(part)) < least_site_area) return;
                           auto& [texel, tries] = found->second;
                           const std::optional<ChartPoint> place =
                               find_sliver(space_, burials_, side_, polygon, part, texel->size);
                           if (place) move_to(*texel, {polygon.triangle, place->u, place->v, 1});
                           if (place || --tries == 0) hidden.erase(found);
                       });
        }
    }

    void move_to(Texel& texel, const TexelSite& sliver) const {
        const SidePoint point = side_.at(sliver.triangle, sliver.u, sliver.v);
        texel.sites = {sliver};
        texel.position = to_vec3(point.position);
        texel.cover = least_site_area;
        texel.is_hidden = 0;
        feel_around(texel, side_.perch(point, sliver_perch * texel.size), point.normal);
    }

    [[nodiscard]] float texel_size_of(const Polygon& polygon) const {
        const auto outline = placed_.chart->outline(polygon);
        const auto [a, b, c] = space_.geometry.corners({placed_.instance, polygon.triangle});
        float share = 0;
        for (std::size_t i = 2; i < outline.size(); ++i) {
            const auto from_first = [&](std::size_t k) {
                return Vector2(outline[k].u - outline[0].u, outline[k].v - outline[0].v);
            };
            share += cross(from_first(i - 1), from_first(i));
        }
        return std::sqrt((b - a).cross(c - a).norm() / 2 * std::abs(share / signed_area(outline)));
    }

    /// Returns whether the back of a surface is near, as it is inside a solid.
    bool feel_around(Texel& texel, const Vector3& perch, const Vector3& normal) const {
        constexpr int level_feelers = 8, feelers = 12;
        const Frame frame(normal);
        const float length = feeler_texels * texel.size;
        texel.perch = to_vec3(perch);
        texel.clearance = length;
        float nearness = 0;
        bool is_behind = false;
        for (int i = 0; i < feelers; ++i) {
            const float angle = pi / 4 * (i < level_feelers ? i : 2 * i + 1), rise = i < level_feelers ? 0 : 1.4f;
            const Vector3 direction = frame.to_world(Vector3(std::cos(angle), std::sin(angle), rise).normalized());
            const auto hit = space_.geometry.intersect({perch, direction, length}, Surfaces::all_but_glass);
            nearness += 1 / (texel.size / 4 + (hit ? hit->distance : length));
            if (!hit) continue;
            texel.clearance = std::min(texel.clearance, 0.9f * hit->distance);  // A wall lies between two feelers.
            is_behind |= hit->normal.dot(direction) > 0 && hit->distance < hidden_margin * 1.5f * texel.size;
        }
        texel.openness = std::log(feelers / nearness);
        return is_behind;
    }

    /// Keeps the sites that are in the open, and on one side of any wall.
    void settle(Texel& texel) const {
        struct Candidate {
            TexelSite site;
            SidePoint point;
            Vector3 perch;
            bool is_hidden;
        };
        std::array<Candidate, 4> storage;
        std::span<Candidate> sites(
            storage.data(), std::ranges::count_if(texel.sites, [](const TexelSite& site) { return site.weight > 0; }));
        for (std::size_t k = 0; k < sites.size(); ++k) {
            const SidePoint point = side_.at(texel.sites[k].triangle, texel.sites[k].u, texel.sites[k].v);
            const Vector3 perch = side_.perch(point, perch_height * texel.size);
            sites[k] = {texel.sites[k], point, perch,
                        (perch - point.position).norm() < 0.99f * perch_height * texel.size &&
                            is_covered(side_, point, texel.size)};
        }
        const bool is_behind = feel_around(texel, sites[0].perch, sites[0].point.normal);
        const auto is_apart = [&](const Candidate& other) { return space_.blocked(sites[0].perch, other.perch); };
        const bool is_parted = texel.clearance < 2 * texel.size && std::ranges::any_of(sites, is_apart);
        if (is_behind || is_parted) {
            const auto is_buried = [&](const Candidate& site) {
                return burials_.is_buried(site.perch, burial_reach * texel.size);
            };
            const bool is_first_buried = is_buried(sites[0]);
            for (Candidate& site : sites)
                site.is_hidden = site.is_hidden || (is_parted && is_apart(site) ? is_buried(site) : is_first_buried);
        }
        const auto open = std::ranges::find(sites, false, &Candidate::is_hidden);
        texel.is_hidden = open == sites.end() ? 1 : 0;
        if (open != sites.end() && open != sites.begin()) {
            sites = {open, sites.end()};
            feel_around(texel, sites[0].perch, sites[0].point.normal);
        }

        texel.sites = {};
        Vector3 offset = Vector3::Zero(), normal = Vector3::Zero();
        for (std::size_t kept = 0; const Candidate& candidate : sites) {
            const auto& [site, point, perch, is_hidden] = candidate;
            if (is_hidden != sites[0].is_hidden || (is_parted && is_apart(candidate))) continue;
            texel.sites[kept++] = site;
            texel.cover += site.weight;
            offset += site.weight * (point.position - sites[0].point.position);
            normal += site.weight * side_.shading(site.triangle, site.u, site.v, point.normal).normal;
        }
        for (TexelSite& site : texel.sites) site.weight /= texel.cover;
        texel.position = to_vec3(sites[0].point.position + offset / texel.cover);
        texel.normal = to_vec3(normal.squaredNorm() > 1e-12f ? normal.normalized() : sites[0].point.normal);
    }

    const Space& space_;
    BurialMemory& burials_;
    std::uint32_t chart_;
    const PlacedChart& placed_;
    std::uint32_t page_width_;
    Side side_;
};

std::vector<Band> bands_of(const Atlas& atlas) {
    std::vector<Band> bands;
    float texels = infinity;
    for (std::uint32_t i = 0; i < atlas.charts.size(); ++i) {
        const Rectangle box = atlas.charts[i].chart->bounds();
        const Vector2 size = box.sizes().array() + 1;
        if (size.prod() > texels_per_band) {
            const int rows = 1 + texels_per_band / static_cast<int>(size.x());
            for (int row = cell_of(box.min().y(), 1); row <= cell_of(box.max().y(), 1); row += rows)
                bands.push_back({i, i + 1, row, row + rows});
            texels = infinity;
        } else {
            if (texels > texels_per_band) bands.push_back({i, i}), texels = 0;
            bands.back().end_chart = i + 1;
            texels += size.prod();
        }
    }
    return bands;
}

std::vector<Band> bands_of(const Atlas& atlas, const TexelChoice& choice) {
    std::vector<Band> bands;
    for (std::uint32_t i = 0; i < atlas.charts.size(); ++i) {
        const PlacedChart& placed = atlas.charts[i];
        const auto [first, end] = choice.rows[placed.owner];
        if (first >= end) continue;
        const int rows = 1 + texels_per_band / static_cast<int>(placed.chart->bounds().sizes().x() + 1);
        const auto offset = static_cast<int>(placed.offset.y());
        for (int row = first; row < end; row += rows)
            bands.push_back({i, i + 1, row - offset, std::min(end, row + rows) - offset});
    }
    return bands;
}

void drop_hidden_near_open(const Atlas& atlas, const TexelChoice* choice, std::vector<Texel>& texels) {
    std::vector<std::vector<std::uint32_t>> open_owners;
    open_owners.reserve(atlas.pages.size());
    for (const auto& [width, height] : atlas.pages) open_owners.emplace_back(std::size_t{width} * height, UINT32_MAX);
    for (std::size_t page = 0; choice != nullptr && page < open_owners.size(); ++page) {
        for (std::size_t i = 0; i < open_owners[page].size(); ++i) {
            if (choice->marks[page][i] == TexelChoice::Mark::open) open_owners[page][i] = choice->owners[page][i];
        }
    }
    for (const Texel& texel : texels) {
        const PlacedChart& chart = atlas.charts[texel.chart];
        if (texel.is_hidden == 0)
            open_owners[chart.page][std::size_t{texel.y} * atlas.pages[chart.page][0] + texel.x] = chart.owner;
    }
    std::erase_if(texels, [&](const Texel& texel) {
        if (texel.is_hidden == 0) return false;
        const PlacedChart& chart = atlas.charts[texel.chart];
        const auto width = static_cast<int>(atlas.pages[chart.page][0]),
                   height = static_cast<int>(atlas.pages[chart.page][1]);
        for (int y = std::max(0, texel.y - hidden_margin); y < std::min(height, texel.y + hidden_margin + 1); ++y) {
            for (int x = std::max(0, texel.x - hidden_margin); x < std::min(width, texel.x + hidden_margin + 1); ++x) {
                if (open_owners[chart.page][y * width + x] == chart.owner) return true;
            }
        }
        return false;
    });
}

void order_nearby(std::span<Texel> texels, std::size_t run) {
    std::vector<Vec3> positions(texels.size());
    std::ranges::transform(texels, positions.begin(), &Texel::position);
    std::vector<std::uint32_t> order = group_nearby(positions, run);
    // In place, cycle by cycle, since texels are most of a bake's memory.
    for (std::uint32_t start = 0; start < order.size(); ++start) {
        for (std::uint32_t at = start; order[at] != at;) {
            const std::uint32_t from = std::exchange(order[at], at);
            if (from == start) break;
            std::swap(texels[at], texels[from]);
            at = from;
        }
    }
}

}  // namespace

void Texels::append(const Texels& more) {
    const auto count = static_cast<std::uint32_t>(all.size());
    all.insert(all.end(), more.all.begin(), more.all.end());
    for (const auto& [first, end] : more.patches) patches.push_back({count + first, count + end});
}

Texels find_texels(const Space& space, const Atlas& atlas, Scheduler& scheduler, const TexelChoice* choice) {
    const std::vector<Band> bands = choice != nullptr ? bands_of(atlas, *choice) : bands_of(atlas);
    if (bands.empty()) return {};
    std::vector<std::vector<Texel>> lists;
    scheduler.run(list_stage(unwrap_stage, lists, bands.size(), [&](std::size_t task) {
        std::vector<Texel> texels;
        BurialMemory burials(space);
        for (std::uint32_t chart = bands[task].first_chart; chart < bands[task].end_chart; ++chart) {
            const auto marks =
                choice != nullptr ? choice->marks[atlas.charts[chart].page] : std::span<const TexelChoice::Mark>();
            TexelMaker(space, atlas, chart, burials).make(bands[task].first_row, bands[task].end_row, marks, texels);
        }
        return texels;
    }));
    Texels texels;
    std::size_t count = 0;
    for (const std::vector<Texel>& list : lists) count += list.size();
    texels.all.reserve(count);
    for (std::vector<Texel>& list : lists) std::ranges::copy(std::exchange(list, {}), std::back_inserter(texels.all));
    drop_hidden_near_open(atlas, choice, texels.all);

    std::span<Texel> rest = texels.all;
    for (int facing = 0; facing < 6; ++facing) {
        const std::span<Texel> alike(rest.begin(), std::partition(rest.begin(), rest.end(), [&](const Texel& texel) {
                                         return normal_class(to_eigen(texel.normal)) == facing;
                                     }));
        order_nearby(alike, Texels::patch_size);
        for (std::size_t at = 0; at < alike.size(); at += Texels::patch_size) {
            const std::span<Texel> patch = alike.subspan(at, std::min(Texels::patch_size, alike.size() - at));
            order_nearby(patch, Texels::group_size);
            const auto first = static_cast<std::uint32_t>(patch.data() - texels.all.data());
            texels.patches.push_back({first, first + static_cast<std::uint32_t>(patch.size())});
        }
        rest = rest.subspan(alike.size());
    }
    return texels;
}

Texels texels_where(const Texels& texels, const std::function<bool(const Texel&)>& is_wanted) {
    Texels some;
    for (const auto& [first, end] : texels.patches) {
        const auto start = static_cast<std::uint32_t>(some.all.size());
        std::ranges::copy_if(std::span(texels.all).subspan(first, end - first), std::back_inserter(some.all),
                             is_wanted);
        if (some.all.size() > start) some.patches.push_back({start, static_cast<std::uint32_t>(some.all.size())});
    }
    return some;
}

}  // namespace libprobe::bake
