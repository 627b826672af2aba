#pragma once

// The largest input that the baker takes. Each is checked before the memory is allocated, and stated in docs/gltf.md.

#include <cstdint>

namespace libprobe::bake::limits {

inline constexpr std::uint64_t probes = 1 << 24;  ///< In all volumes together.
inline constexpr std::uint64_t volumes = 1024;
inline constexpr std::uint64_t adaptive_bytes = 1 << 30;  ///< Of one volume.
inline constexpr float min_brick_spacing = 0.001f, max_brick_spacing = 1000;
inline constexpr std::uint64_t reflection_probes = 256;
inline constexpr std::uint32_t min_reflection_resolution = 8, max_reflection_resolution = 2048;
inline constexpr std::uint64_t reflection_texels = 1 << 28;  ///< In the sharpest level of all cubemaps together.
inline constexpr std::uint32_t samples = 1 << 30;            ///< Paths for one probe.
inline constexpr std::uint64_t lightmap_texels = 1 << 25;    ///< In all pages together.
inline constexpr std::uint64_t lightmap_pages = 1024;
inline constexpr std::uint32_t min_lightmap_page = 64;
inline constexpr float min_texel_size = 0.001f, max_texel_size = 1e6f;

inline constexpr std::uint64_t stored_triangles = 100'000'000;  ///< With each mesh counted once.
inline constexpr std::uint64_t triangles = 2'000'000'000;       ///< With instances counted.
inline constexpr std::uint64_t instances = 1 << 22;
inline constexpr std::uint64_t lights = 1 << 16;
inline constexpr std::uint64_t light_groups = 1024;  ///< With those of the time of day.
inline constexpr std::uint32_t occlusion_channels = 4;
/// Metres from the origin along any axis. Well short of 1.8e18, past which Embree ignores a triangle.
inline constexpr float coordinate = 1e12f;
/// Any colour or intensity, so that products of two and sums over all paths stay finite.
inline constexpr float brightness = 1e15f;

inline constexpr std::uint64_t image_side = 16384;
inline constexpr std::uint64_t texels = std::uint64_t{1} << 32;  ///< In all textures together: 16 GiB.

inline constexpr int node_depth = 1024;
inline constexpr int json_depth = 64;
/// In an accessor without a buffer view, which takes no room in the file however long it claims to be.
inline constexpr std::uint64_t unstored_elements = 1 << 22;
inline constexpr std::uint64_t file_bytes = std::uint64_t{1} << 32;     ///< A scene, buffer or image.
inline constexpr std::uint64_t ies_bytes = 1 << 26, ies_angles = 3601;  ///< The second is of each kind.
inline constexpr std::uint64_t cookie_side = 4096;
inline constexpr std::uint64_t settings_bytes = 1 << 22;

}  // namespace libprobe::bake::limits
