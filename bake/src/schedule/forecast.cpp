#include "schedule/forecast.hpp"

#include <algorithm>

namespace libprobe::bake {
namespace {

/// What a ray and its shading take on one core, in most levels within a factor of two.
constexpr double usual_ray_seconds = 0.7e-6;
/// The guess counts as this many seconds of measurement.
constexpr double guess_seconds = 2;

}  // namespace

Forecast::Forecast(unsigned threads, double share)
    : share_(share), rays_(guess_seconds * threads / share / usual_ray_seconds), seconds_(guess_seconds) {}

Forecast::Account& Forecast::account(std::string_view stage) {
    const auto known = accounts_.find(stage);
    return known != accounts_.end() ? known->second : accounts_[std::string(stage)];
}

void Forecast::expect(std::string_view stage, double rays) {
    account(stage).expected = std::max(rays, 0.0);
}

void Forecast::start_pass() {
    for (auto& [stage, own] : accounts_) {
        if (passes_begun_ == 0) own.spent = own.seconds = 0;
        if (passes_begun_ > 0) own.expected = own.spent / static_cast<double>(passes_begun_);
    }
    ++passes_begun_;
}

void Forecast::end_passes(std::string_view stage) {
    accounts_.clear();
    passes_ = passes_begun_ = 1;
    expect(stage, afterwards_);
    afterwards_ = 0;
}

void Forecast::count(std::string_view stage, double rays, double seconds) {
    rays /= share_;
    Account& own = account(stage);
    own.expected = std::max(own.expected - rays, 0.0);
    own.spent += rays, own.seconds += seconds;
    if (passes_begun_ > 0) rays_ += rays, seconds_ += seconds;
}

double Forecast::pace_of(const Account& own) const {
    return (own.seconds + guess_seconds) / (own.spent + guess_seconds * rays_ / seconds_);
}

double Forecast::seconds_left(std::string_view stage, double stage_seconds) const {
    double in_stage = stage_seconds, in_others = 0, spent = 0;
    for (const auto& [name, own] : accounts_) {
        const double seconds = own.expected * pace_of(own);
        if (name == stage) in_stage = std::max(in_stage, seconds);
        if (name != stage) in_others += seconds;
        spent += own.seconds;
    }
    const double in_pass = in_stage + in_others;
    const auto begun = static_cast<double>(std::max<std::size_t>(passes_begun_, 1));
    return in_pass + (spent + in_pass) / begun * (static_cast<double>(passes_) - begun) + afterwards_ * pace_of({});
}

}  // namespace libprobe::bake
