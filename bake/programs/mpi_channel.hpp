#pragma once

#include <functional>

#include "schedule/scheduler.hpp"

namespace libprobe::programs {

/// Messages of bytes between the ranks of an MPI job. The only code that knows MPI. One thread at a time may use it.
class MpiChannel {
public:
    MpiChannel(int& argc, char**& argv);

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }

    struct Message {
        int sender = 0, tag = 0;
        bake::Bytes bytes;
    };

    void send(int receiver, int tag, std::span<const std::byte> bytes);
    /// Waits for the next message from any rank. It sleeps between looks, where MPI would spin and take a core from
    /// the tracer, and calls `while_waiting` each time.
    [[nodiscard]] Message receive(const std::function<void()>& while_waiting = {});
    /// All ranks call it, and come away with the bytes of rank 0.
    void broadcast(bake::Bytes& bytes);

    void finish();
    /// Ends every rank.
    [[noreturn]] void abort(int status);

private:
    int rank_ = 0, size_ = 1;
};

}  // namespace libprobe::programs
