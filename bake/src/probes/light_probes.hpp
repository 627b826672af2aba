#pragma once

#include "receiver/receiver.hpp"

namespace libprobe::bake {

/// The volumes of the plan.
[[nodiscard]] std::unique_ptr<Receiver> light_probes(const BakeContext& context);

}  // namespace libprobe::bake
