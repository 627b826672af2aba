#pragma once

// KTX 2.0, appendix "BasisLZ/ETC1S Bitstream Specification", "ETC1S Endpoint Codebooks" and "ETC1S Selector Codebooks".

#include <vector>

#include "io/basis/blocks.hpp"
#include "io/files.hpp"

namespace libprobe::bake::basis {

/// The four colours that an endpoint gives a block, darkest first.
using Palette = std::array<Rgba8, 4>;
/// Two bits for each texel of a block, the first lowest: its place in the palette.
using Selector = std::uint32_t;

[[nodiscard]] std::vector<Palette> read_endpoint_codebook(ByteView bytes, std::uint16_t count);
[[nodiscard]] std::vector<Selector> read_selector_codebook(ByteView bytes, std::uint16_t count);

}  // namespace libprobe::bake::basis
