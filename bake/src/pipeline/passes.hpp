#pragma once

#include "receiver/receiver.hpp"

namespace libprobe::bake {

using Receivers = std::vector<std::unique_ptr<Receiver>>;

/// Solves each lighting of a level, and has the receivers gather it: all the light at once, or the sources of its light
/// groups in as few passes as can share their rays. `groups` is null without them, and blank otherwise.
void run_passes(const BakeContext& bake, const Receivers& receivers, BakedGroups* groups, Report& report);

}  // namespace libprobe::bake
