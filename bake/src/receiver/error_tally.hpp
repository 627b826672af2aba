#pragma once

#include "libprobe/bake/bake.hpp"
#include "solve/probe_gather.hpp"

namespace libprobe::bake {

/// What the report says of the work and the error of some light probes.
class ErrorTally {
public:
    ErrorTally() = default;

    /// Of neighbours. One probe's measure of the solve's error is rough, so they share their mean.
    /// `target` is that of their own rays, or 0.
    ErrorTally(std::span<const GatheredProbe> group, float target) : probes_(group.size()) {
        for (const auto& [traced, noise, bias] : group) {
            paths_ += traced.paths;
            rays_ += traced.rays;
            capped_ += target > 0 && traced.error > target ? 1 : 0;
            worst_ = std::max(worst_, traced.error);
            own_ += traced.error * traced.error;
            noise_ += noise;
            bias_ += bias;
        }
        worst_ = std::hypot(worst_, std::hypot(rms(noise_), rms(bias_)));
    }

    void add(const ErrorTally& other) {
        probes_ += other.probes_, capped_ += other.capped_, paths_ += other.paths_, rays_ += other.rays_;
        own_ += other.own_, noise_ += other.noise_, bias_ += other.bias_;
        worst_ = std::max(worst_, other.worst_);
    }

    [[nodiscard]] std::uint64_t rays() const { return rays_; }
    [[nodiscard]] float rms_error() const { return std::hypot(rms(own_), std::hypot(rms(noise_), rms(bias_))); }

    /// Over several lightings, the work adds up and the errors are those of the worst.
    void write(Report& report) const {
        report.paths += paths_;
        report.rays += rays_;
        report.capped_probes += capped_;
        report.worst_error = std::max(report.worst_error, worst_);
        if (rms_error() < report.rms_error) return;
        report.gather_error = rms(own_);
        report.solve_noise = rms(noise_);
        report.solve_bias = rms(bias_);
        report.rms_error = rms_error();
    }

private:
    [[nodiscard]] float rms(double squares) const {
        return squares > 0 ? static_cast<float>(std::sqrt(squares / probes_)) : 0;
    }

    std::uint32_t probes_ = 0, capped_ = 0;
    std::uint64_t paths_ = 0, rays_ = 0;
    float own_ = 0, noise_ = 0, bias_ = 0;  ///< Sums of squares.
    float worst_ = 0;
};

}  // namespace libprobe::bake
