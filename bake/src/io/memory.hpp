#pragma once

#include <string_view>

namespace libprobe::bake {

/// Throws Error if this process cannot take `bytes` more.
void require_memory(double bytes, std::string_view for_what, std::string_view way_out);

}  // namespace libprobe::bake
