#include "core/volume_chunks.hpp"

#include <algorithm>
#include <cmath>

namespace libprobe {
namespace {

/// Leaves a query room to compute with it.
constexpr float max_float_coefficient = 1e30f;

struct VolumeHeader {
    Grid grid;
    ProbeEncoding encoding;
    std::uint32_t extra_probes = 0, name_bytes = 0;
};

struct LeakHeader {
    float sharpness = 0;
    std::uint32_t reaches = 0, moved = 0, extras = 0;
};

static_assert(sizeof(VolumeHeader) == 48 && sizeof(ExtraProbe) == 24 && sizeof(Displacement) == 8);

/// Tables are stored up to their last entry that is not zero, since a small volume uses few.
template <class T, std::size_t size>
std::uint32_t used_entries(const std::array<T, size>& table) {
    const auto last = std::find_if(table.rbegin(), table.rend(), [](const T& entry) { return entry != T{}; });
    return static_cast<std::uint32_t>(table.rend() - last);
}

template <class T, std::size_t size>
void read_table(ByteReader& in, std::uint32_t count, std::array<T, size>& table) {
    for (std::uint32_t i = 0; i < count; ++i) table[i] = in.read<T>();
}

bool usable_grid(const Grid& grid) {
    std::uint64_t probes = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const float size = grid.bounds.max[axis] - grid.bounds.min[axis];
        probes *= grid.counts[axis];
        if (!std::isfinite(size) || size < 0 || grid.counts[axis] > VolumeLayout::max_count) return false;
        if (probes == 0 || probes > VolumeLayout::max_probes) return false;
    }
    return true;
}

bool usable_floats(std::span<const float> values) {
    return std::all_of(values.begin(), values.end(),
                       [](float value) { return std::abs(value) <= max_float_coefficient; });
}

/// Whether the probes that `items` belong to exist, are in order, and have at most `limit` items each.
template <class Item, class ProbeOf>
bool sorted_by_probe(const std::vector<Item>& items, std::size_t probes, std::size_t limit, ProbeOf probe_of) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        const std::uint32_t probe = probe_of(items[i]);
        if (probe >= probes || (i > 0 && probe < probe_of(items[i - 1]))) return false;
        if (i >= limit && probe == probe_of(items[i - limit])) return false;
    }
    return true;
}

bool usable_leak_data(const LeakData& leak) {
    const std::size_t probes = leak.slots.size();
    for (std::size_t i = 0; i < probes; ++i) {
        const std::uint64_t window = leak.windows[i / LeakData::block_size];
        if (window + (leak.slots[i] & LeakData::reach_bits) >= leak.reaches.size()) return false;
    }
    return leak.sharpness > 0 && leak.sharpness < 1e9f &&
           sorted_by_probe(leak.moved, probes, 1, [](const Displacement& d) { return d.probe; }) &&
           sorted_by_probe(leak.extras, probes, LeakData::max_extras_per_probe,
                           [](const ExtraProbe& e) { return e.place.probe; });
}

}  // namespace

void write_codebooks(const Codebooks& codebooks, ByteWriter& out) {
    out.write(used_entries(codebooks.brightness));
    for (const auto& book : codebooks.patterns) out.write(used_entries(book));
    for (const auto& book : codebooks.patterns) out.write_array(std::span(book).first(used_entries(book)));
    out.write_array(std::span(codebooks.brightness).first(used_entries(codebooks.brightness)));
}

std::shared_ptr<const Codebooks> read_codebooks(ByteReader& in) {
    const auto counts = in.read<std::array<std::uint32_t, 1 + Codebooks::count>>();
    if (*std::max_element(counts.begin(), counts.end()) > Codebooks::rows) return nullptr;
    auto codebooks = std::make_shared<Codebooks>();
    for (std::size_t book = 0; book < Codebooks::count; ++book) {
        read_table(in, counts[book + 1], codebooks->patterns[book]);
    }
    read_table(in, counts[0], codebooks->brightness);
    const auto usable = [](float level) { return level >= 0 && level <= Codebooks::max_brightness; };
    return std::all_of(codebooks->brightness.begin(), codebooks->brightness.end(), usable) ? codebooks : nullptr;
}

void write_light(const VolumeLight& light, ByteWriter& out) {
    out.write_array(light.words);
    out.write_array(light.floats);
    out.write_array(light.band2_words);
    out.write_array(light.band2_floats);
}

bool read_light(ByteReader& in, std::size_t count, VolumeLight& light) {
    if (light.codebooks) {
        light.words = in.read_array<std::uint32_t>(count);
        light.band2_words = in.read_array<std::uint32_t>(light.has_band2 ? count : 0);
        return true;
    }
    light.floats = in.read_array<RadianceSh>(count);
    light.band2_floats = in.read_array<Band2>(light.has_band2 ? count : 0);
    return std::all_of(light.floats.begin(), light.floats.end(),
                       [](const RadianceSh& sh) { return usable_floats(std::bit_cast<Coefficients>(sh)); }) &&
           std::all_of(light.band2_floats.begin(), light.band2_floats.end(), usable_floats);
}

void write_volume(const Volume& volume, ByteWriter& out) {
    const VolumeLight& light = volume.light;
    out.write(VolumeHeader{volume.layout.grid, ProbeEncoding::of(light.codebooks != nullptr, light.has_band2),
                           static_cast<std::uint32_t>(light.size() - volume.layout.grid.size()),
                           static_cast<std::uint32_t>(volume.name.size())});
    if (light.codebooks) write_codebooks(*light.codebooks, out);
    write_light(light, out);
    out.write_array(volume.name);
}

std::optional<Volume> read_volume(ByteReader& in) {
    const auto header = in.read<VolumeHeader>();
    if (!usable_grid(header.grid) || header.extra_probes > VolumeLayout::max_probes || !header.encoding.is_known())
        return {};
    Volume volume{.layout{header.grid}, .light{.has_band2 = header.encoding.has_band2()}};
    const std::size_t probes = header.grid.size() + header.extra_probes;
    if (header.encoding.is_packed()) {
        volume.light.codebooks = read_codebooks(in);
        if (!volume.light.codebooks) return {};
    }
    if (!read_light(in, probes, volume.light)) return {};
    const auto name = in.read_array<char>(header.name_bytes);
    volume.name.assign(name.begin(), name.end());
    if (!in.finished()) return {};
    return volume;
}

void write_leak_data(const LeakData& leak, ByteWriter& out) {
    out.write(LeakHeader{leak.sharpness, static_cast<std::uint32_t>(leak.reaches.size()),
                         static_cast<std::uint32_t>(leak.moved.size()),
                         static_cast<std::uint32_t>(leak.extras.size())});
    out.write_array(leak.reaches);
    out.write_array(leak.extras);
    out.write_array(leak.moved);
    out.write_array(leak.windows);
    out.write_array(leak.slots);
}

std::optional<LeakData> read_leak_data(ByteReader& in, const Volume& volume) {
    const auto header = in.read<LeakHeader>();
    const std::size_t probes = volume.layout.grid.size();
    LeakData leak{.sharpness = header.sharpness};
    leak.reaches = in.read_array<Reach>(header.reaches);
    leak.extras = in.read_array<ExtraProbe>(header.extras);
    leak.moved = in.read_array<Displacement>(header.moved);
    leak.windows = in.read_array<std::uint32_t>((probes + LeakData::block_size - 1) / LeakData::block_size);
    leak.slots = in.read_array<std::uint8_t>(probes);
    if (!in.finished() || probes + header.extras != volume.light.size() || !usable_leak_data(leak)) return {};
    return leak;
}

}  // namespace libprobe
