#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace libprobe::programs {

/// The command line of probe-bake and probe-bake-mpi.
struct Options {
    std::filesystem::path scene, settings, output;
    std::optional<float> spacing, error;
    std::optional<std::uint32_t> samples, max_samples;
    std::optional<std::uint64_t> seed;
    unsigned threads = 0;
    double checkpoint_seconds = 30;
    bool dry_run = false, json = false, verify = false, preview = false, no_reflections = false, lightmaps = false;
    std::uint32_t verify_points = 500;
    bool strict = false, if_changed = false, json_progress = false, incremental = false, watch = false;
    std::vector<std::string> silence;
};

/// The options, or the exit status if there is nothing to bake. Prints help and usage errors, unless `silent`.
[[nodiscard]] std::variant<Options, int> parse_options(int argc, char** argv, bool silent = false);

}  // namespace libprobe::programs
