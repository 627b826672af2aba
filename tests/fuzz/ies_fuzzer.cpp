// Any bytes give an Error, or a profile that a lamp can use.

#include <cmath>
#include <cstdlib>

#include "io/ies.hpp"
#include "libprobe/bake/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const unsigned char* data, std::size_t size) {
    try {
        const libprobe::bake::SkyImage profile = libprobe::bake::decode_ies({data, size});
        if (profile.texels.size() != std::size_t{profile.width} * profile.height) std::abort();
        for (const libprobe::Rgb& candela : profile.texels) {
            if (!(candela.r >= 0 && std::isfinite(candela.r))) std::abort();
        }
    } catch (const libprobe::bake::Error&) {
        return 0;
    }
    return 0;
}
