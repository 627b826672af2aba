#include "core/brick_chunks.hpp"

#include <map>

#include "core/volume_chunks.hpp"

namespace libprobe {
namespace {

struct DirectoryHeader {
    BrickLattice lattice;
    ProbeEncoding encoding;
    std::uint32_t regions = 0;
};

struct RegionEntry {
    Coordinates at{};
    std::uint32_t resident_bytes = 0;
};

struct BrickEntry {
    Coordinates at{};
    std::uint32_t level_and_ends = 0;  ///< The level is in the top five bits.
};

static_assert(sizeof(DirectoryHeader) == 52 && sizeof(RegionEntry) == 16 && sizeof(BrickEntry) == 16);

// A guard starts with one byte, whose low bits say where its reach is. Most probes have no other.
enum GuardCode : std::uint8_t {
    reaches_everywhere,
    reaches_nowhere,
    new_reach,    ///< Its four planes follow, and join the region's list.
    near_reach,   ///< A byte follows: how far back in the list.
    far_reach,    ///< The same, in 16 bits.
    first_recent  ///< From here on, the code itself says how far back.
};
constexpr std::uint8_t code_bits = 0x1f, moved_bit = 0x20;
constexpr int extras_shift = 6;

class GuardWriter {
public:
    explicit GuardWriter(ByteWriter& out) : out_(out) {}

    void write(const ProbeGuard& guard, std::uint8_t extras) {
        const bool is_moved = guard.steps != ProbeGuard{}.steps;
        const auto start = [&](std::size_t code) {
            out_.write(
                static_cast<std::uint8_t>(code | (is_moved ? moved_bit : 0U) | unsigned{extras} << extras_shift));
        };
        const auto known = places_.find(guard.reach.planes);
        const std::size_t back = known == places_.end() ? SIZE_MAX : count_ - 1 - known->second;
        if (guard.reach == Reach::everywhere()) {
            start(reaches_everywhere);
        } else if (guard.reach == Reach::nowhere()) {
            start(reaches_nowhere);
        } else if (back <= code_bits - first_recent) {
            start(first_recent + back);
        } else if (back <= UINT8_MAX) {
            start(near_reach);
            out_.write(static_cast<std::uint8_t>(back));
        } else if (back <= UINT16_MAX) {
            start(far_reach);
            out_.write(static_cast<std::uint16_t>(back));
        } else {
            start(new_reach);
            out_.write(guard.reach);
            places_[guard.reach.planes] = count_++;
        }
        if (is_moved) out_.write(guard.steps);
    }

private:
    ByteWriter& out_;
    std::map<std::array<std::uint32_t, 4>, std::size_t> places_;
    std::size_t count_ = 0;
};

/// `reaches` is the region's list so far.
std::optional<PackedRegion::Probe> read_guard(ByteReader& in, std::vector<Reach>& reaches) {
    const auto flags = in.read<std::uint8_t>();
    PackedRegion::Probe probe{{}, static_cast<std::uint8_t>(flags >> extras_shift)};
    const int code = flags & code_bits;
    if (code == reaches_nowhere) {
        probe.reach = Reach::nowhere();
    } else if (code == new_reach) {
        probe.reach = reaches.emplace_back(in.read<Reach>());
    } else if (code != reaches_everywhere) {
        const std::size_t back = code == near_reach  ? in.read<std::uint8_t>()
                                 : code == far_reach ? in.read<std::uint16_t>()
                                                     : code - first_recent;
        if (back >= reaches.size()) return {};
        probe.reach = reaches[reaches.size() - 1 - back];
    }
    if (flags & moved_bit) probe.steps = in.read<std::array<std::int8_t, 3>>();
    if (!in.ok() || probe.extras > LeakData::max_extras_per_probe) return {};
    return probe;
}

bool read_guards(ByteReader& in, std::size_t probes, PackedRegion& region) {
    std::vector<Reach> reaches;
    while (region.probes.size() < probes) {
        const auto probe = read_guard(in, reaches);
        if (!probe) return false;
        region.probes.push_back(*probe);
        for (int i = 0; i < probe->extras; ++i) {
            const auto extra = read_guard(in, reaches);
            if (!extra || extra->extras > 0) return false;
            region.extras.push_back({extra->reach, extra->steps});
        }
    }
    return true;
}

bool usable_lattice(const BrickLattice& lattice) {
    if (!(lattice.spacing > 1e-20f && lattice.spacing < 1e20f) || lattice.region_level < 0 ||
        lattice.region_level > BrickLattice::max_level)
        return false;
    double regions = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double low = (double{lattice.bounds.min[axis]} - lattice.origin[axis]) / lattice.spacing;
        const double high = (double{lattice.bounds.max[axis]} - lattice.origin[axis]) / lattice.spacing;
        if (!(-BrickLattice::max_coordinate <= low && lattice.bounds.min[axis] <= lattice.bounds.max[axis] &&
              high <= BrickLattice::max_coordinate && std::abs(lattice.origin[axis]) < 1e20f))
            return false;
        regions *= lattice.brick_at(lattice.bounds.max, lattice.region_level).at[axis] -
                   lattice.brick_at(lattice.bounds.min, lattice.region_level).at[axis] + 1;
    }
    return regions <= BrickLattice::max_regions;
}

bool read_bricks(ByteReader& in, const BrickKey& region, std::vector<Brick>& bricks) {
    const auto count = in.read<std::uint32_t>();
    // A brick has at least 27 probes of its own, of five bytes each.
    if (count == 0 || count > BrickRegion::max_bricks || count > in.remaining() / (27 * 5)) return false;
    for (const BrickEntry& entry : in.read_array<BrickEntry>(count)) {
        const BrickKey key{static_cast<std::int32_t>(entry.level_and_ends >> Brick::sides), entry.at};
        if (key.level > region.level || key.above(region.level - key.level) != region) return false;
        if (!bricks.empty() && !(bricks.back().key < key)) return false;
        bricks.push_back({key, entry.level_and_ends & ((1U << Brick::sides) - 1)});
    }
    return in.ok();
}

}  // namespace

void write_brick_directory(const Bricks& bricks, ByteWriter& out) {
    const Codebooks* codebooks = bricks.codebooks.get();
    out.write(DirectoryHeader{bricks.lattice(), ProbeEncoding::of(codebooks != nullptr, bricks.has_band2),
                              static_cast<std::uint32_t>(bricks.regions.size())});
    for (std::size_t i = 0; i < bricks.regions.size(); ++i) {
        const std::size_t bytes = std::min<std::size_t>(bricks.regions[i]->resident_bytes(), UINT32_MAX);
        out.write(RegionEntry{bricks.table->keys[i].at, static_cast<std::uint32_t>(bytes)});
    }
    if (codebooks) write_codebooks(*codebooks, out);
}

void write_region(const PackedRegion& region, ByteWriter& out) {
    out.write(static_cast<std::uint32_t>(region.bricks.size()));
    for (const Brick& brick : region.bricks)
        out.write(BrickEntry{brick.key.at, static_cast<std::uint32_t>(brick.key.level) << Brick::sides | brick.ends});
    GuardWriter guards(out);
    auto extra = region.extras.begin();
    for (const PackedRegion::Probe& probe : region.probes) {
        guards.write(probe, probe.extras);
        for (int i = 0; i < probe.extras; ++i) guards.write(*extra++, 0);
    }
    write_light(region.light, out);
}

std::optional<BrickDirectory> read_brick_directory(ByteReader& in) {
    const auto header = in.read<DirectoryHeader>();
    const BrickLattice& lattice = header.lattice;
    if (!usable_lattice(lattice) || !header.encoding.is_known()) return {};
    const Coordinates first = lattice.brick_at(lattice.bounds.min, lattice.region_level).at;
    const Coordinates last = lattice.brick_at(lattice.bounds.max, lattice.region_level).at;
    BrickDirectory directory{.has_band2 = header.encoding.has_band2()};
    std::vector<BrickKey> keys;
    for (const RegionEntry& entry : in.read_array<RegionEntry>(header.regions)) {
        const BrickKey key{lattice.region_level, entry.at};
        for (int axis = 0; axis < 3; ++axis) {
            if (key.at[axis] < first[axis] || key.at[axis] > last[axis]) return {};
        }
        if (!keys.empty() && !(keys.back() < key)) return {};
        keys.push_back(key);
        directory.resident_bytes.push_back(entry.resident_bytes);
    }
    if (header.encoding.is_packed()) {
        directory.codebooks = read_codebooks(in);
        if (!directory.codebooks) return {};
    }
    if (!in.finished()) return {};
    directory.table = std::make_shared<RegionTable>(lattice, std::move(keys));
    return directory;
}

std::shared_ptr<BrickRegion> read_region(ByteReader& in, const BrickDirectory& directory, std::size_t index,
                                         bool with_leak_data) {
    PackedRegion packed{.light{.codebooks = directory.codebooks, .has_band2 = directory.has_band2}};
    if (!read_bricks(in, directory.table->keys[index], packed.bricks)) return nullptr;
    const std::vector<std::uint32_t> numbers = number_probes(packed.bricks);
    if (!read_guards(in, std::size_t{*std::max_element(numbers.begin(), numbers.end())} + 1, packed) ||
        !read_light(in, packed.probes.size() + packed.extras.size(), packed.light) || !in.finished())
        return nullptr;
    if (!with_leak_data) std::fill(packed.probes.begin(), packed.probes.end(), PackedRegion::Probe{});
    return std::make_shared<BrickRegion>(RegionUnpacker(directory.table->lattice, packed, numbers).finish());
}

}  // namespace libprobe
