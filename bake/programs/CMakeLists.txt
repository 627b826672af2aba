find_package(CLI11 REQUIRED)

add_library(bake_command STATIC bake_command.cpp options.cpp progress_display.cpp)
libprobe_configure(bake_command)
target_include_directories(bake_command PUBLIC ${PROJECT_SOURCE_DIR}/runtime/programs)  # For console.hpp.
target_link_libraries(bake_command PUBLIC libprobe_bake_internals PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

libprobe_program(probe-bake SOURCES probe_bake.cpp LIBRARIES bake_command)
libprobe_program(probe-export SOURCES probe_export.cpp LIBRARIES bake_command libprobe_mix_request CLI11::CLI11)

if(LIBPROBE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  libprobe_program(probe-bake-mpi SOURCES farm.cpp mpi_channel.cpp probe_bake_mpi.cpp LIBRARIES bake_command MPI::MPI_CXX)
endif()
