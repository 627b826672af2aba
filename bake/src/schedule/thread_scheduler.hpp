#pragma once

#include "schedule/scheduler.hpp"

namespace libprobe::bake {

/// Runs tasks on this machine's cores.
class ThreadScheduler final : public Scheduler {
public:
    /// 0 threads: one for each core.
    explicit ThreadScheduler(unsigned threads = 0);

    void run(const Stage& stage) override;

    [[nodiscard]] unsigned threads() const { return threads_; }

private:
    unsigned threads_;
};

}  // namespace libprobe::bake
