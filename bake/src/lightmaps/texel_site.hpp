#pragma once

#include "gather/gather.hpp"
#include "lightmaps/texels.hpp"

namespace libprobe::bake {

/// The irradiance, and then its slopes with the normal's x, y and z.
extern const Basis directional_basis;

/// Where a texel takes its light.
class TexelOrigins {
public:
    TexelOrigins(const Geometry& geometry, const Atlas& atlas, const Texel& texel);

    /// It refers to this object.
    [[nodiscard]] GatherSite site(const Basis& basis) const {
        return {std::span(origins_).first(count_), &basis, &Lights::for_probes, radius_};
    }
    [[nodiscard]] const Origin& first() const { return origins_[0]; }

private:
    std::array<Origin, 4> origins_;
    std::size_t count_ = 0;
    float radius_ = 0;
};

}  // namespace libprobe::bake
