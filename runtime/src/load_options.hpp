#pragma once

#include "core/file_format.hpp"
#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::runtime {

[[nodiscard]] inline FileParts parts_for(const LoadOptions& options) {
    return {.reflections = options.reflections, .leak_data = options.leak_guard, .groups = options.light_groups};
}

}  // namespace libprobe::runtime
