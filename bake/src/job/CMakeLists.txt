target_sources(libprobe_bake PRIVATE job.cpp report_json.cpp report_text.cpp verification.cpp warning_log.cpp)
