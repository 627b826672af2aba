#pragma once

#include <stdexcept>

namespace libprobe::bake {

/// Bad input or failed I/O. The message names the file, the field and the way out.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The progress callback asked to stop.
class Cancelled : public Error {
public:
    Cancelled() : Error("the bake was cancelled") {}
};

}  // namespace libprobe::bake
