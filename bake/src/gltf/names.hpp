#pragma once

#include "io/pattern.hpp"

namespace libprobe::bake::gltf {

/// Of a node, a mesh or a material.
[[nodiscard]] inline bool names_sky(std::string_view name) {
    return std::ranges::any_of(words_of_name(name), [](const std::string& word) {
        return is_any_of(word, {"sky", "skybox", "skydome", "skysphere", "hdri"});
    });
}

[[nodiscard]] inline bool names_clouds(std::string_view name) {
    return std::ranges::any_of(words_of_name(name), [](const std::string& word) {
        return is_any_of(word, {"cloud", "clouds"});
    });
}

}  // namespace libprobe::bake::gltf
