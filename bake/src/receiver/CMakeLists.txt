target_sources(libprobe_bake PRIVATE receiver.hpp)
