#include "schedule/stages.hpp"

#include <stdexcept>

#include "schedule/thread_scheduler.hpp"
#include "support/catch.hpp"

namespace {

using libprobe::bake::Stages;

Stages doubling(std::vector<int>& numbers, int times) {
    for (int i = 0; i < times; ++i) {
        std::vector<int> next;
        co_yield libprobe::bake::fill_stage("doubling", next, numbers.size(), 2,
                                            [&](std::size_t k) { return 2 * numbers[k]; });
        numbers = next;
    }
}

Stages doubling_twice_over(std::vector<int>& numbers) {
    co_yield doubling(numbers, 2);
    co_yield doubling(numbers, 0);
    if (numbers.empty()) throw std::runtime_error("no numbers");
    numbers.push_back(1);
    co_yield doubling(numbers, 1);
}

}  // namespace

TEST_CASE("a row of stages runs in order, at once or a task at a time, and passes on its exception") {
    std::vector<int> numbers{1, 2, 3}, none;
    libprobe::bake::ThreadScheduler threads(2);
    if (GENERATE(true, false)) {
        doubling_twice_over(numbers).run(threads);
    } else {
        for (libprobe::bake::StageStepper stepper(doubling_twice_over(numbers)); stepper.step();) {
        }
    }
    CHECK(numbers == std::vector{8, 16, 24, 2});
    CHECK_THROWS_WITH(doubling_twice_over(none).run(threads), "no numbers");
}
