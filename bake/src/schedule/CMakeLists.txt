target_sources(libprobe_bake PRIVATE
  checkpoint.cpp
  fingerprint.cpp
  forecast.cpp
  progress_meter.cpp
  records.cpp
  supervisor.cpp
  thread_scheduler.cpp
)
