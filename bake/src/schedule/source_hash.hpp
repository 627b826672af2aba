#pragma once

namespace libprobe::bake {

/// Changes with any source file of the baker. cmake/SourceHash.cmake defines it.
extern const char* const source_hash;

}  // namespace libprobe::bake
