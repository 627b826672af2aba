find_package(Catch2 REQUIRED)

# libprobe_test(<area> SOURCES <file>... LIBRARIES <target>...): the Catch2 program test-<area>, as one CTest test.
function(libprobe_test area)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test-${area} ${ARG_SOURCES})
  libprobe_configure(test-${area})
  target_link_libraries(test-${area} PRIVATE Catch2::Catch2WithMain ${ARG_LIBRARIES})
  target_include_directories(test-${area} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Test bodies are mostly assertion macros, which are slow to optimize and gain nothing from it.
  target_compile_options(test-${area} PRIVATE -Og)
  set_target_properties(test-${area} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${area} COMMAND test-${area})
  set_tests_properties(${area} PROPERTIES ENVIRONMENT
    "LIBPROBE_PROGRAMS=${PROJECT_BINARY_DIR}/bin;LIBPROBE_SOURCE=${PROJECT_SOURCE_DIR}")
endfunction()

add_subdirectory(c_api)
add_subdirectory(core)
add_subdirectory(runtime)
if(LIBPROBE_BAKE)
  add_subdirectory(support)
  add_subdirectory(bake)
  add_subdirectory(package)
endif()
if(LIBPROBE_VIEWER)
  add_subdirectory(viewer)
  add_subdirectory(docs)
endif()
