#include "render/shader_sources.hpp"

#include "libprobe/runtime/gpu.hpp"

namespace libprobe::viewer {

std::string_view shader_source(std::string_view name) {
    static const std::map<std::string_view, std::string_view> sources{
#include "shader_table.inc"
    };
    return sources.at(name);
}

gl::Sources probe_sources(std::initializer_list<std::string_view> names) {
    gl::Sources sources{runtime::glsl_light_probes(), runtime::glsl_reflections(), shader_source("basis.glsl")};
    for (const std::string_view name : names) sources.push_back(shader_source(name));
    return sources;
}

gl::Sources lighting_sources() {
    return probe_sources({"shadows.glsl", "lighting.glsl"});
}

}  // namespace libprobe::viewer
