// libprobe._native, which only the package itself calls. _native.pyi has its types. Paths come as bytes.

#include <pybind11/pybind11.h>

#include "bake_job.hpp"
#include "baked_light.hpp"
#include "libprobe/bake/bake.hpp"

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

void bind_bake_job(py::module_& module) {
    py::class_<BakeJob>(module, "BakeJob")
        .def(py::init([](const std::string& scene, const std::string& settings, const std::string& output,
                         unsigned threads, bool preview, bool dry_run) {
            return std::make_unique<BakeJob>(BakeJob::Request{scene, settings, output, threads, preview, dry_run});
        }))
        .def("run", &BakeJob::run, py::call_guard<py::gil_scoped_release>())
        .def("cancel", &BakeJob::cancel)
        .def("take_progress",
             [](BakeJob& job) -> py::object {
                 const auto progress = job.take_progress();
                 if (!progress) return py::none();
                 const auto& [stage, done, total] = *progress;
                 return py::make_tuple(to_text(stage), done, total);
             })
        .def("file", [](const BakeJob& job) {
            return py::bytes(reinterpret_cast<const char*>(job.file().data()), job.file().size());
        });
}

void save_bytes(const std::string& path, std::string_view bytes) {
    bake::save(path, std::as_bytes(std::span(bytes)));
}

}  // namespace
}  // namespace libprobe::python

PYBIND11_MODULE(_native, module) {
    using namespace libprobe::python;
    pybind11::register_local_exception_translator(raise_in_python);
    module.attr("version") = LIBPROBE_VERSION;
    module.def("save", save_bytes, pybind11::call_guard<pybind11::gil_scoped_release>());
    bind_bake_job(module);
    bind_baked_light(module);
}
