add_subdirectory(c)
add_subdirectory(level)

libprobe_program(example-walk SOURCES walk.cpp LIBRARIES libprobe::runtime)
libprobe_program(example-stream SOURCES stream.cpp LIBRARIES libprobe::runtime)
libprobe_program(example-bake-in-memory SOURCES bake_in_memory.cpp LIBRARIES libprobe::bake libprobe::runtime)
libprobe_program(example-door SOURCES door.cpp LIBRARIES libprobe::bake libprobe::runtime)
