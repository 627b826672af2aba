find_package(fmt REQUIRED)

libprobe_program(bench-queries
  SOURCES queries.cpp textbook_grid.cpp
  LIBRARIES libprobe_runtime_internals fmt::fmt)
