#pragma once

#include "gather/probe_gather.hpp"
#include "libprobe/bake/bake.hpp"

namespace libprobe::bake {

/// What the report says of the error of some light probes, for one source.
class ErrorTally {
public:
    /// Of neighbours. One probe's measure of the cache's error is rough, so they share their mean.
    void add_group(std::span<const TracedProbe> group) {
        ErrorTally own;
        for (const TracedProbe& probe : group) {
            own.add_sums(1, probe.error * probe.error, probe.cache_noise, probe.cache_bias);
            own.worst_ = std::max(own.worst_, probe.error);
        }
        own.worst_ = std::hypot(own.worst_, own.rms(own.noise_), own.rms(own.bias_));
        add(own);
    }

    void add(const ErrorTally& other) {
        add_sums(other.probes_, other.own_, other.noise_, other.bias_);
        worst_ = std::max(worst_, other.worst_);
    }

    [[nodiscard]] bool empty() const { return probes_ == 0; }
    [[nodiscard]] float rms_error() const { return std::hypot(rms(own_), rms(noise_), rms(bias_)); }

    /// Over several sources, the errors are those of the worst.
    void write(Report& report) const {
        report.worst_error = std::max(report.worst_error, worst_);
        if (rms_error() < report.rms_error) return;
        report.gather_error = rms(own_);
        report.solve_noise = rms(noise_);
        report.solve_bias = rms(bias_);
        report.rms_error = rms_error();
    }

private:
    void add_sums(std::uint32_t probes, float own, float noise, float bias) {
        probes_ += probes, own_ += own, noise_ += noise, bias_ += bias;
    }

    [[nodiscard]] float rms(float squares) const {
        return squares > 0 ? std::sqrt(squares / static_cast<float>(probes_)) : 0;
    }

    std::uint32_t probes_ = 0;
    float own_ = 0, noise_ = 0, bias_ = 0;  ///< Sums of squares.
    float worst_ = 0;
};

}  // namespace libprobe::bake
