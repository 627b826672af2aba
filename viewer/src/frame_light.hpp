#pragma once

#include <memory>

#include "baked_light.hpp"
#include "libprobe/bake/inspect.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe::viewer {

/// The light of one frame.
struct FrameLight : bake::ChosenLighting {
    std::shared_ptr<const BakedLight> baked;
    /// The meshes and instances that go with the lightmap pages of `baked`. Every mix of one bake shares them.
    std::shared_ptr<const Lightmaps> lightmap_layout;
};

}  // namespace libprobe::viewer
