#pragma once

#include <memory>

#include "baked_light.hpp"
#include "inspect/level_inspector.hpp"

namespace libprobe::viewer {

/// The light of one frame.
struct FrameLight : bake::ChosenLighting {
    std::shared_ptr<const BakedLight> baked;
};

}  // namespace libprobe::viewer
