#pragma once

#include <optional>

#include "options.hpp"
#include "schedule/fingerprint.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::programs {

/// The processes that run one bake: one alone, or the ranks of a farm.
class Crew {
public:
    virtual ~Crew() = default;

    /// Only the leader prints, and writes files.
    [[nodiscard]] virtual bool is_leader() const = 0;
    virtual bake::Scheduler& scheduler() = 0;
    /// Checks that all have read the same input, and gives each the leader's `saved` work. Unset: there is no bake.
    virtual std::optional<bake::Bytes> start(const bake::Fingerprint& fingerprint,
                                             std::optional<bake::Bytes> saved) = 0;
};

/// Makes a closed or broken stdout or stderr no worse than a full one.
void guard_standard_streams();

/// What probe-bake does. Returns the exit status, or throws.
[[nodiscard]] int run_bake_command(const Options& options, Crew& crew);

/// Prints the exception that is being handled, and returns the exit status for it.
int report_failure();

}  // namespace libprobe::programs
