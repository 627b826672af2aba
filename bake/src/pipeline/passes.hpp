#pragma once

#include "receiver/receiver.hpp"

namespace libprobe::bake {

using Receivers = std::vector<std::unique_ptr<Receiver>>;

/// Solves each lighting of a level, and has the receivers gather it: all the light at once, or each source of its light
/// groups in turn. `groups` is null without them, and blank otherwise.
void run_passes(const BakeContext& bake, const Receivers& receivers, BakedGroups* groups, Report& report);

}  // namespace libprobe::bake
