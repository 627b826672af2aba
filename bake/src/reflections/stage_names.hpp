#pragma once

namespace libprobe::bake {

inline constexpr const char* reflection_trace_stage = "tracing reflections";
inline constexpr const char* reflection_filter_stage = "filtering reflections";

}  // namespace libprobe::bake
