#pragma once

// KTX 2.0, appendix "BasisLZ Global Data".

#include "io/files.hpp"
#include "libprobe/bake/scene.hpp"

namespace libprobe::bake::basis {

/// The first image of level 0 of an ETC1S texture. A second slice, if there is one, becomes its alpha.
[[nodiscard]] Image decode_basis_lz(ByteView global_data, ByteView level, std::uint32_t width, std::uint32_t height);

}  // namespace libprobe::bake::basis
