if(NOT CMAKE_CROSSCOMPILING)
  set(interpreter Interpreter)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS ${interpreter} Development.Module)
set(PYBIND11_NOPYTHON ON)  # Only its headers are used.
find_package(pybind11 2.10 CONFIG REQUIRED)

Python_add_library(_native MODULE WITH_SOABI native/baked_light.cpp native/job.cpp native/module.cpp)
libprobe_configure(_native)
target_link_libraries(_native PRIVATE pybind11::headers libprobe_bake_internals libprobe::runtime)
set_target_properties(_native PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/python/libprobe>)
# Another module in the process may hold its own tinygltf or fmt, and the two must not meet.
target_link_options(_native PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# The whole package in <build>/python, for PYTHONPATH.
add_custom_target(python-package ALL COMMENT "Gathering the Python package" VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/libprobe $<TARGET_FILE_DIR:_native>)
add_dependencies(python-package _native)

if(SKBUILD)
  install(TARGETS _native DESTINATION libprobe COMPONENT python)
endif()
