#pragma once

#include <map>
#include <string_view>

#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

using SkyImages = std::map<std::filesystem::path, std::shared_ptr<const SkyImage>>;

/// As load_settings(), if `file` held `text`. It reads only the images that `known` lacks, and adds them to it.
/// The Error that it throws does not name `file`.
[[nodiscard]] Settings parse_settings(std::string_view text, const std::filesystem::path& file, SkyImages& known);

}  // namespace libprobe::bake
