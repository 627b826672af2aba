target_sources(libprobe_bake PRIVATE bright_patches.cpp direction_guide.cpp light_survey.cpp patch_guide.cpp)
