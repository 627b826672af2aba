#pragma once

#include "io/files.hpp"
#include "libprobe/bake/light.hpp"

namespace libprobe::bake {

/// As decode_hdr_image(). stb's reader is of no use here: it skips the header's corrections, takes the end of a file
/// for endless zeros, and stops short of limits::image_side.
[[nodiscard]] SkyImage decode_radiance(ByteView file);

}  // namespace libprobe::bake
