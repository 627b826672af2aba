#include "background.hpp"

#include <exception>
#include <utility>

namespace libprobe::viewer {

bool Background::Link::report(Activity activity) {
    const std::scoped_lock lock(mutex_);
    activity_ = std::move(activity);
    return !is_cancelled_;
}

void Background::Link::post(std::function<void()> result) {
    const std::scoped_lock lock(mutex_);
    results_.push_back(std::move(result));
}

void Background::start(std::string name, std::function<void(Link&)> work) {
    cancel();
    link_ = std::make_shared<Link>();
    link_->activity_ = activity_ = {std::move(name)};
    workers_.push_back({link_, std::jthread([link = link_, work = std::move(work)] {
                            try {
                                work(*link);
                            } catch (...) {
                                link->post([failure = std::current_exception()] { std::rethrow_exception(failure); });
                            }
                            const std::scoped_lock lock(link->mutex_);
                            link->is_over_ = true;
                        })});
}

void Background::cancel() {
    activity_ = {};
    if (const std::shared_ptr<Link> link = std::exchange(link_, nullptr)) {
        const std::scoped_lock lock(link->mutex_);
        link->is_cancelled_ = true;
    }
}

void Background::poll() {
    std::erase_if(workers_, [](const Worker& worker) {
        const std::scoped_lock lock(worker.link->mutex_);
        return worker.link->is_over_;
    });
    const std::shared_ptr<Link> link = link_;
    if (!link) return;
    std::unique_lock lock(link->mutex_);
    const std::vector<std::function<void()>> results = std::exchange(link->results_, {});
    activity_ = link->is_over_ ? Activity{} : link->activity_;
    if (link->is_over_) link_ = nullptr;
    lock.unlock();
    for (const auto& result : results) result();
}

}  // namespace libprobe::viewer
