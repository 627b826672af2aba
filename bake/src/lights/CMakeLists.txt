target_sources(libprobe_bake PRIVATE area_lamp.cpp grouped_lighting.cpp lamp_image.cpp lamp_seat.cpp lamps.cpp light_tree.cpp lighting.cpp lights.cpp sky_light.cpp)
# Lets the compiler work out both sides of a condition, and so weigh eight lights at once. It changes no result.
set_source_files_properties(light_tree.cpp TARGET_DIRECTORY libprobe_bake
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-trapping-math>)
