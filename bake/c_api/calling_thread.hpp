#pragma once

// A host's callback must run on the host's own thread. Editors allow most of their calls on no other, and a managed
// runtime adopts each thread that calls into it: Mono then waits at exit, for ever, for a worker of OpenMP's pool.

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace libprobe::bake {

class CallingThread {
public:
    /// Runs `work` on a new thread, and answers its questions on this one until it ends. Throws what `work` throws.
    void serve(const std::function<void()>& work) {
        std::packaged_task<void()> task(work);
        is_done_ = false;
        const std::jthread worker([&] {
            task();
            const std::scoped_lock lock(mutex_);
            is_done_ = true;
            has_news_.notify_one();
        });
        std::unique_lock lock(mutex_);
        while (true) {
            has_news_.wait(lock, [&] { return is_done_ || question_.valid(); });
            if (is_done_) break;
            std::exchange(question_, {})();
        }
        task.get_future().get();
    }

    /// For one thread of the work at a time. Gives what `question` returns or throws.
    bool ask(std::function<bool()> question) {
        std::unique_lock lock(mutex_);
        question_ = std::packaged_task<bool()>(std::move(question));
        std::future<bool> answer = question_.get_future();
        has_news_.notify_one();
        lock.unlock();
        return answer.get();
    }

private:
    std::mutex mutex_;
    std::condition_variable has_news_;
    std::packaged_task<bool()> question_;
    bool is_done_ = false;
};

}  // namespace libprobe::bake
