#pragma once

#include "job/crew.hpp"
#include "mpi_channel.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::programs {

/// Spreads each stage over the threads of all ranks. A thread asks rank 0 for a batch of tasks, and hands in their
/// results with its next request. When the stage ends, rank 0 gives all results to all ranks, which go on in step.
/// Large tasks go first, one to a rank.
class Farm final : public bake::Crew, private bake::Scheduler {
public:
    Farm(MpiChannel& channel, unsigned threads) : channel_(channel), threads_(threads) {}

    [[nodiscard]] bool is_leader() const override { return channel_.rank() == 0; }
    bake::Scheduler& scheduler() override { return *this; }
    [[nodiscard]] unsigned machines() const override { return channel_.size(); }
    std::optional<bake::Bytes> start(const bake::Fingerprint& fingerprint, std::optional<bake::Bytes> saved) override;

    /// The leader waits here until every rank is through, and throws if one was not.
    void finish();
    /// For the other ranks: has the leader report the failure and end the job.
    [[noreturn]] void fail(std::string_view message);

    /// Bytes of task results so far. Each goes to the leader once, and from there to every rank.
    [[nodiscard]] std::uint64_t result_bytes() const { return result_bytes_; }
    [[nodiscard]] std::uint64_t stages() const { return stages_; }

private:
    void run(const bake::Stage& stage) override { run_together(stage, {}); }
    void run_together(const bake::Stage& stage, const bake::LargeTasks& large) override;
    void lead(const bake::Stage& stage, const bake::LargeTasks& large);
    void follow(const bake::Stage& stage, const bake::LargeTasks& large);
    MpiChannel::Message hear_from_follower(const std::function<void()>& while_waiting = {});

    MpiChannel& channel_;
    bake::ThreadScheduler threads_;
    unsigned follower_threads_ = 0;  ///< Of all ranks but the leader.
    std::uint64_t result_bytes_ = 0, stages_ = 0;
};

}  // namespace libprobe::programs
