libprobe_program(bench-baker
  SOURCES atlas.cpp city.cpp groups.cpp live.cpp main.cpp scaling.cpp threads.cpp tracer.cpp
  LIBRARIES libprobe_bake_internals libprobe::runtime)
