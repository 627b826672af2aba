#pragma once

// The payloads of the chunks that hold light groups and light occlusion. Each reader returns false for a malformed
// one, and accepts only what a mix can use without a check.

#include "core/bricks.hpp"
#include "core/light_groups.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe {

/// All but the layers.
void write_group_table(const LightGroups& groups, ByteWriter& out);
[[nodiscard]] bool read_group_table(ByteReader& in, LightGroups& groups);

void write_layers(const Layers& layers, ByteWriter& out);
/// Those of a region count its probes as stored_numbers() does.
[[nodiscard]] bool read_probe_layers(ByteReader& in, const LightGroups& groups, VolumeLight& light);
/// One for each level of `page`.
[[nodiscard]] bool read_page_layers(ByteReader& in, const LightGroups& groups, const LightmapPage& page,
                                    std::vector<Layers>& levels);

void write_cubemap_layer(const CubemapLayer& layer, ByteWriter& out);
/// Adds it to `layers`, which are those of `probe`.
[[nodiscard]] bool read_cubemap_layer(ByteReader& in, const LightGroups& groups, const ReflectionProbe& probe,
                                      std::vector<CubemapLayer>& layers);

void write_occlusion(const Volume& volume, ByteWriter& out);
void write_occlusion(const BrickRegion& region, ByteWriter& out);
void write_occlusion(const LightmapPage& page, ByteWriter& out);
[[nodiscard]] bool read_occlusion(ByteReader& in, Volume& volume);
[[nodiscard]] bool read_occlusion(ByteReader& in, BrickRegion& region);
[[nodiscard]] bool read_occlusion(ByteReader& in, LightmapPage& page);

// These follow the occlusion of the same probes or page.

void write_sun_masks(const Volume& volume, ByteWriter& out);
void write_sun_masks(const BrickRegion& region, ByteWriter& out);
void write_sun_masks(std::span<const SunMasks> levels, ByteWriter& out);
[[nodiscard]] bool read_sun_masks(ByteReader& in, const LightGroups& groups, Volume& volume);
[[nodiscard]] bool read_sun_masks(ByteReader& in, const LightGroups& groups, BrickRegion& region);
[[nodiscard]] bool read_sun_masks(ByteReader& in, const LightGroups& groups, const LightmapPage& page,
                                  std::vector<SunMasks>& levels);

}  // namespace libprobe
