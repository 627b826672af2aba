#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"
#include "libprobe/bake/warning.hpp"

namespace libprobe::bake {

/// A .gltf or .glb file, on a disk or in memory.
struct GltfSource {
    GltfSource() = default;
    template <std::convertible_to<std::filesystem::path> Path>
    GltfSource(const Path& path) : file(path) {}
    /// Messages call it `name`, and the buffers and images that it names are found beside that.
    GltfSource(std::filesystem::path name, std::vector<std::byte> bytes)
        : file(std::move(name)), content(std::make_shared<const std::vector<std::byte>>(std::move(bytes))) {}

    std::filesystem::path file;
    std::shared_ptr<const std::vector<std::byte>> content;  ///< Null: it is read from `file`.
};

struct LoadedScene {
    Scene scene;
    /// Degenerate and non-finite triangles that were left out of `scene`, with instances counted.
    std::uint64_t dropped_triangles = 0;
    /// What the level's author should know, such as a texture that could not be read.
    std::vector<std::string> warnings;
    std::vector<Warning> diagnostics;  ///< The same with their codes, and those that are silenced.
    /// The scene's file, and the buffers and images that it names, whether or not this bake reads them.
    std::vector<std::filesystem::path> files;
};

/// Reads a .gltf or .glb file, for a bake with `settings`, and applies the rules of docs/defaults.md. Throws Error.
[[nodiscard]] LoadedScene load_gltf(const GltfSource& source, const Settings& settings = {});

}  // namespace libprobe::bake
