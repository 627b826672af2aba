#pragma once

#include <pybind11/pybind11.h>

namespace libprobe::python {

/// Adds the class Job.
void bind_job(pybind11::module_& module);

}  // namespace libprobe::python
