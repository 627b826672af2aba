#pragma once

namespace libprobe {

/// Starts to bring memory into the cache. Call it where the result is wanted: GCC drops a call to a function that only
/// prefetches, unless it is inlined.
#ifdef __GNUC__
[[gnu::always_inline]] inline void prefetch(const auto*... addresses) {
    (__builtin_prefetch(addresses), ...);
}
#else
inline void prefetch(const auto*...) {}
#endif

}  // namespace libprobe
