target_sources(libprobe_bake PRIVATE cache_file.cpp file_watch.cpp job.cpp report_json.cpp report_text.cpp verification.cpp warning_log.cpp)
