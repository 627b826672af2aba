// The runtime throws only when memory runs out. Here that is a trap, which src/wasm.js turns into an error.

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are those of the C++ ABI.
extern "C" void* __cxa_allocate_exception(std::size_t /*size*/) noexcept {
    __builtin_trap();
}

extern "C" [[noreturn]] void __cxa_throw(void* /*exception*/, void* /*type*/, void* (* /*destroy*/)(void*)) {
    __builtin_trap();
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
