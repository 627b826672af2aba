#pragma once

#include "io/files.hpp"
#include "libprobe/bake/light.hpp"

namespace libprobe::bake {

/// A photometric file of any version of IES LM-63, in candela, as Light::ies has it. Throws Error with the line and the
/// cause; the caller names the file.
[[nodiscard]] SkyImage decode_ies(ByteView file);

}  // namespace libprobe::bake
