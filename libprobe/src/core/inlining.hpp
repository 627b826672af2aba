#pragma once

// Inlines all that a function calls. At -O2 the compiler would otherwise pass vectors through memory. With a
// sanitizer's checks in them, functions of that size take minutes to compile.
#if defined(__GNUC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define LIBPROBE_FLATTEN [[gnu::flatten]]
#else
#define LIBPROBE_FLATTEN
#endif
