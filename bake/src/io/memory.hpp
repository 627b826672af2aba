#pragma once

#include <string_view>

namespace libprobe::bake {

/// Throws Error if this process cannot take `bytes` more, for its own limits, its container's, or the machine's memory
/// and swap. What other processes hold now is not counted, since they may give it back.
void require_memory(double bytes, std::string_view for_what, std::string_view way_out);

}  // namespace libprobe::bake
