find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Shared with the viewer, which walks its character along such a file.
add_library(libprobe_points_file STATIC points_file.cpp)
libprobe_configure(libprobe_points_file)
target_include_directories(libprobe_points_file INTERFACE .)
libprobe_use_headers(libprobe_points_file csv.h libfccp-dev libfccp)
target_link_libraries(libprobe_points_file PUBLIC libprobe::core PRIVATE fmt::fmt)

add_library(libprobe_mix_request STATIC mix_request.cpp)
libprobe_configure(libprobe_mix_request)
target_include_directories(libprobe_mix_request INTERFACE .)
target_link_libraries(libprobe_mix_request PUBLIC libprobe::runtime PRIVATE fmt::fmt)

libprobe_program(probe-query
  SOURCES probe_query.cpp query_output.cpp
  LIBRARIES libprobe_mix_request libprobe_points_file CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
