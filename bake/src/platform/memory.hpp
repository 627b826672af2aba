#pragma once

namespace libprobe::bake::platform {

/// The bytes that this process may still take, by its own limits, its container's, and the machine's memory and swap.
/// What other processes hold now is not counted, since they may give it back. Infinite if it is not known.
[[nodiscard]] double memory_left();

}  // namespace libprobe::bake::platform
