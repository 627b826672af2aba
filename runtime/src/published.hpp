#pragma once

#include <atomic>

#include "libprobe/snapshot.hpp"

namespace libprobe::runtime {

/// A snapshot that one thread replaces while any other takes it.
class Published {
public:
    [[nodiscard]] Snapshot get() const {
        const SpinGuard guard(is_swapping_);
        return snapshot_;
    }

    void set(Snapshot next) {
        const SpinGuard guard(is_swapping_);
        snapshot_.swap(next);  // The old one is freed after the guard.
    }

private:
    /// Held only to copy or swap a pointer. Not a mutex, which some toolchains for games lack.
    class SpinGuard {
    public:
        explicit SpinGuard(std::atomic_flag& flag) : flag_(flag) {
            while (flag_.test_and_set(std::memory_order_acquire)) {
            }
        }
        SpinGuard(const SpinGuard&) = delete;
        SpinGuard& operator=(const SpinGuard&) = delete;
        ~SpinGuard() { flag_.clear(std::memory_order_release); }

    private:
        std::atomic_flag& flag_;
    };

    mutable std::atomic_flag is_swapping_;
    Snapshot snapshot_;
};

}  // namespace libprobe::runtime
