#include "libprobe/runtime/gpu.hpp"

namespace libprobe::runtime {

std::string_view glsl_light_probes() noexcept {
    return
#include "libprobe.glsl.inc"
        ;
}

std::string_view glsl_reflections() noexcept {
    return
#include "libprobe_reflections.glsl.inc"
        ;
}

}  // namespace libprobe::runtime
