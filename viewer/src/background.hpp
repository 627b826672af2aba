#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace libprobe::viewer {

struct Activity {
    std::string name;    ///< Empty when there is nothing to do.
    float progress = 0;  ///< From 0 to 1.
};

/// Work on a thread of its own, so that the window never waits. One piece runs at a time, and the next cancels it.
class Background {
public:
    /// What the work sees of its thread. Any thread may call it.
    class Link {
    public:
        /// False once the work should stop. It may then return, or throw anything.
        bool report(Activity activity);
        /// Hands a result to the thread that polls, which runs it unless the work has been cancelled.
        void post(std::function<void()> result);

    private:
        friend class Background;

        std::mutex mutex_;
        Activity activity_;
        std::vector<std::function<void()>> results_;
        bool is_cancelled_ = false, is_over_ = false;
    };

    Background() = default;
    /// Cancels, and waits.
    ~Background() { cancel(); }
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    void start(std::string name, std::function<void(Link&)> work);
    /// Returns at once. The thread ends in its own time.
    void cancel();
    /// Runs the results that were posted, and throws what the work has thrown.
    void poll();

    /// As of the last poll().
    [[nodiscard]] const Activity& activity() const { return activity_; }
    [[nodiscard]] bool is_running() const { return link_ != nullptr; }

private:
    struct Worker {
        std::shared_ptr<Link> link;
        std::jthread thread;
    };

    std::shared_ptr<Link> link_;
    Activity activity_;
    std::vector<Worker> workers_;  ///< With those that are cancelled and not yet over.
};

}  // namespace libprobe::viewer
