#pragma once

// What probe-query prints, for people or as one JSON value. It is streamed, since a dump may hold millions of probes.

#include <span>

#include "libprobe/runtime/probe_set.hpp"
#include "points_file.hpp"

namespace libprobe {

enum class OutputFormat { text, json };

/// With `list_probes`, every probe too.
void print_contents(const runtime::ProbeSet& probes, bool list_probes, OutputFormat format);

/// One point in detail, with the probes that light it.
void print_point(const runtime::ProbeSet& probes, const QueryPoint& point, OutputFormat format);

void print_light(const runtime::ProbeSet& probes, std::span<const QueryPoint> points, OutputFormat format);
void print_reflections(const runtime::ProbeSet& probes, std::span<const QueryPoint> points, OutputFormat format);

}  // namespace libprobe
