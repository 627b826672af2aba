#include "schedule/progress_meter.hpp"
#include "support/catch.hpp"

using namespace libprobe;

TEST_CASE("a forecast turns the rays to come into seconds, by the pace so far") {
    bake::Forecast forecast(1, 1);
    forecast.start_pass();
    forecast.expect("first", 3e9);
    forecast.expect("second", 1e9);
    // After so long, the first guess of the pace counts for under 1%.
    forecast.count("first", 2e9, 1000);
    CHECK_THAT(forecast.seconds_left("first", 0), WithinRel(1000, 0.01));
    // The pace of a stage's own tasks overrules an account that has run low.
    CHECK_THAT(forecast.seconds_left("first", 2000), WithinRel(2500, 0.01));
}

TEST_CASE("light groups still to come are expected to take as long as those so far, and verifying comes once") {
    bake::Forecast forecast(1, 1);
    forecast.expect_passes(4);
    forecast.expect_afterwards(1e9);
    forecast.start_pass();
    forecast.count("trace", 2e9, 1000);
    forecast.start_pass();
    CHECK_THAT(forecast.seconds_left("trace", 0), WithinRel(3 * 1000 + 500, 0.01));
    forecast.end_passes("verify");
    CHECK_THAT(forecast.seconds_left("verify", 0), WithinRel(500, 0.01));
}

TEST_CASE("the bar follows the time while the forecast holds, and only slows when it grows") {
    using namespace std::chrono_literals;
    bake::ProgressMeter meter({1, 1});
    bake::ProgressMeter::Clock::time_point now;
    meter.forecast().start_pass();
    meter.start_stage("trace", "trace", 0, 1000, now);
    float share = meter.read(0, now).share;
    const auto run_tasks = [&](int count) {
        for (int i = 0; i < count; ++i) {
            meter.finish_task();
            const float next = meter.read(1e6, now += 1s).share;
            REQUIRE(next >= std::exchange(share, next));
        }
    };
    run_tasks(500);
    CHECK_THAT(share, WithinAbs(0.5, 0.01));
    // Ten times as much is found to follow. The other half of the bar then lasts 5,500 s.
    meter.forecast().expect("refine", 5e9);
    run_tasks(499);
    CHECK_THAT(share, WithinAbs(0.5 + 0.5 * 499 / 5500, 0.01));
}
