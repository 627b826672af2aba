#pragma once

#include "core/reflection_probe.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::bake {

/// A cubemap as BC6H.
struct CubemapBlocks {
    std::vector<std::uint32_t> words;  ///< For ReflectionProbe::blocks.
    float error = 0;                   ///< As Report::reflection_encoding_error.
};

[[nodiscard]] CubemapBlocks encode_cubemap(const ReflectionProbe& probe, Scheduler& scheduler);

}  // namespace libprobe::bake
