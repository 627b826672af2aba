// libprobe._native, which only the package itself calls. _native.pyi has its types. Paths come as bytes.

#include <pybind11/pybind11.h>

#include "baked_light.hpp"
#include "job.hpp"
#include "libprobe/bake/error.hpp"

namespace libprobe::python {
namespace {

namespace py = pybind11;

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 prescribes the signature.
void raise_in_python(std::exception_ptr thrown) {
    try {
        if (thrown) std::rethrow_exception(thrown);
    } catch (const bake::Error& error) {
        PyErr_SetObject(py::module_::import("libprobe._errors").attr("Error").ptr(), to_text(error.what()).ptr());
    }
}

}  // namespace
}  // namespace libprobe::python

PYBIND11_MODULE(_native, module) {
    using namespace libprobe::python;
    pybind11::register_local_exception_translator(raise_in_python);
    module.attr("version") = LIBPROBE_VERSION;
    bind_job(module);
    bind_baked_light(module);
}
