#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

#include "schedule/scheduler.hpp"
#include "schedule/stop_poll.hpp"

namespace libprobe::bake {

/// A row of stages, written as a coroutine that yields one after another. It goes on only once every result of the
/// last has been accepted, so it reads as a plain sequence, and yet a live baker can spread it over frames.
/// It may also yield another row, whose stages then come first.
class Stages {
public:
    struct promise_type;

    /// Yielded within long serial work: a place where a live baker may stop for this frame.
    static Stage pause() { return {}; }

    Stages(Stages&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Stages& operator=(Stages&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Stages() {
        if (handle_) handle_.destroy();
    }

    /// Null at the end. The stage lives until the next call.
    [[nodiscard]] const Stage* next();

    /// For a row that only pauses.
    void run() {
        while (next() != nullptr) {
        }
    }

    void run(Scheduler& scheduler) {
        while (const Stage* stage = next()) {
            if (stage->tasks > 0) scheduler.run(*stage);
            poll_stop();
        }
    }

private:
    explicit Stages(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

    std::coroutine_handle<promise_type> handle_;
};

struct Stages::promise_type {
    std::optional<Stage> stage;
    std::optional<Stages> inner;
    std::exception_ptr failure;

    Stages get_return_object() { return Stages(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(Stage&& next) {
        stage = std::move(next);
        return {};
    }
    std::suspend_always yield_value(Stages&& row) {
        inner = std::move(row);
        return {};
    }
    void return_void() {}
    void unhandled_exception() { failure = std::current_exception(); }
};

inline const Stage* Stages::next() {
    promise_type& row = handle_.promise();
    while (!handle_.done()) {
        if (const Stage* stage = row.inner ? row.inner->next() : nullptr) return stage;
        row.inner.reset();
        row.stage.reset();
        handle_.resume();
        if (row.failure) std::rethrow_exception(row.failure);
        if (row.stage) return &*row.stage;
    }
    return nullptr;
}

/// Runs a row of stages on the calling thread, one task at a time.
class StageStepper {
public:
    explicit StageStepper(Stages stages) : stages_(std::move(stages)) {}

    /// Returns false at the end.
    bool step() {
        if (stage_ != nullptr && task_ < stage_->tasks) {
            stage_->accept(task_, stage_->run(task_));
            ++task_;
        } else {
            stage_ = stages_.next();
            task_ = 0;
        }
        return stage_ != nullptr;
    }

private:
    Stages stages_;
    const Stage* stage_ = nullptr;
    std::size_t task_ = 0;
};

}  // namespace libprobe::bake
