#include "schedule/thread_scheduler.hpp"

#include <omp.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace libprobe::bake {

ThreadScheduler::ThreadScheduler(unsigned threads) : threads_(threads > 0 ? threads : omp_get_max_threads()) {}

void ThreadScheduler::run(const Stage& stage) {
    std::mutex accepting;
    std::exception_ptr failure;  // An exception must not leave an OpenMP region.
    std::atomic<bool> failed = false;

    const auto tasks = static_cast<std::ptrdiff_t>(stage.tasks);  // MSVC's OpenMP takes only a signed index.
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (std::ptrdiff_t task = 0; task < tasks; ++task) {
        if (failed) continue;
        try {
            const Bytes result = stage.run(task);
            const std::scoped_lock lock(accepting);
            stage.accept(task, result);
        } catch (...) {
            if (!failed.exchange(true)) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace libprobe::bake
