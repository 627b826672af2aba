#pragma once

// The ranges of settings, however they were made. Each check throws an Error that names the field as a file spells it.

#include <optional>
#include <span>
#include <string_view>

#include "libprobe/bake/settings.hpp"
#include "libprobe/grid.hpp"

namespace libprobe::bake {

void validate(const Settings& settings);

// The parts that a Scene has too. `field` names the list in messages.
void validate(std::span<const VolumePlacement> volumes, std::optional<float> spacing, std::string_view field);
void validate(std::span<const ReflectionPlacement> probes, std::string_view field);
void validate(std::span<const Light> lights, std::string_view field);

// One item. `group` goes in front of its keys in messages.
void validate(const VolumePlacement& volume, std::string_view group);
void validate(const ReflectionPlacement& probe, std::string_view group);

/// The lattice of a valid volume; `spacing` is Settings::spacing. An axis without extent has one probe.
[[nodiscard]] Grid grid_of(const VolumePlacement& volume, std::optional<float> spacing = {});
void validate_group_name(std::string_view name, std::string_view field);
void validate_texel_size(std::optional<float> size, std::string_view field);
void validate_unit_scale(std::optional<float> metres);

}  // namespace libprobe::bake
