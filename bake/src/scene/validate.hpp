#pragma once

#include "libprobe/bake/scene.hpp"

namespace libprobe::bake {

/// Throws an Error that names the field, unless every index is in range and every number makes sense.
void validate(const Scene& scene);

}  // namespace libprobe::bake
