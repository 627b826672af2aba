#pragma once

#include <optional>

#include "schedule/fingerprint.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::bake {

/// Several machines that each run the same job, in step.
class Crew {
public:
    virtual ~Crew() = default;

    /// Only the leader reports, and writes files.
    [[nodiscard]] virtual bool is_leader() const = 0;
    virtual Scheduler& scheduler() = 0;
    [[nodiscard]] virtual unsigned machines() const = 0;
    /// Checks that all have read the same input, and gives each the leader's `saved` work. Unset: there is no bake.
    virtual std::optional<Bytes> start(const Fingerprint& fingerprint, std::optional<Bytes> saved) = 0;
};

}  // namespace libprobe::bake
