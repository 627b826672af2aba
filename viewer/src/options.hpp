#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "libprobe/path_text.hpp"
#include "mix_request.hpp"
#include "view.hpp"

namespace libprobe::viewer {

/// What is shown. Any path but the scene's may be empty.
struct Sources {
    std::filesystem::path scene, settings, baked;
    /// These override the settings, for a bake by the viewer.
    std::optional<float> spacing;
    std::optional<std::uint32_t> samples;
    unsigned threads = 0;  ///< 0: one for each core.
    bool lightmaps = false;
};

enum class Tab { view, light, place, bake, faults };

/// The command line.
struct Options {
    Sources sources;
    MixRequest mix;
    std::filesystem::path walk;
    Size size{1280, 720};

    View view;  ///< But for the places of the camera and the character.
    std::optional<Vector3> eye, target, character_at;
    std::optional<float> vertical_fov;  ///< Radians.
    bool frame_level = false;

    std::optional<Tab> panel;
    std::string selection;  ///< The path of an item in the settings.
    bool verify = false;
    std::uint32_t verify_points = 500;
    std::size_t fault = 0;  ///< To look at, counted from 1.

    std::filesystem::path screenshot;
    int supersampling = 2;
    bool reference = false;
    std::uint32_t reference_paths = 256;
};

}  // namespace libprobe::viewer
