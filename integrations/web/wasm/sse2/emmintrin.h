#pragma once

// SSE2 for xsimd, from SIMDe. __SSE2__ comes after it, or SIMDe would look for the real thing.
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/sse2.h>

#define __SSE2__ 1

// xsimd gives these a pack of arguments, which a macro with named ones cannot take.
#undef _mm_setr_ps
#undef _mm_setr_pd
#define _mm_setr_ps simde_mm_setr_ps
#define _mm_setr_pd simde_mm_setr_pd
