#include "trace/probe_estimator.hpp"

namespace libprobe::bake {

TracedProbe trace_probe(const Tracer& tracer, const Vector3& position, const Quality& quality, std::uint64_t seed) {
    constexpr int sequences = 4;
    using Sum = Eigen::Matrix<double, 4, 3>;
    std::array<Sum, sequences> sums;
    sums.fill(Sum::Zero());
    TracedProbe probe;
    for (std::uint32_t goal = 512; probe.paths < quality.max_samples; goal *= 2) {
        for (; probe.paths < std::min(goal, quality.max_samples); ++probe.paths) {
            Sampler sampler(mix_seed(seed, probe.paths % sequences), probe.paths / sequences);
            sums[probe.paths % sequences] += tracer.sample_probe(position, sampler, probe.rays).cast<double>();
        }
        const Sum total = sums[0] + sums[1] + sums[2] + sums[3];
        double variance = 0;
        for (const Sum& sum : sums) {
            const Sum d = sum - total / sequences;
            variance +=
                (d.row(0).squaredNorm() + 4.0 / 9 * d.bottomRows<3>().squaredNorm()) * sequences / (sequences - 1);
        }
        for (int i = 0; i < 4; ++i)
            probe.sh.c[i] = to_rgb((total.row(i) / probe.paths).cast<float>().transpose().array());
        probe.error = variance > 0 ? static_cast<float>(std::sqrt(variance) / total.row(0).norm()) : 0;
        if (probe.error < quality.error) break;
    }
    return probe;
}

}  // namespace libprobe::bake
