target_sources(libprobe_bake PRIVATE
  checkpoint.cpp
  fingerprint.cpp
  records.cpp
  supervisor.cpp
  thread_scheduler.cpp
)
