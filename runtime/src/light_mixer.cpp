#include <map>

#include "core/baked_level.hpp"
#include "core/cubemap_mix.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "mix_work.hpp"
#include "mixed_copies.hpp"
#include "published.hpp"

namespace libprobe::runtime {
namespace {

template <class AnyLayers>
std::vector<Rgb> weights_of(const AnyLayers& layers, std::span<const Rgb> weights) {
    std::vector<Rgb> own;
    own.reserve(layers.size());
    for (const auto& layer : layers) own.push_back(weights[layer.source]);
    return own;
}

const Layers& layers_of(const VolumeLight& light) {
    static const Layers none;
    return light.layers ? *light.layers : none;
}

/// A mixed set has floats in every volume, and may have other cubemaps than those of the default mix.
bool is_as_baked(const BakedLevel& level) {
    return !level.volumes.empty() && level.volumes[0]->light.codebooks;
}

VolumeLight black_floats(const VolumeLight& light) {
    VolumeLight black = VolumeLight::black(light.size(), light.has_band2);
    black.layers = light.layers, black.occlusion = light.occlusion, black.sun_masks = light.sun_masks;
    return black;
}

}  // namespace

class LightMixer::State {
public:
    explicit State(Snapshot level) : baked(std::move(level)) { published.set(baked); }

    bool update(std::span<const Rgb> mix, std::size_t items) {
        if (!next_ && !baked->groups) return published.set(baked), true;
        for (bool is_first = true;; is_first = false) {
            if (!next_) {
                if (!baked->groups) return false;
                std::vector<Rgb> weights = weights_for(*baked->groups, mix);
                if (baked == source_ && weights == weights_) return true;
                if (items == 0 && !is_first) return false;
                begin(std::move(weights));
            }
            if (!work_.advance(items)) return false;
            published.set(std::exchange(next_, nullptr));
        }
    }

    Snapshot baked;
    Published published;

private:
    struct RegionCopies : MixedCopies<BrickRegion> {
        std::optional<RegionPlaces> places;
    };
    using Regions = std::map<std::shared_ptr<const BrickRegion>, RegionCopies>;

    void begin(std::vector<Rgb> weights) {
        if (!source_ || source_->groups != baked->groups) volumes_.clear(), cubemaps_.clear(), regions_.clear();
        source_ = baked;
        weights_ = std::move(weights);
        const auto level = std::make_shared<BakedLevel>(*source_);
        volumes_.resize(level->volumes.size());
        cubemaps_.resize(level->reflection_probes.size());
        Regions earlier = std::exchange(regions_, {});
        for (std::size_t i = 0; i < volumes_.size(); ++i) level->volumes[i] = mix_volume(i, earlier);
        for (std::size_t i = 0; i < cubemaps_.size(); ++i) level->reflection_probes[i] = mix_cubemap(i);
        next_ = level;
    }

    /// Those that some probes depend on: of their layers, and then of the suns whose shadows they have.
    [[nodiscard]] std::vector<Rgb> weights_in(const VolumeLight& light) const {
        std::vector<Rgb> own = weights_of(layers_of(light), weights_);
        if (const std::optional<SunPath>& path = source_->groups->sun_path; path && light.sun_masks) {
            const std::vector<Rgb> suns = sun_weights(*path, weights_);
            own.insert(own.end(), suns.begin(), suns.end());
        }
        return own;
    }

    /// Before catch_up(), which makes the new weights those of `copy`.
    template <class Part>
    void mix_sun_masks(MixedCopy<Part>& copy) {
        VolumeLight& light = copy.part.light;
        const std::optional<SunPath>& path = source_->groups->sun_path;
        if (!path || !light.sun_masks) return;
        const std::vector<Rgb> suns = sun_weights(*path, weights_);
        if (!copy.weights.empty() && std::equal(suns.rbegin(), suns.rend(), copy.weights.rbegin())) return;
        const auto words = std::make_shared<std::vector<std::uint32_t>>(*light.occlusion);
        light.occlusion = words;
        work_.add(all_runs(words->size()), [this, words, &light, &suns_path = *path](const Run& run) {
            light.sun_masks->mix(suns_path, weights_, run.first, run.count, *words);
        });
    }

    /// The runs of `copy` that the new weights change.
    template <class Part>
    std::vector<Run> catch_up(MixedCopy<Part>& copy, std::size_t count) const {
        const Layers& layers = layers_of(copy.part.light);
        std::vector<Rgb> before(weights_.size());
        for (std::size_t i = 0; i < std::min(layers.size(), copy.weights.size()); ++i)
            before[layers[i].source] = copy.weights[i];
        copy.weights = weights_in(copy.part.light);
        return changed_runs(layers, before, weights_, count);
    }

    std::shared_ptr<const Volume> mix_volume(std::size_t index, Regions& earlier) {
        const Volume& volume = *source_->volumes[index];
        MixedCopies<Volume>& copies = volumes_[index];
        std::shared_ptr<const Bricks> bricks = copies.shown ? copies.shown->bricks : nullptr;
        bool is_same = copies.shows(weights_in(volume.light));
        if (volume.bricks) {
            auto regions = volume.bricks->regions;
            for (auto& region : regions) region = region ? mix_region(region, earlier) : nullptr;
            if (!bricks || bricks->regions != regions)
                bricks = std::make_shared<Bricks>(volume.bricks->table, std::move(regions)), is_same = false;
        }
        if (is_same) return copies.shown;

        MixedCopy<Volume>& copy = copies.renew([&] {
            return Volume{volume.name, volume.layout, black_floats(volume.light), nullptr, volume.border};
        });
        copy.part.bricks = std::move(bricks);
        VolumeLight& light = copy.part.light;
        mix_sun_masks(copy);
        work_.add(catch_up(copy, light.size()), [this, &light](const Run& run) {
            mix_probes(*source_->groups, layers_of(light), weights_, run, scratch_);
            for (std::uint32_t i = 0; i < run.count; ++i) light.set(run.first + i, scratch_[i]);
        });
        return copies.shown;
    }

    std::shared_ptr<const BrickRegion> mix_region(const std::shared_ptr<const BrickRegion>& region, Regions& earlier) {
        regions_.insert(earlier.extract(region));
        RegionCopies& copies = regions_[region];
        if (copies.shows(weights_in(region->light))) return copies.shown;
        const RegionPlaces& where = copies.places ? *copies.places : copies.places.emplace(*region);
        MixedCopy<BrickRegion>& copy = copies.renew([&] {
            return BrickRegion{region->bricks, region->layout, black_floats(region->light), region->nodes};
        });
        VolumeLight& light = copy.part.light;
        mix_sun_masks(copy);
        work_.add(catch_up(copy, where.starts.size() - 1), [this, &light, &where](const Run& run) {
            mix_probes(*source_->groups, layers_of(light), weights_, run, scratch_);
            for (std::uint32_t number = run.first; number < run.end(); ++number) {
                for (std::uint32_t i = where.starts[number]; i < where.starts[number + 1]; ++i)
                    light.set(where.places[i], scratch_[number - run.first]);
            }
        });
        return copies.shown;
    }

    std::shared_ptr<const ReflectionProbe> mix_cubemap(std::size_t index) {
        const std::shared_ptr<const ReflectionProbe>& probe = source_->reflection_probes[index];
        const std::vector<CubemapLayer>& layers = source_->groups->cubemaps[index];
        MixedCopies<ReflectionProbe>& copies = cubemaps_[index];
        const std::vector<Rgb> weights = weights_of(layers, weights_);
        if (is_as_baked(*source_) && weights == weights_of(layers, source_->groups->weights)) return probe;
        if (copies.shows(weights)) return copies.shown;
        MixedCopy<ReflectionProbe>& copy = copies.renew([&] { return *probe; });
        if (std::exchange(copy.weights, weights) == weights) return copies.shown;
        // Made by the first run, since that takes a while too.
        work_.add(all_runs(probe->texels.size()),
                  [this, &layers, &copy, cubemap = std::optional<CubemapMix>()](const Run& run) mutable {
                      (cubemap ? *cubemap : cubemap.emplace(layers, weights_, copy.part)).mix(run);
                  });
        return copies.shown;
    }

    // Of the newest mix, which may be under way.
    Snapshot source_, next_;
    std::vector<Rgb> weights_;
    MixWork work_;

    std::vector<MixedCopies<Volume>> volumes_;
    Regions regions_;
    std::vector<MixedCopies<ReflectionProbe>> cubemaps_;
    std::array<ProbeLight, longest_mixed_run> scratch_;
};

LightMixer::LightMixer(const ProbeSet& baked) : state_(std::make_unique<State>(baked.snapshot())) {}
LightMixer::LightMixer(LightMixer&& other) noexcept = default;
LightMixer& LightMixer::operator=(LightMixer&& other) noexcept = default;
LightMixer::~LightMixer() = default;

void LightMixer::follow(const ProbeSet& baked) {
    state_->baked = baked.snapshot();
}

bool LightMixer::update(const LightMix& mix, std::size_t max_items) {
    return state_->update(mix.weights_, max_items);
}

ProbeSet LightMixer::probes() const {
    return ProbeSet(state_->published.get());
}

ProbeSet mixed(const ProbeSet& baked, const LightMix& mix) {
    LightMixer mixer(baked);
    mixer.update(mix);
    return with_mixed_lightmaps(mixer.probes(), mix);
}

}  // namespace libprobe::runtime
