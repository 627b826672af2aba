#pragma once

#include <memory>
#include <vector>

#include "baked_light.hpp"

namespace libprobe::viewer {

/// The light of one frame.
struct FrameLight {
    std::vector<bake::Light> lights;
    std::shared_ptr<const BakedLight> baked;
};

}  // namespace libprobe::viewer
