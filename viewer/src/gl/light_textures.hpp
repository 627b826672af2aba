#pragma once

#include <optional>

#include "gl/program.hpp"
#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::viewer {

/// The two textures that the runtime's shaders read.
class LightTextures {
public:
    /// Uploads whatever differs from the last set. Throws std::runtime_error if it is too large for the GPU.
    void update(const runtime::ProbeSet& probes);
    void bind(gl::Program& program) const;

private:
    std::optional<runtime::ProbeSet> uploaded_;
    gl::Object buffer_;
    gl::Texture rows_, atlas_;
};

}  // namespace libprobe::viewer
