#pragma once

#include "geometry/geometry.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe::bake {

/// Reads lightmaps as an engine would: from the file's own meshes and coordinates, with one linear fetch.
class LightmapReader {
public:
    /// `lightmaps` were baked from `scene`. Keeps a reference to them.
    LightmapReader(const Scene& scene, const Lightmaps& lightmaps);

    struct Reading {
        Color lux;
        float texel_size;  ///< Metres.
    };
    /// At a point of an instance, on the side of `normal`. `tolerance` is that of its triangle.
    /// Unset if that side has no lightmap.
    [[nodiscard]] std::optional<Reading> at(std::uint32_t instance, const Vector3& point, const Vector3& normal,
                                            float tolerance) const;

private:
    const Lightmaps& lightmaps_;
    std::vector<std::vector<Rgb>> pages_;
    Scene drawn_;  ///< An instance for each draw.
    Geometry geometry_;
};

}  // namespace libprobe::bake
