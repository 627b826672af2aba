#pragma once

// The rules of docs/defaults.md that go by shapes, and so need rays.

#include <set>

#include "geometry/geometry.hpp"
#include "gltf/read_level.hpp"
#include "scene/instances.hpp"

namespace libprobe::bake {

/// A level as its file has it, and what the rules have made of it so far. Rays see the first alone.
class DraftLevel {
public:
    /// Keeps references to both.
    DraftLevel(gltf::ReadLevel& read, const Settings& given);

    /// Whether a rule may change an instance.
    [[nodiscard]] bool is_open_to_rules(std::uint32_t instance) const {
        return !hints[instance].is_kept && scene.instances[instance].casts_shadow;
    }
    [[nodiscard]] Blocking blocking(TriangleId id) const {
        return blocking_[id.instance].empty() ? Blocking::both_ways : blocking_[id.instance][id.triangle];
    }
    void set_blocking(TriangleId id, Blocking blocking);
    /// Lists a rule in the report, once for each node. `what` follows the node's name.
    void note(const char* rule, std::uint32_t instance, std::string_view what);
    /// Writes the blocking to the scene. No ray may follow.
    void finish();

    Scene& scene;
    const Settings& settings;
    std::span<const gltf::InstanceHints> hints;
    const Geometry geometry;
    const std::vector<Bounds> bounds = instance_bounds(scene);

private:
    InstanceLabels labels_{scene};
    std::vector<std::vector<Blocking>> blocking_{scene.instances.size()};
    std::set<std::pair<std::string, std::uint64_t>> noted_;
};

void clear_sky_domes(DraftLevel& level);
void clear_bulbs(DraftLevel& level);
/// Finds decals, and the two sides of blended sheets.
void find_one_way_sheets(DraftLevel& level);
/// As in Scene. Follows the others.
[[nodiscard]] bool has_faint_emitters(const DraftLevel& level);

}  // namespace libprobe::bake
