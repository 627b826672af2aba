#include "libprobe/runtime/probe_set.hpp"

#include <algorithm>
#include <cstring>

#include "band2_colors.hpp"
#include "brick_sampler.hpp"
#include "core/file_format.hpp"
#include "core/volume_blend.hpp"
#include "libprobe/vector_math.hpp"
#include "load_options.hpp"

namespace libprobe::runtime {
namespace {

Result<ProbeSet> to_probe_set(Result<BakedLevel> level) {
    if (!level) return level.error();
    return ProbeSet(std::make_shared<const BakedLevel>(std::move(*level)));
}

template <class Light>
Light blend_volumes(const BakedLevel& level, const Vec3& position) {
    const VolumeShares shares = volume_shares(level, position);
    Light sum;
    for (const auto& [volume, share] : shares.all()) {
        if (share > 0) add_scaled(sum, sample_vectorized<Light>(*level.volumes[volume], shares.position), share);
    }
    return sum;
}

template <class Light>
Light sample_level(const BakedLevel& level, const Vec3& position) {
    return level.volumes.size() == 1 ? sample_vectorized<Light>(*level.volumes[0], position)
                                     : blend_volumes<Light>(level, position);
}

template <class Light>
void sample_level(const BakedLevel& level, std::span<const Vec3> positions, Light* light) {
    if (level.volumes.size() == 1) {
        const Volume& only = *level.volumes[0];
        return only.bricks ? sample_bricks(only, positions, light) : sample_grid(only, positions, light);
    }
    for (std::size_t i = 0; i < positions.size(); ++i) light[i] = blend_volumes<Light>(level, positions[i]);
}

RadianceSh9 without_band2(const RadianceSh& light) {
    return {light};
}

/// `finish` turns each into a RadianceSh9.
template <class Light, auto finish>
void sample_in_blocks(const BakedLevel& level, std::span<const Vec3> positions, RadianceSh9* light) {
    std::array<Light, 64> block;
    for (std::size_t first = 0; first < positions.size(); first += block.size()) {
        const std::size_t count = std::min(block.size(), positions.size() - first);
        sample_level(level, positions.subspan(first, count), block.data());
        for (std::size_t i = 0; i < count; ++i) {
            const RadianceSh9 sh = finish(block[i]);
            // An assignment leaves out the padding, with a last load that straddles two stores and waits for both.
            std::memcpy(light + first + i, &sh, sizeof sh);
        }
    }
}

/// The probes of one volume, with shares of its light. Past the limit, as where several levels end at once, a probe
/// takes the place of a lighter one.
class VolumeInfluences {
public:
    VolumeInfluences(const Volume& volume, const Vec3& position) {
        const auto add_brick = [&](const BrickCell& cell) {
            add(probe_weights(*volume.bricks, cell),
                volume.layout.probe_count() + volume.bricks->probes_before[cell.region], cell.share);
        };
        const float rest = volume.bricks ? for_each_brick_cell(*volume.bricks, position, add_brick) : 1;
        if (rest > 0) add(probe_weights(volume.layout, position), 0, rest);
    }

    [[nodiscard]] std::span<const Influence> all() const { return std::span(items_).first(count_); }

private:
    void add(const ProbeWeights& blend, std::size_t first_probe, float share) {
        const bool lists_hidden = count_ == 0;
        for (std::size_t i = 0; i < blend.count; ++i) {
            const Influence next{0, first_probe + blend.probes[i], blend.weights[i] * share};
            if (next.weight == 0 && !lists_hidden) continue;
            if (count_ < items_.size()) {
                items_[count_++] = next;
                continue;
            }
            Influence& lightest =
                *std::min_element(items_.begin(), items_.end(),
                                  [](const Influence& a, const Influence& b) { return a.weight < b.weight; });
            lightest = {0, next.weight > lightest.weight ? next.probe : lightest.probe, next.weight + lightest.weight};
        }
    }

    std::array<Influence, ProbeWeights::capacity> items_;
    std::size_t count_ = 0;
};

ProbeInfo brick_probe(const Bricks& bricks, std::size_t index) {
    const std::size_t slot = Bricks::region_of(bricks.probes_before, index);
    const BrickRegion& region = *bricks.regions[slot];
    index -= bricks.probes_before[slot];
    return {region.light[index],
            region.position(bricks.lattice(), index),
            region.layout.valid(index),
            index >= region.layout.grid.size() || region.layout.moved(index),
            bricks.lattice().spacing_at(region.brick_of(index).key.level),
            region.light.sh9(index).band2};
}

}  // namespace

Result<ProbeSet> ProbeSet::load(std::span<const std::byte> bytes, const LoadOptions& options) {
    return to_probe_set(read_probe_file(bytes, parts_for(options)));
}

Result<ProbeSet> ProbeSet::load(const std::filesystem::path& file, const LoadOptions& options) {
    return to_probe_set(read_probe_file(file, parts_for(options)));
}

ProbeSet::ProbeSet(Snapshot snapshot) noexcept : level_(std::move(snapshot)) {}

RadianceSh ProbeSet::sample(const Vec3& position) const noexcept {
    return sample_level<RadianceSh>(*level_, position);
}

void ProbeSet::sample(std::span<const Vec3> positions, std::span<RadianceSh> light) const noexcept {
    sample_level(*level_, positions.first(std::min(positions.size(), light.size())), light.data());
}

bool ProbeSet::has_band2() const noexcept {
    return !level_->volumes.empty() && level_->volumes[0]->light.has_band2;
}

RadianceSh9 ProbeSet::sample9(const Vec3& position) const noexcept {
    if (!has_band2()) return {sample(position)};
    return with_colored_band2(sample_level<ProbeLight>(*level_, position));
}

void ProbeSet::sample9(std::span<const Vec3> positions, std::span<RadianceSh9> light) const noexcept {
    positions = positions.first(std::min(positions.size(), light.size()));
    has_band2() ? sample_in_blocks<ProbeLight, with_colored_band2>(*level_, positions, light.data())
                : sample_in_blocks<RadianceSh, without_band2>(*level_, positions, light.data());
}

Rgb ProbeSet::irradiance(const Vec3& position, const Vec3& normal) const noexcept {
    return has_band2() ? libprobe::irradiance(sample9(position), normal)
                       : libprobe::irradiance(sample(position), normal);
}

std::array<float, 4> ProbeSet::occlusion(const Vec3& position) const noexcept {
    std::array<float, 4> seen{1, 1, 1, 1};
    const auto take_off = [&](const VolumeLight& light, const ProbeWeights& blend, float share) {
        for (std::size_t i = 0; light.occlusion && i < blend.count; ++i) {
            const std::uint32_t hidden = ~(*light.occlusion)[blend.probes[i]];
            for (std::size_t channel = 0; channel < seen.size(); ++channel)
                seen[channel] -= share * blend.weights[i] * static_cast<float>(hidden >> 8 * channel & 255) / 255;
        }
    };
    const VolumeShares shares = volume_shares(*level_, position);
    for (const auto& [index, share] : shares.all()) {
        if (!(share > 0)) continue;
        for_each_blend(*level_->volumes[index], shares.position,
                       [&, whole = share](const VolumeLight& light, const ProbeWeights& blend, float part) {
                           take_off(light, blend, whole * part);
                       });
    }
    for (float& share : seen) share = std::max(share, 0.0f);
    return seen;
}

std::size_t ProbeSet::influences(const Vec3& position, std::span<Influence> out) const noexcept {
    std::size_t count = 0;
    const VolumeShares shares = volume_shares(*level_, position);
    for (const auto& [volume, share] : shares.all()) {
        if (!(share > 0)) continue;
        const VolumeInfluences influences(*level_->volumes[volume], shares.position);
        for (const Influence& influence : influences.all()) {
            if (count < out.size()) out[count] = {volume, influence.probe, influence.weight * share};
            ++count;
        }
    }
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
    const Bricks* bricks = source.bricks.get();
    return {.name = source.name,
            .grid = source.layout.grid,
            .probe_count = source.layout.probe_count() + (bricks ? bricks->probes_before.back() : 0),
            .packed = source.light.codebooks != nullptr,
            .guarded = source.layout.leak != nullptr,
            .brick_count = bricks ? bricks->bricks_before.back() : 0,
            .first_brick_probe = source.layout.probe_count()};
}

BrickInfo ProbeSet::brick(std::size_t volume, std::size_t index) const noexcept {
    if (index >= this->volume(volume).brick_count) return {};
    const Volume& source = *level_->volumes[volume];
    const Bricks& bricks = *source.bricks;
    const std::size_t slot = Bricks::region_of(bricks.bricks_before, index);
    index -= bricks.bricks_before[slot];
    return {bricks.lattice().grid(bricks.regions[slot]->bricks[index].key),
            source.layout.probe_count() + bricks.probes_before[slot] + index * Brick::probes};
}

ProbeInfo ProbeSet::probe(std::size_t volume, std::size_t index) const noexcept {
    if (index >= this->volume(volume).probe_count) return {.valid = false};
    const Volume& source = *level_->volumes[volume];
    if (index >= source.layout.probe_count()) return brick_probe(*source.bricks, index - source.layout.probe_count());
    const Vec3 position = source.layout.position(index);
    const bool moved = index >= source.layout.grid.size() || source.layout.moved(index);
    return {source.light[index], position, source.layout.valid(index), moved, 0, source.light.sh9(index).band2};
}

}  // namespace libprobe::runtime
