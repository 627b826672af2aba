#include "receiver/probe_tracing.hpp"

#include <numeric>

namespace libprobe::bake {
namespace {

std::vector<std::uint32_t> plain_order(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

/// An order of `count` tasks that scatters them over the level. Neighbours cost alike and distant probes differ a
/// hundredfold, so only then does the pace so far tell the time left.
std::vector<std::uint32_t> scattered_order(std::size_t count) {
    std::vector<std::uint32_t> order = plain_order(count);
    for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[mix_seed(0, i) % i]);
    return order;
}

}  // namespace

ProbeTracer::ProbeTracer(const BakeContext& bake, const SharedLight* shared, const Quality& quality)
    : tracer_(bake.world.tracer()), shared_(shared), paths_(quality) {
    if (shared == nullptr) return;
    gather_ = shared->gather_quality();
    gather_.max_rays = quality.max_samples;
    const float planned = bake.plan.quality.error;
    if (quality.error <= planned) return;
    // The solve's part stays what it is, and the probe's own rays get the rest.
    gather_.error = std::sqrt(gather_.error * gather_.error + quality.error * quality.error - planned * planned);
    gather_.first_rays = std::max(32U, static_cast<std::uint32_t>(gather_.first_rays * planned / quality.error));
}

std::vector<std::uint32_t> ProbeTracer::form_groups(std::span<const Vec3> positions) const {
    return shared_ != nullptr ? group_nearby(positions, probes_per_group) : plain_order(positions.size());
}

std::vector<GatheredProbe> ProbeTracer::trace(std::span<const ProbeSite> sites) const {
    std::vector<GatheredProbe> results;
    results.reserve(sites.size());
    if (shared_ == nullptr) {
        for (const auto& [position, seed] : sites)
            results.push_back({trace_probe(tracer_, to_eigen(position), paths_, seed)});
        return results;
    }
    for (std::size_t first = 0; first < sites.size(); first += probes_per_group) {
        std::vector<ProbeGather> probes;
        probes.reserve(probes_per_group);
        for (const auto& [position, seed] : sites.subspan(first, std::min(probes_per_group, sites.size() - first)))
            probes.emplace_back(shared_->surfaces(), to_eigen(position), gather_, seed);
        gather_together(probes);
        std::ranges::transform(probes, std::back_inserter(results), &ProbeGather::result);
    }
    return results;
}

ProbeBatch::ProbeBatch(const ProbeTracer& tracer, std::vector<ProbeSite> sites)
    : tracer_(tracer),
      sites_(std::move(sites)),
      task_order_(scattered_order((sites_.size() + tracer.group_size() - 1) / tracer.group_size())),
      tallies_(task_order_.size()) {
    std::vector<Vec3> positions(sites_.size());
    std::ranges::transform(sites_, positions.begin(), &ProbeSite::position);
    grouped_ = tracer.form_groups(positions);
}

std::span<const std::uint32_t> ProbeBatch::group_of(std::size_t task) const {
    const std::size_t first = task_order_[task] * tracer_.group_size();
    return std::span(grouped_).subspan(first, std::min(tracer_.group_size(), grouped_.size() - first));
}

Stage ProbeBatch::stage(std::string name, const Deliver& deliver) {
    const auto run = [this](std::size_t task) {
        std::vector<ProbeSite> group;
        for (const std::uint32_t site : group_of(task)) group.push_back(sites_[site]);
        return items_to_bytes(tracer_.trace(group));
    };
    const auto accept = [this, deliver](std::size_t task, std::span<const std::byte> result) {
        const std::vector<GatheredProbe> probes = bytes_to_items<GatheredProbe>(result);
        for (std::size_t i = 0; i < probes.size(); ++i) deliver(group_of(task)[i], probes[i].traced.sh);
        tallies_[task] = ErrorTally(probes, tracer_.target());
    };
    const auto note_resumed = [this](std::size_t task) { resumed_ += group_of(task).size(); };
    return {std::move(name), task_order_.size(), run, accept, note_resumed};
}

ErrorTally ProbeBatch::tally() const {
    ErrorTally total;
    for (const ErrorTally& part : tallies_) total.add(part);
    return total;
}

}  // namespace libprobe::bake
