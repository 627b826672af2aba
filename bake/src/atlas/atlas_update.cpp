#include "atlas/atlas_update.hpp"

#include <map>
#include <set>

#include "atlas/pages.hpp"
#include "io/archive.hpp"
#include "scene/instances.hpp"

namespace libprobe::bake {
namespace {

class AtlasUpdate {
public:
    AtlasUpdate(const Atlas& old, const AtlasEdit& edit, const Space& space)
        : old_(old),
          edit_(edit),
          space_(space),
          scene_(space.geometry.scene()),
          exemptions_(find_exemptions(scene_)),
          homes_(edit.old_scene.instances.size(), nowhere),
          old_layouts_(old.objects.size()),
          atlas_{old.texel_size, old.is_graded, old.gutter, old.wall_reach, old.side} {
        for (const ProbeLit& left : old.left_to_probes) {
            if (left.reason == ProbeLit::Reason::clutter) homes_.at(left.instance) = among_clutter;
        }
        for (std::uint32_t layout = 0; layout < old.layouts.size(); ++layout) {
            for (const std::uint32_t object : old.layouts[layout].objects) {
                old_layouts_.at(object) = layout;
                for (const std::uint32_t instance : old.objects[object].instances) homes_.at(instance) = object;
            }
        }
    }

    Atlas run(Scheduler& scheduler) && {
        std::vector<Parts> nodes = list_nodes();
        std::erase_if(nodes, [&](const Parts& parts) { return keep(parts); });
        std::erase_if(nodes, [&](const Parts& parts) { return copy_twin(parts); });
        add_new_layouts(scheduler);
        if (!edit_.reshaping.region.empty()) refit(scheduler);
        keep_pages_in_use();
        fill_pages(atlas_);
        atlas_.list_charts();
        return std::move(atlas_);
    }

private:
    using Parts = std::vector<std::uint32_t>;  ///< Instances that share a rectangle.
    static constexpr std::uint32_t nowhere = UINT32_MAX, among_clutter = UINT32_MAX - 1;

    [[nodiscard]] std::vector<Parts> list_nodes() const {
        std::map<std::tuple<std::uint64_t, std::uint32_t, float, bool>, Parts> by_node;
        for (std::uint32_t i = 0; i < scene_.instances.size(); ++i) {
            const Instance& instance = scene_.instances[i];
            if (exemptions_[i]) continue;
            by_node[{node_number(scene_, i), instance.origin.value_or(InstanceOrigin{}).copy,
                     instance.texel_size.value_or(old_.texel_size), instance.lightmap == LightmapUse::authored}]
                .push_back(i);
        }
        std::vector<Parts> nodes;
        nodes.reserve(by_node.size());
        for (auto& [key, parts] : by_node) nodes.push_back(std::move(parts));
        return nodes;
    }

    /// Whether the charts of an old instance of the same shape, which were made at `charted`, suit `instance`.
    [[nodiscard]] bool suits(std::uint32_t instance, std::uint32_t old, const Transform& charted) const {
        const Instance &now = scene_.instances[instance], &was = edit_.old_scene.instances[old];
        const auto use = [](const Instance& own) {
            return std::tie(own.lightmap, own.texel_size, own.is_decal, own.lod);
        };
        return use(now) == use(was) &&
               (now.transform == charted ||
                is_alike(scene_.meshes[now.mesh], to_eigen(charted).linear(), to_eigen(now.transform).linear()));
    }

    /// Returns whether the parts are those of one old object, or clutter.
    bool keep(const Parts& parts) {
        std::optional<std::uint32_t> home;
        std::map<std::uint32_t, std::uint32_t> by_old;
        Parts clutter;
        for (const std::uint32_t instance : parts) {
            const std::optional<std::uint32_t> old = edit_.earlier[instance];
            const std::uint32_t own = old ? homes_[*old] : nowhere;
            if (own == nowhere || (own != among_clutter && own != home.value_or(own)) ||
                !suits(instance, *old,
                       own == among_clutter ? edit_.old_scene.instances[*old].transform : old_.objects[own].charted))
                return false;
            own == among_clutter ? clutter.push_back(instance) : (void)(home = own, by_old[*old] = instance);
        }
        if (home && by_old.size() != old_.objects[*home].instances.size()) return false;
        for (const std::uint32_t instance : clutter) exemptions_[instance] = ProbeLit::Reason::clutter;
        if (!home) return true;
        Parts in_order;
        for (const std::uint32_t old : old_.objects[*home].instances) in_order.push_back(by_old.at(old));
        add_object(*home, in_order, true);
        if (old_.layouts[old_layouts_[*home]].tile) twins_.emplace(shapes_of(in_order), *home);
        return true;
    }

    /// A new instance of a mesh whose instances share their coordinates shares them too.
    bool copy_twin(const Parts& parts) {
        for (auto [twin, end] = twins_.equal_range(shapes_of(parts)); twin != end; ++twin) {
            const Object& model = old_.objects[twin->second];
            const auto suits_model = [&](std::uint32_t instance, std::uint32_t old) {
                return suits(instance, old, model.charted);
            };
            if (!std::ranges::equal(parts, model.instances, suits_model)) continue;
            add_object(twin->second, parts, false);
            return true;
        }
        return false;
    }

    [[nodiscard]] std::vector<std::uint64_t> shapes_of(const Parts& parts) const {
        std::vector<std::uint64_t> shapes(parts.size());
        std::ranges::transform(parts, shapes.begin(), [&](std::uint32_t instance) { return edit_.shapes[instance]; });
        return shapes;
    }

    void add_object(std::uint32_t model, const Parts& parts, bool takes_its_place) {
        // A mesh that was made unique keeps its coordinates, but an engine can no longer draw it with the others.
        Parts meshes(parts.size());
        std::ranges::transform(parts, meshes.begin(),
                               [&](std::uint32_t instance) { return scene_.instances[instance].mesh; });
        const auto [known, is_new] = layouts_.try_emplace({old_layouts_[model], meshes}, atlas_.layouts.size());
        if (is_new) {
            Layout& layout = atlas_.layouts.emplace_back(old_.layouts[old_layouts_[model]]);
            layout.objects.clear();
            for (LaidChart& laid : layout.charts) laid.is_kept = true;
        }
        atlas_.layouts[known->second].objects.push_back(static_cast<std::uint32_t>(atlas_.objects.size()));
        atlas_.objects.push_back(old_.objects[model]);
        atlas_.objects.back().instances = parts;
        atlas_.tile_places.push_back(takes_its_place ? old_.tile_places.at(model) : Atlas::TilePlace{});
        atlas_.tile_places.back().is_kept = takes_its_place;
        models_.push_back(model);
        has_layout_.insert(parts.begin(), parts.end());
    }

    void add_new_layouts(Scheduler& scheduler) {
        for (const std::uint32_t instance : has_layout_) exemptions_[instance] = ProbeLit::Reason::opted_out;
        Atlas added{old_.texel_size, old_.is_graded, old_.gutter, old_.wall_reach, old_.side};
        add_layouts(space_, exemptions_, added, scheduler);
        for (Layout& layout : added.layouts) {
            for (std::uint32_t& object : layout.objects) object += static_cast<std::uint32_t>(atlas_.objects.size());
            atlas_.layouts.push_back(std::move(layout));
        }
        std::ranges::move(added.objects, std::back_inserter(atlas_.objects));
        atlas_.tile_places.resize(atlas_.objects.size());
        atlas_.wall_cuts = (has_layout_.empty() ? 0 : old_.wall_cuts) + added.wall_cuts;
        std::ranges::copy_if(added.left_to_probes, std::back_inserter(atlas_.left_to_probes),
                             [&](const ProbeLit& left) { return !has_layout_.contains(left.instance); });
        atlas_.warnings = std::move(added.warnings);
        std::ranges::copy_if(old_.warnings, std::back_inserter(atlas_.warnings), [&](const Warning& warning) {
            return std::ranges::any_of(has_layout_, [&](std::uint32_t instance) {
                return scene_.instances[instance].name == warning.subject;
            });
        });
    }

    struct KeptChart {
        std::uint32_t layout, object, chart;
        bool lacks_back;
    };

    /// Those of the kept objects that are near the edit, by object.
    [[nodiscard]] std::vector<KeptChart> charts_to_refit(const ChartRefitter& refitter) const {
        std::vector<KeptChart> found;
        for (std::uint32_t index = 0; index < layouts_.size(); ++index) {
            const Layout& layout = atlas_.layouts[index];
            std::optional<std::set<std::pair<std::uint32_t, std::uint32_t>>> backs;  // By part and triangle.
            for (const std::uint32_t object : layout.objects) {
                for (std::uint32_t chart = 0; chart < layout.charts.size() && !layout.is_authored; ++chart) {
                    const LaidChart& laid = layout.charts[chart];
                    const std::uint32_t instance = atlas_.objects[object].instances[laid.part];
                    const float reach = refitter.reach_of(laid, atlas_.objects[object].texel_size);
                    if (!edit_.reshaping.region.intersects(grown(space_.geometry.bounds(instance), reach))) continue;
                    const bool is_sheet = !laid.is_back && space_.geometry.material(instance).double_sided;
                    if (is_sheet && !backs) backs = back_triangles(layout);
                    found.push_back({index, object, chart,
                                     is_sheet && !backs->contains({laid.part, laid.chart.polygons[0].triangle})});
                }
            }
        }
        return found;
    }

    static std::set<std::pair<std::uint32_t, std::uint32_t>> back_triangles(const Layout& layout) {
        std::set<std::pair<std::uint32_t, std::uint32_t>> triangles;
        for (const LaidChart& laid : layout.charts) {
            for (const Polygon& polygon : laid.chart.polygons) {
                if (laid.is_back) triangles.emplace(laid.part, polygon.triangle);
            }
        }
        return triangles;
    }

    void refit(Scheduler& scheduler) {
        constexpr std::size_t charts_per_task = 32;
        const ChartRefitter refitter(space_, atlas_, edit_.reshaping);
        const std::vector<KeptChart> charts = charts_to_refit(refitter);
        std::vector<Bytes> results;
        scheduler.run(list_stage(
            unwrap_stage, results, (charts.size() + charts_per_task - 1) / charts_per_task, [&](std::size_t task) {
                ByteWriter out;
                for (std::size_t i = task * charts_per_task; i < std::min(charts.size(), (task + 1) * charts_per_task);
                     ++i) {
                    const LaidChart& laid = atlas_.layouts[charts[i].layout].charts[charts[i].chart];
                    const Object& object = atlas_.objects[charts[i].object];
                    const Refit refit = refitter.refit({laid, object.texel_size, object.instances[laid.part],
                                                        old_.objects[models_[charts[i].object]].instances[laid.part],
                                                        charts[i].lacks_back});
                    Archive<ByteWriter>{out}(refit);
                }
                return out.take();
            }));
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::map<std::uint32_t, Refit>> by_object;
        for (auto chart = charts.begin(); const Bytes& result : results) {
            for (ByteReader in(result); in.remaining() > 0; ++chart) {
                Refit refit;
                Archive<ByteReader>{in}(refit);
                if (!refit.added.empty()) by_object[{chart->layout, chart->object}][chart->chart] = std::move(refit);
            }
        }
        for (const auto& [owner, refits] : by_object) replace_charts(owner.first, owner.second, refits);
        std::erase_if(atlas_.layouts, [](const Layout& layout) { return layout.objects.empty(); });
    }

    /// The object gets a loose layout of its own. Its other charts keep their texels.
    void replace_charts(std::uint32_t layout, std::uint32_t object, const std::map<std::uint32_t, Refit>& refits) {
        Layout& shared = atlas_.layouts[layout];
        const Atlas::TilePlace place = std::exchange(atlas_.tile_places[object], {});
        Layout own{{object}};
        for (std::uint32_t i = 0; i < shared.charts.size(); ++i) {
            const auto refit = refits.find(i);
            if (refit != refits.end()) std::ranges::copy(refit->second.added, std::back_inserter(own.charts));
            if (refit != refits.end() && !refit->second.keeps_chart) continue;
            LaidChart& laid = own.charts.emplace_back(shared.charts[i]);
            if (!shared.tile) continue;
            laid.page = place.page, laid.is_kept = place.is_kept;
            const Vector2 shift = place.is_kept ? place.offset : Vector2(-laid.chart.bounds().min());
            laid.chart.transform([&](const Vector2& point) -> Vector2 { return point + shift; });
        }
        std::erase(shared.objects, object);
        atlas_.layouts.push_back(std::move(own));
    }

    void keep_pages_in_use() {
        std::size_t pages = 0;
        const auto use = [&](std::uint32_t page) {
            pages = std::max<std::size_t>(pages, page == no_page ? 0 : page + 1);
        };
        for (const Layout& layout : atlas_.layouts) {
            for (const LaidChart& laid : layout.charts) use(laid.page);
            for (const std::uint32_t object : layout.objects) use(atlas_.tile_places[object].page);
        }
        atlas_.pages = old_.pages;
        atlas_.pages.resize(pages);
    }

    const Atlas& old_;
    const AtlasEdit& edit_;
    const Space& space_;
    const Scene& scene_;
    Exemptions exemptions_;
    std::vector<std::uint32_t> homes_;                                ///< The object of each old instance.
    std::vector<std::uint32_t> old_layouts_;                          ///< For each old object.
    std::multimap<std::vector<std::uint64_t>, std::uint32_t> twins_;  ///< Old objects with tiles, by their shapes.

    Atlas atlas_;
    // Of the objects that have old charts, which come first.
    std::vector<std::uint32_t> models_;
    std::map<std::pair<std::uint32_t, Parts>, std::size_t> layouts_;  ///< By the old layout and the meshes.
    std::set<std::uint32_t> has_layout_;                              ///< Their instances.
};

}  // namespace

Atlas update_atlas(const Atlas& old, const AtlasEdit& edit, const Space& space, Scheduler& scheduler) {
    return AtlasUpdate(old, edit, space).run(scheduler);
}

}  // namespace libprobe::bake
