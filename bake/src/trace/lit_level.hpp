#pragma once

#include "cache/irradiance_cache.hpp"
#include "trace/tracer.hpp"

namespace libprobe::bake {

/// What a ray runs through: one geometry, the sources that light it, and perhaps a cache of their light. It only refers
/// to them.
struct LitLevel {
    /// With one source, and no cache.
    LitLevel(const Tracer& tracer) : tracers{&tracer} {}

    BySource<const Tracer*> tracers{};  ///< They share their geometry.
    std::uint32_t sources = 1;
    IrradianceCache cache;

    [[nodiscard]] const Geometry& geometry() const { return tracers[0]->geometry(); }
    [[nodiscard]] bool has_cache() const { return cache.map != nullptr; }

    [[nodiscard]] LitLevel with(const IrradianceCache& other) const {
        LitLevel level = *this;
        level.cache = other;
        return level;
    }

    [[nodiscard]] LitLevel only(std::uint32_t source) const {
        return LitLevel(*tracers[source])
            .with({cache.map, cache.lights != nullptr ? cache.lights + source : nullptr, nullptr, cache.stride});
    }
};

}  // namespace libprobe::bake
