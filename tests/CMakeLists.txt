find_package(Catch2 REQUIRED)

# Cases with this tag need a shell, or limits that only such a system sets.
set(unless_posix $<$<PLATFORM_ID:Windows>:~[posix]>)

set(LIBPROBE_PROGRAMS ${PROJECT_BINARY_DIR}/bin CACHE PATH "The programs that the tests start")

function(libprobe_add_test name program)
  add_test(NAME ${name} COMMAND ${program} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "LIBPROBE_PROGRAMS=${LIBPROBE_PROGRAMS};LIBPROBE_SOURCE=${PROJECT_SOURCE_DIR}"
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
      list(APPEND filters_${folder} "[#${name}]~[.]${unless_posix}")  # A tag would select hidden cases too.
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
  target_link_libraries(test-${area} PRIVATE Catch2::Catch2WithMain ${ARG_LIBRARIES}
    $<TARGET_NAME_IF_EXISTS:libprobe_windows_program>)
  target_include_directories(test-${area} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Test bodies are mostly assertion macros, which are slow to optimize and gain nothing from it. Clang's -Og is
  # its -O1 with more work for a debugger.
  target_compile_options(test-${area} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Og> $<$<CXX_COMPILER_ID:Clang,AppleClang>:-O1>)
  # Windows looks for a DLL beside the program.
  set_target_properties(test-${area} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/$<IF:$<PLATFORM_ID:Windows>,bin,tests>)
  if(ARG_BY_FOLDER)
    libprobe_add_tests_by_folder(test-${area} ${ARG_SOURCES})
  else()
    libprobe_add_test(${area} test-${area} ~[.]${unless_posix})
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
endif()
if(LIBPROBE_VIEWER AND LIBPROBE_EXAMPLES)
  add_subdirectory(viewer)
endif()
# These run a shell and the compiler.
if(LIBPROBE_BAKE AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(package)
  if(LIBPROBE_VIEWER AND LIBPROBE_EXAMPLES)
    add_subdirectory(docs)
  endif()
endif()
