libprobe_program(bench-cubemap SOURCES cubemap.cpp picture.cpp LIBRARIES libprobe_bake_internals)
