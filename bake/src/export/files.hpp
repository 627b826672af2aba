#pragma once

// What the export formats share. Each writes its data files, and describes them in a JSON manifest.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/baked_level.hpp"
#include "core/reflection_probe.hpp"
#include "core/volume.hpp"
#include "export/export.hpp"
#include "export/folder.hpp"

namespace libprobe::bake {

/// With floats, which it prints in their shortest form.
using Manifest =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

struct BakedScene;  // export/baked_scene.hpp

/// "volume-2-great_hall". A name is any text, so only its ASCII letters and digits are kept; the index keeps it unique.
[[nodiscard]] std::string volume_stem(const Volume& volume, std::size_t index);
[[nodiscard]] std::string reflection_stem(std::size_t index);

[[nodiscard]] Manifest json_of(const Vec3& v);
[[nodiscard]] Manifest describe_volume(const Volume& volume);
[[nodiscard]] Manifest describe_reflection(const ReflectionProbe& probe);

/// The size of the box in which each probe is the centre of its own cell, as a GPU addresses texels.
[[nodiscard]] Vec3 cells_size(const Grid& grid);
[[nodiscard]] Vec3 centre_of(const Box& box);

/// storage_scale() for the coefficients of a volume.
[[nodiscard]] float coefficient_scale(const Volume& volume);

/// The bits of an IEEE half. A value beyond its range is clipped.
[[nodiscard]] std::uint16_t to_half(float value);

/// An EXR file of the mirror level, in the layout of a sky image.
[[nodiscard]] std::vector<std::byte> encode_panorama(const ReflectionProbe& probe);

[[nodiscard]] Manifest export_bevy_volume(const Volume& volume, const std::string& stem, ExportFolder& folder);
[[nodiscard]] Manifest export_bevy_reflection(const ReflectionProbe& probe, const std::string& stem,
                                              ExportFolder& folder);
/// `transform`, `falloff` and `parallax_correction`, for a probe of `level` that has a box.
[[nodiscard]] Manifest describe_bevy_region(const ReflectionProbe& probe, const BakedLevel& level);
[[nodiscard]] Manifest export_bevy_scene(const BakedScene& baked, bool use_zstd, ExportFolder& folder,
                                         ExportReport& report);
[[nodiscard]] Manifest export_godot(const BakedLevel& level, const BakedScene& baked, ExportFolder& folder,
                                    ExportReport& report);
[[nodiscard]] Manifest export_three_volume(const Volume& volume, const std::string& stem, ExportFolder& folder);
void export_three_loader(ExportFolder& folder);

}  // namespace libprobe::bake
