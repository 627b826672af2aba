#pragma once

#include <fmt/core.h>

#include <string_view>

#include "libprobe/bake/error.hpp"
#include "libprobe/path_text.hpp"

namespace libprobe::bake {

/// Throws Error with a formatted message.
template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw Error(fmt::vformat(format, fmt::make_format_args(values...)));
}

/// Calls `work`, and puts `place`, a file or a field, in front of any Error that it throws.
template <class Work>
decltype(auto) within(std::string_view place, Work&& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        fail("{}: {}", place, error.what());
    }
}

}  // namespace libprobe::bake
