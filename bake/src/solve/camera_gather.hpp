#pragma once

#include "solve/cell_reader.hpp"

namespace libprobe::bake {

/// Like Tracer::trace_camera_ray(), but only for CameraSample::indirect and the surface, from rays that end in the
/// solve. Each of `samples` leaves the same point, and sample i has the numbers `sequence` and `first` + i.
void gather_camera_ray(const SurfaceLight& surfaces, const Ray& ray, std::uint64_t sequence, std::uint32_t first,
                       std::span<CameraSample> samples);

}  // namespace libprobe::bake
