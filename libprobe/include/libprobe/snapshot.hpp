#pragma once

#include <memory>

namespace libprobe {

struct BakedLevel;

/// Baked light in memory, opaque and immutable: what a live baker hands to the runtime without going through a file.
using Snapshot = std::shared_ptr<const BakedLevel>;

}  // namespace libprobe
