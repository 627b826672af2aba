#pragma once

#include <stdexcept>

namespace libprobe::bake {

/// Bad input or failed I/O. The message names the file, the field and the way out.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The progress callback, or Job::cancel(), asked to stop.
class Cancelled : public Error {
public:
    Cancelled() : Error("the bake was cancelled") {}
};

/// What to tell a user for a std::bad_alloc from a bake.
inline constexpr const char* out_of_memory_message =
    "out of memory. Use a simpler level, a wider spacing, larger lightmap texels, or fewer or smaller reflection "
    "probes.";

/// A warning has stopped the job: one about the units, or any with JobOptions::strict. Its report has them.
class Rejected : public Error {
public:
    using Error::Error;
};

}  // namespace libprobe::bake
