#include "random_level.hpp"

#include "core/rgb9e5.hpp"
#include "encode/encode.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::test {
namespace {

Reach random_reach(Dice& dice) {
    if (dice.below(4) == 0) return dice.below(2) ? Reach::nowhere() : Reach::everywhere();
    Reach reach{};
    for (std::uint32_t& plane : reach.planes) {
        const std::array normal{dice.below(127) - 63, dice.below(127) - 63, dice.below(127) - 63};
        plane = ReachPlane{normal, dice.below(300) - 100, dice.below(3) == 0}.pack();
    }
    return reach;
}

std::shared_ptr<const LeakData> random_leak_data(Dice& dice, const Grid& grid) {
    LeakData leak{.sharpness = 0.05f};
    for (std::uint32_t probe = 0; probe < grid.size(); ++probe) {
        if (probe % LeakData::block_size == 0) leak.windows.push_back(leak.reaches.size());
        leak.reaches.push_back(random_reach(dice));
        const int flags = dice.below(5) == 0 ? 0 : LeakData::guarded | (dice.below(4) ? LeakData::has_extras : 0);
        leak.slots.push_back(flags | dice.below(probe % LeakData::block_size + 1));
        for (int extra = dice.below(6); extra < 2; ++extra) leak.extras.push_back({{probe}, random_reach(dice)});
    }
    return std::make_shared<LeakData>(leak);
}

}  // namespace

Vec3 Dice::point(const Box& box) {
    return {between(box.min.x, box.max.x), between(box.min.y, box.max.y), between(box.min.z, box.max.z)};
}

Vec3 Dice::direction() {
    const float y = between(-1, 1), angle = between(0, 2 * pi), radius = std::sqrt(1 - y * y);
    return {radius * std::cos(angle), y, radius * std::sin(angle)};
}

std::shared_ptr<const Volume> random_volume(Dice& dice, const Grid& grid, bool packed, bool guarded) {
    Volume volume{.layout{grid, guarded ? random_leak_data(dice, grid) : nullptr}};
    volume.light.floats.resize(volume.layout.probe_count());
    for (std::size_t i = 0; i < volume.light.floats.size(); ++i) {
        const float brightness = std::pow(1e6f, static_cast<float>(i) / volume.light.floats.size() - 0.5f);
        const Rgb band0 = dice.color(0.2f, 1) * brightness;
        volume.light.floats[i] = {
            {band0, band0 * dice.color(-0.7f, 0.7f), band0 * dice.color(-0.7f, 0.7f), band0 * dice.color(-0.7f, 0.7f)}};
    }
    bake::ThreadScheduler scheduler(1);
    return std::make_shared<const Volume>(packed ? bake::pack_volume(volume, scheduler).volume : volume);
}

std::shared_ptr<const ReflectionProbe> random_reflection(Dice& dice, const Vec3& position, std::optional<Box> box,
                                                         std::uint32_t resolution) {
    ReflectionProbe probe{position, box, resolution, dice.below(2) ? 1.0f : 4.0f};
    probe.texels.resize(probe.level_offset(probe.levels()));
    for (std::uint32_t& texel : probe.texels) texel = encode_rgb9e5(dice.color(0.3f, 1));
    probe.inverse_depths.resize(ReflectionProbe::depth_values);
    for (float& value : probe.inverse_depths) value = dice.between(0.1f, 0.5f);
    return std::make_shared<ReflectionProbe>(probe);
}

}  // namespace libprobe::test
