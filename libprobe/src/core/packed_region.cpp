#include "core/packed_region.hpp"

namespace libprobe {

std::vector<std::uint32_t> number_probes(std::span<const Brick> sorted_bricks) {
    std::vector<std::uint32_t> numbers(sorted_bricks.size() * Brick::probes, Brick::none);
    std::uint32_t count = 0;
    for (std::size_t brick = 0; brick < sorted_bricks.size(); ++brick) {
        const auto own = std::span(numbers).subspan(brick * Brick::probes, Brick::probes);
        const auto earlier = sorted_bricks.first(brick);
        // Only these sides sort before the brick itself.
        for (int side = 0; side < Brick::own_side; ++side) {
            const BrickKey key = sorted_bricks[brick].key.beside(side);
            const auto found =
                std::partition_point(earlier.begin(), earlier.end(), [&](const Brick& b) { return b.key < key; });
            if (found == earlier.end() || found->key != key) continue;
            const Coordinates step = BrickKey{}.beside(side).at;
            const auto low = [&](int axis) { return step[axis] > 0 ? Brick::cells : 0; };
            const auto high = [&](int axis) { return step[axis] < 0 ? 0 : Brick::cells; };
            const std::ptrdiff_t theirs = (found - earlier.begin()) * Brick::probes -
                                          Brick::cells * (step[0] + Brick::side * (step[1] + Brick::side * step[2]));
            for (int z = low(2); z <= high(2); ++z) {
                for (int y = low(1); y <= high(1); ++y) {
                    for (int x = low(0); x <= high(0); ++x) {
                        const int i = x + Brick::side * (y + Brick::side * z);
                        own[i] = numbers[theirs + i];
                    }
                }
            }
        }
        for (std::uint32_t& number : own) {
            if (number == Brick::none) number = count++;
        }
    }
    return numbers;
}

std::vector<std::uint32_t> stored_numbers(const BrickRegion& region) {
    std::vector<std::uint32_t> numbers = number_probes(region.bricks);
    if (!region.layout.leak) return numbers;
    std::uint32_t count = *std::max_element(numbers.begin(), numbers.end()) + 1, rank = 0;
    std::vector<std::uint32_t> first_extras(count, Brick::none), first_owners(count);
    const std::vector<ExtraProbe>& extras = region.layout.leak->extras;
    for (std::size_t i = 0; i < extras.size(); ++i) {
        const std::uint32_t owner = extras[i].place.probe, number = numbers[owner];
        rank = i > 0 && extras[i - 1].place.probe == owner ? rank + 1 : 0;
        if (first_extras[number] == Brick::none) first_extras[number] = count, first_owners[number] = owner;
        if (first_owners[number] == owner) ++count;
        numbers.push_back(first_extras[number] + rank);
    }
    return numbers;
}

RegionUnpacker::RegionUnpacker(const BrickLattice& lattice, const PackedRegion& packed,
                               std::span<const std::uint32_t> numbers)
    : lattice_(lattice),
      packed_(packed),
      numbers_(numbers),
      region_{packed.bricks, {BrickRegion::grid_for(packed.bricks.size())}, packed.light.blank()},
      leak_(brick_sharpness, numbers.size()) {
    region_.light.reserve(numbers.size() + 2 * packed.extras.size());
}

bool RegionUnpacker::add_brick() {
    if (next_ == numbers_.size()) return false;
    const float sharpness = brick_sharpness * lattice_.sharpening(packed_.bricks[next_ / Brick::probes].key.level);
    for (const std::uint32_t number : numbers_.subspan(next_, Brick::probes)) {
        const PackedRegion::Probe& probe = packed_.probes[number];
        if (number == clipped_.size()) {
            clipped_.push_back(clipped_cells(probe.reach, sharpness));
            extras_before_.push_back(extras_before_.back() + probe.extras);
        }
        leak_.add_probe(probe.reach, probe.steps, clipped_[number]);
        region_.light.append(packed_.light, number);
        for (std::uint32_t extra = extras_before_[number]; extra < extras_before_[number + 1]; ++extra) {
            leak_.add_extra(packed_.extras[extra].reach, packed_.extras[extra].steps);
            extras_.push_back(extra);
        }
    }
    next_ += Brick::probes;
    return true;
}

BrickRegion RegionUnpacker::finish() {
    while (add_brick()) {
    }
    constexpr std::uint32_t cells = Brick::cells, side = Brick::side;
    for (std::uint32_t first = 0; first < numbers_.size(); first += Brick::probes) {
        for (std::uint32_t i = 0; i < cells * cells * cells; ++i)
            leak_.add_cell(region_.layout.lattice,
                           first + i % cells + side * (i / cells % cells + side * (i / cells / cells)));
    }
    for (const std::uint32_t extra : extras_) region_.light.append(packed_.light, packed_.probes.size() + extra);
    region_.layout.leak = leak_.finish();
    region_.link(lattice_.region_level);
    return std::move(region_);
}

PackedRegion pack_region(const BrickRegion& region) {
    PackedRegion packed{.bricks = region.bricks, .light = region.light.blank()};
    const std::vector<std::uint32_t> numbers = number_probes(region.bricks);
    const LeakData* leak = region.layout.leak.get();
    std::vector<std::size_t> extra_light;
    for (std::uint32_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] < packed.probes.size()) continue;
        PackedRegion::Probe& probe = packed.probes.emplace_back();
        packed.light.append(region.light, i);
        if (leak == nullptr) continue;
        probe.reach = leak->reach(i);
        if (const Displacement* moved = leak->displacement(i)) probe.steps = moved->steps;
        for (std::size_t extra = leak->extras_from(i);
             extra < leak->extras.size() && leak->extras[extra].place.probe == i; ++extra) {
            packed.extras.push_back({leak->extras[extra].reach, leak->extras[extra].place.steps});
            extra_light.push_back(numbers.size() + extra);
            ++probe.extras;
        }
    }
    for (const std::size_t index : extra_light) packed.light.append(region.light, index);
    return packed;
}

}  // namespace libprobe
