#pragma once

#include "receiver/receiver.hpp"

namespace libprobe::bake {

/// Those of the plan, or else one for each room.
[[nodiscard]] std::unique_ptr<Receiver> reflection_probes(const BakeContext& context);

}  // namespace libprobe::bake
