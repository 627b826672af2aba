#include "core/group_chunks.hpp"

#include "core/packed_region.hpp"
#include "core/rgb9e5.hpp"
#include "core/volume_chunks.hpp"

namespace libprobe {
namespace {

struct GroupTableHeader {
    std::uint32_t groups, codebooks;
    SunPath sun_path;  ///< With no steps if there is none.
};

struct LayerHeader {
    std::uint32_t source, stride, codebooks;
    Rgb scale;
    float peak;
    std::uint32_t runs;
};

struct CubemapLayerHeader {
    std::uint32_t source, resolution;
    float scale, peak;
};

static_assert(sizeof(GroupTableHeader) == 32 && sizeof(LayerHeader) == 32 && sizeof(Run) == 8);

bool is_amount(float value) {
    return value >= 0 && std::isfinite(value);
}

bool is_amount(const Rgb& color) {
    return is_amount(color.r) && is_amount(color.g) && is_amount(color.b);
}

bool is_usable(const SunPath& path, std::uint32_t groups) {
    return path.steps >= SunPath::min_steps && path.steps < groups && path.first_group < groups - path.steps &&
           std::isfinite(path.latitude) && std::isfinite(path.declination) && std::isfinite(path.north) &&
           is_amount(path.lux);
}

/// No run goes past `items`.
bool read_layers(ByteReader& in, const LightGroups& groups, std::size_t items, Layers& layers) {
    for (auto left = in.read<std::uint32_t>(); left > 0 && in.ok(); --left) {
        const auto [source, stride, codebooks, scale, peak, runs] = in.read<LayerHeader>();
        if (source >= groups.weights.size() || stride == 0 || stride > Layer::most_item_words || !is_amount(scale) ||
            !is_amount(peak) || (!layers.empty() && source <= layers.back().source))
            return false;
        Layer& layer = layers.emplace_back(Layer{source, stride, codebooks, scale, peak});
        std::uint32_t before = 0;
        for (const Run& run : in.read_array<Run>(runs)) {
            if (run.first > items || run.count > items - run.first ||
                (!layer.runs.empty() && run.first < layer.runs.back().end()))
                return false;
            layer.runs.push_back({run, before});
            before += run.count;
        }
        layer.words = in.read_array<std::uint32_t>(std::size_t{before} * stride);
    }
    return in.ok();
}

/// A word for each probe of a region, whose bricks repeat their faces, as a word for each that is stored.
std::vector<std::uint32_t> without_repeats(const BrickRegion& region, std::span<const std::uint32_t> words) {
    const std::vector<std::uint32_t> numbers = stored_numbers(region);
    std::vector<std::uint32_t> stored(*std::max_element(numbers.begin(), numbers.end()) + 1);
    for (std::size_t i = 0; i < numbers.size(); ++i) stored[numbers[i]] = words[i];
    return stored;
}

/// The reverse. Nothing if there are too few.
std::optional<std::vector<std::uint32_t>> with_repeats(const BrickRegion& region,
                                                       std::span<const std::uint32_t> stored) {
    std::vector<std::uint32_t> words = stored_numbers(region);
    for (std::uint32_t& word : words) {
        if (word >= stored.size()) return std::nullopt;
        word = stored[word];
    }
    return words;
}

/// Without `items`, the planes share the rest of the chunk.
std::optional<SunMasks> read_planes(ByteReader& in, const LightGroups& groups, std::optional<std::size_t> items) {
    SunMasks masks{in.read<std::uint32_t>()};
    if (!groups.sun_path || masks.channel >= SunMasks::channels) return std::nullopt;
    masks.planes.resize(SunMasks::planes_for(*groups.sun_path));
    const std::size_t count = items.value_or(in.remaining() / sizeof(std::uint32_t) / masks.planes.size());
    for (std::vector<std::uint32_t>& plane : masks.planes) plane = in.read_array<std::uint32_t>(count);
    return in.ok() ? std::optional(std::move(masks)) : std::nullopt;
}

}  // namespace

void write_group_table(const LightGroups& groups, ByteWriter& out) {
    out.write(GroupTableHeader{static_cast<std::uint32_t>(groups.names.size()),
                               static_cast<std::uint32_t>(groups.codebooks.size()),
                               groups.sun_path.value_or(SunPath{})});
    out.write_array(std::span(groups.weights).first(groups.names.size()));
    for (const std::string& name : groups.names) out.write_text(name);
    for (const auto& codebooks : groups.codebooks) write_codebooks(*codebooks, out);
}

bool read_group_table(ByteReader& in, LightGroups& groups) {
    const auto header = in.read<GroupTableHeader>();
    if (header.groups > LightGroups::max_groups || header.codebooks > header.groups + 1) return false;
    if (header.sun_path.steps > 0) groups.sun_path = header.sun_path;
    if (groups.sun_path && !is_usable(*groups.sun_path, header.groups)) return false;
    groups.weights = in.read_array<Rgb>(header.groups);
    groups.weights.push_back({1, 1, 1});
    while (groups.names.size() < header.groups) groups.names.push_back(in.read_text());
    while (groups.codebooks.size() < header.codebooks && in.ok()) {
        if (!groups.codebooks.emplace_back(read_codebooks(in))) return false;
    }
    return in.finished() &&
           std::all_of(groups.weights.begin(), groups.weights.end(), [](const Rgb& c) { return is_amount(c); });
}

void write_layers(const Layers& layers, ByteWriter& out) {
    out.write(static_cast<std::uint32_t>(layers.size()));
    for (const auto& [source, stride, codebooks, scale, peak, runs, words] : layers) {
        out.write(LayerHeader{source, stride, codebooks, scale, peak, static_cast<std::uint32_t>(runs.size())});
        for (const Run& run : runs) out.write(run);
        out.write_array(words);
    }
}

bool read_probe_layers(ByteReader& in, const LightGroups& groups, VolumeLight& light) {
    Layers layers;
    // A region that is loaded without its guard has fewer probes than its layers, and a mix leaves the others out.
    if (!read_layers(in, groups, VolumeLayout::max_probes, layers) || !in.finished()) return false;
    const auto is_finite = [](std::uint32_t word) { return std::isfinite(std::bit_cast<float>(word)); };
    for (const Layer& layer : layers) {
        if (layer.stride != Layer::probe_stride(layer.has_packed_probes(), light.has_band2) ||
            (layer.has_packed_probes() ? layer.codebooks >= groups.codebooks.size()
                                       : !std::all_of(layer.words.begin(), layer.words.end(), is_finite)))
            return false;
    }
    light.layers = std::make_shared<Layers>(std::move(layers));
    return true;
}

bool read_page_layers(ByteReader& in, const LightGroups& groups, const LightmapPage& page,
                      std::vector<Layers>& levels) {
    const std::uint32_t stride = page.slopes.empty() ? 1 : Layer::directional_texel_words;
    levels.assign(page.levels.size(), {});
    for (std::size_t level = 0; level < levels.size(); ++level) {
        Layers& layers = levels[level];
        if (!read_layers(in, groups, std::size_t{page.width} * page.height >> 2 * level, layers) ||
            std::any_of(layers.begin(), layers.end(), [&](const Layer& layer) { return layer.stride != stride; }))
            return false;
    }
    return in.finished();
}

void write_cubemap_layer(const CubemapLayer& layer, ByteWriter& out) {
    out.write(CubemapLayerHeader{layer.source, layer.cubemap.resolution, layer.cubemap.scale, layer.peak});
    out.write_array(stored_texels(layer.cubemap));
}

bool read_cubemap_layer(ByteReader& in, const LightGroups& groups, const ReflectionProbe& probe,
                        std::vector<CubemapLayer>& layers) {
    const auto [source, resolution, scale, peak] = in.read<CubemapLayerHeader>();
    if (source >= groups.weights.size() || !is_amount(peak) ||
        (resolution != probe.resolution && resolution != faint_resolution(probe.resolution)) ||
        !(scale >= 1 / max_storage_scale && scale <= max_storage_scale))
        return false;
    ReflectionProbe cubemap{.resolution = resolution, .scale = scale};
    read_texels(in, 0, cubemap);
    layers.push_back({source, peak, std::move(cubemap)});
    return in.finished();
}

void write_occlusion(const Volume& volume, ByteWriter& out) {
    out.write_array(*volume.light.occlusion);
}

void write_occlusion(const BrickRegion& region, ByteWriter& out) {
    out.write_array(without_repeats(region, *region.light.occlusion));
}

void write_occlusion(const LightmapPage& page, ByteWriter& out) {
    for (const auto& level : page.occlusion) out.write_array(level);
}

bool read_occlusion(ByteReader& in, Volume& volume) {
    volume.light.occlusion =
        std::make_shared<std::vector<std::uint32_t>>(in.read_array<std::uint32_t>(volume.light.size()));
    return in.finished();
}

bool read_occlusion(ByteReader& in, BrickRegion& region) {
    auto words = with_repeats(region, in.read_array<std::uint32_t>(in.remaining() / sizeof(std::uint32_t)));
    if (words) region.light.occlusion = std::make_shared<std::vector<std::uint32_t>>(std::move(*words));
    return words && in.finished();
}

bool read_occlusion(ByteReader& in, LightmapPage& page) {
    page.occlusion.clear();
    for (std::size_t level = 0; level < page.levels.size(); ++level)
        page.occlusion.push_back(in.read_array<std::uint32_t>(std::size_t{page.width} * page.height >> 2 * level));
    return in.finished();
}

void write_sun_masks(const Volume& volume, ByteWriter& out) {
    write_sun_masks(std::span(volume.light.sun_masks.get(), 1), out);
}

void write_sun_masks(const BrickRegion& region, ByteWriter& out) {
    out.write(region.light.sun_masks->channel);
    for (const auto& plane : region.light.sun_masks->planes) out.write_array(without_repeats(region, plane));
}

void write_sun_masks(std::span<const SunMasks> levels, ByteWriter& out) {
    for (const auto& [channel, planes] : levels) {
        out.write(channel);
        for (const auto& plane : planes) out.write_array(plane);
    }
}

bool read_sun_masks(ByteReader& in, const LightGroups& groups, Volume& volume) {
    auto masks = read_planes(in, groups, volume.light.size());
    if (!masks || !volume.light.occlusion) return false;
    volume.light.sun_masks = std::make_shared<SunMasks>(std::move(*masks));
    return in.finished();
}

bool read_sun_masks(ByteReader& in, const LightGroups& groups, BrickRegion& region) {
    auto masks = read_planes(in, groups, std::nullopt);
    if (!masks || !region.light.occlusion) return false;
    for (std::vector<std::uint32_t>& plane : masks->planes) {
        auto words = with_repeats(region, plane);
        if (!words) return false;
        plane = std::move(*words);
    }
    region.light.sun_masks = std::make_shared<SunMasks>(std::move(*masks));
    return in.finished();
}

bool read_sun_masks(ByteReader& in, const LightGroups& groups, const LightmapPage& page,
                    std::vector<SunMasks>& levels) {
    levels.clear();
    for (const std::vector<std::uint32_t>& occlusion : page.occlusion) {
        auto masks = read_planes(in, groups, occlusion.size());
        if (!masks) return false;
        levels.push_back(std::move(*masks));
    }
    return in.finished();
}

}  // namespace libprobe
