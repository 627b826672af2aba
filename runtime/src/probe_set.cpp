#include "libprobe/runtime/probe_set.hpp"

#include <algorithm>

#include "core/file_format.hpp"
#include "core/vector_math.hpp"
#include "core/volume_blend.hpp"
#include "volume_sampler.hpp"

namespace libprobe::runtime {
namespace {

Result<ProbeSet> to_probe_set(Result<BakedLevel> level) {
    if (!level) return level.error();
    return ProbeSet(std::make_shared<const BakedLevel>(std::move(*level)));
}

/// Calls `visit(volume, share, position)` for each volume that has a part in the light, and returns the shares' sum.
template <class Visit>
float for_each_share(const BakedLevel& level, const Vec3& position, const Visit& visit) {
    const Vec3 clamped = clamp_to_volumes(level, position);
    float total = 0;
    for (std::size_t volume = 0; volume < level.volumes.size(); ++volume) {
        const float share = volume_share(level, volume, clamped);
        if (share > 0) visit(volume, share, clamped);
        total += share;
    }
    return total;
}

RadianceSh blend_volumes(const BakedLevel& level, const Vec3& position) {
    RadianceSh mean;
    float total = 0;
    for_each_share(level, position, [&](std::size_t volume, float share, const Vec3& clamped) {
        total += share;
        const RadianceSh light = sample_vectorized(*level.volumes[volume], clamped);
        for (int i = 0; i < 4; ++i) mean.c[i] = mean.c[i] + (light.c[i] - mean.c[i]) * (share / total);
    });
    return mean;
}

}  // namespace

Result<ProbeSet> ProbeSet::load(std::span<const std::byte> bytes, const LoadOptions& options) {
    return to_probe_set(read_probe_file(bytes, {options.reflections, options.leak_guard}));
}

Result<ProbeSet> ProbeSet::load(const std::filesystem::path& file, const LoadOptions& options) {
    return to_probe_set(read_probe_file(file, {options.reflections, options.leak_guard}));
}

ProbeSet::ProbeSet(Snapshot snapshot) noexcept : level_(std::move(snapshot)) {}

RadianceSh ProbeSet::sample(const Vec3& position) const noexcept {
    return volume_count() == 1 ? sample_vectorized(*level_->volumes[0], position) : blend_volumes(*level_, position);
}

void ProbeSet::sample(std::span<const Vec3> positions, std::span<RadianceSh> light) const noexcept {
    positions = positions.first(std::min(positions.size(), light.size()));
    if (volume_count() == 1) return sample_vectorized(*level_->volumes[0], positions, light);
    for (std::size_t i = 0; i < positions.size(); ++i) light[i] = blend_volumes(*level_, positions[i]);
}

std::size_t ProbeSet::influences(const Vec3& position, std::span<Influence> out) const noexcept {
    std::size_t count = 0;
    const float total = for_each_share(*level_, position, [&](std::size_t volume, float share, const Vec3& clamped) {
        const ProbeWeights blend = probe_weights(level_->volumes[volume]->layout, clamped);
        for (std::size_t i = 0; i < blend.count; ++i, ++count) {
            if (count < out.size()) out[count] = {volume, blend.probes[i], blend.weights[i] * share};
        }
    });
    for (Influence& influence : out.first(std::min(count, out.size()))) influence.weight /= total;
    return count;
}

bool ProbeSet::is_preview() const noexcept {
    return level_->is_preview;
}

std::size_t ProbeSet::volume_count() const noexcept {
    return level_->volumes.size();
}

VolumeInfo ProbeSet::volume(std::size_t index) const noexcept {
    if (index >= volume_count()) return {.name = ""};
    const Volume& source = *level_->volumes[index];
    return {source.name, source.layout.grid, source.layout.probe_count(), source.light.codebooks != nullptr,
            source.layout.leak != nullptr};
}

ProbeInfo ProbeSet::probe(std::size_t volume, std::size_t index) const noexcept {
    if (volume >= volume_count() || index >= level_->volumes[volume]->layout.probe_count()) return {.valid = false};
    const Volume& source = *level_->volumes[volume];
    const Vec3 position = source.layout.position(index);
    const bool moved = index >= source.layout.grid.size() || source.layout.moved(index);
    return {source.light[index], position, source.layout.valid(index), moved};
}

}  // namespace libprobe::runtime
