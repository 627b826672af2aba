#pragma once

#include <memory>
#include <vector>

#include "core/volume_tree.hpp"
#include "libprobe/snapshot.hpp"

namespace libprobe {

struct Volume;           // core/volume.hpp
struct BakedLightmaps;   // core/lightmap_chunks.hpp
struct LightGroups;      // core/light_groups.hpp
struct ReflectionProbe;  // core/reflection_probe.hpp

/// Everything that a baked file holds. The parts are shared, so that a live baker's next snapshot copies only those
/// that changed.
struct BakedLevel {
    std::vector<std::shared_ptr<const Volume>> volumes;
    std::vector<std::shared_ptr<const ReflectionProbe>> reflection_probes;
    bool is_preview = false;
    /// Whoever adds volumes sets this with index_volumes(), before any query.
    std::shared_ptr<const VolumeTree> tree;
    std::shared_ptr<const BakedLightmaps> lightmaps;  ///< May be null.
    std::shared_ptr<const LightGroups> groups;        ///< May be null.
};

}  // namespace libprobe
