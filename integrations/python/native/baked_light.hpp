#pragma once

#include <pybind11/pybind11.h>

#include <string_view>

namespace libprobe::python {

/// Adds the class Level, and the functions that read one.
void bind_baked_light(pybind11::module_& module);

/// A user's text, which need not be valid UTF-8.
[[nodiscard]] inline pybind11::str to_text(std::string_view text) {
    return pybind11::reinterpret_steal<pybind11::str>(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

}  // namespace libprobe::python
