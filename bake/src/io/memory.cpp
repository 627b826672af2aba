#include "io/memory.hpp"

#include "io/fail.hpp"
#include "platform/memory.hpp"

namespace libprobe::bake {

void require_memory(double bytes, std::string_view for_what, std::string_view way_out) {
    constexpr double mebibyte = 1 << 20, not_worth_asking = 16 * mebibyte;
    if (bytes < not_worth_asking) return;
    if (const double left = platform::memory_left(); bytes > left) {
        fail("{} needs at least {:.0f} MiB of memory, and only {:.0f} MiB are to be had. {}", for_what,
             bytes / mebibyte, left / mebibyte, way_out);
    }
}

}  // namespace libprobe::bake
