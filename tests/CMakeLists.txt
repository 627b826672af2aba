find_package(Catch2 REQUIRED)

function(libprobe_add_test name program)
  add_test(NAME ${name} COMMAND ${program} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "LIBPROBE_PROGRAMS=${PROJECT_BINARY_DIR}/bin;LIBPROBE_SOURCE=${PROJECT_SOURCE_DIR}"
    FAIL_REGULAR_EXPRESSION "No test cases matched")
endfunction()

# One CTest test for each folder among the sources. Catch2 finds a folder's cases by the names of their files.
function(libprobe_add_tests_by_folder program)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} cases REGEX "TEST_CASE|SCENARIO")
    list(FILTER cases EXCLUDE REGEX "\\[\\.\\]")
    if(cases)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET source STEM name)
      if(name IN_LIST names)
        message(FATAL_ERROR "Two sources of ${program} are named ${name}, and Catch2 cannot tell their cases apart.")
      endif()
      list(APPEND names ${name})
      list(APPEND folders ${folder})
      list(APPEND filters_${folder} "[#${name}]~[.]")  # A tag would select hidden cases too.
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    list(JOIN filters_${folder} , filter)
    libprobe_add_test(${folder} ${program} --filenames-as-tags ${filter})
  endforeach()
endfunction()

# libprobe_test(<area> [BY_FOLDER] SOURCES <file>... LIBRARIES <target>...): the Catch2 program test-<area>, as one
# CTest test, or as one for each folder.
function(libprobe_test area)
  cmake_parse_arguments(ARG "BY_FOLDER" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test-${area} ${ARG_SOURCES})
  libprobe_configure(test-${area})
  target_link_libraries(test-${area} PRIVATE Catch2::Catch2WithMain ${ARG_LIBRARIES})
  target_include_directories(test-${area} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Test bodies are mostly assertion macros, which are slow to optimize and gain nothing from it. Clang's -Og is
  # its -O1 with more work for a debugger.
  target_compile_options(test-${area} PRIVATE $<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O1>)
  set_target_properties(test-${area} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(ARG_BY_FOLDER)
    libprobe_add_tests_by_folder(test-${area} ${ARG_SOURCES})
  else()
    libprobe_add_test(${area} test-${area})
  endif()
endfunction()

if(LIBPROBE_ONLY_THREAD_TESTS)
  add_subdirectory(support)
  add_subdirectory(threads)
  return()
endif()

add_subdirectory(c_api)
add_subdirectory(core)
add_subdirectory(runtime)
if(LIBPROBE_BAKE)
  add_subdirectory(support)
  add_subdirectory(bake)
  add_subdirectory(package)
endif()
if(LIBPROBE_VIEWER AND LIBPROBE_EXAMPLES)
  add_subdirectory(viewer)
  add_subdirectory(docs)
endif()
