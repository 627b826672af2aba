#pragma once

#include "libprobe/bake/bake.hpp"
#include "options.hpp"
#include "verification.hpp"

namespace libprobe::programs {

/// What probe-bake has to say at the end.
struct Summary {
    bake::Report report;
    std::uint64_t dropped_triangles = 0;
    float target_error = 0;  ///< 0 for a fixed number of paths.
    bool places_reflections = false;
    double load_seconds = 0, serial_seconds = 0, total_seconds = 0;
    std::size_t file_bytes = 0;
    std::optional<Verified> verified;
    std::vector<bake::Warning> warnings;
    bool is_baked = false, is_written = false;
    bool is_up_to_date = false;  ///< --if-changed found nothing to do.
};

[[nodiscard]] std::string summary_as_text(const Summary& summary, const Options& options);
[[nodiscard]] std::string summary_as_json(const Summary& summary, const Options& options);

}  // namespace libprobe::programs
