#pragma once

#include <optional>

#include "libprobe/bake/baked_file.hpp"
#include "libprobe/bake/export.hpp"
#include "libprobe/bake/gltf.hpp"

namespace libprobe::bake {

/// Job::export_to(). `level` may be empty.
[[nodiscard]] ExportReport export_bake(const BakedFile& baked, const GltfSource& level,
                                       const std::optional<Settings>& settings, const ExportRequest& request);

}  // namespace libprobe::bake
