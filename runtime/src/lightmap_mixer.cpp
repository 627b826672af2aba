#include "core/file_format.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "mix_work.hpp"

namespace libprobe::runtime {
namespace {

constexpr FileParts lightmaps_and_groups{.lightmaps = true, .probes = false};

}  // namespace

class LightmapMixer::State {
public:
    explicit State(const BakedLevel& level) : groups(level.groups) {
        if (level.lightmaps) lightmaps = *level.lightmaps;
        if (!groups) return;
        for (LightmapPage& page : lightmaps.pages) blacken(page);
        weights_.resize(groups->weights.size());
        update(groups->weights, SIZE_MAX);
        changes.clear();
    }

    bool update(std::span<const Rgb> mix, std::size_t items) {
        changes.clear();
        if (!groups) return true;
        std::vector<Rgb> weights = weights_for(*groups, mix);
        if (pending_.empty()) begin(weights);
        if (!work_.advance(items)) return false;
        changes = std::exchange(pending_, {});
        for (std::size_t i = 0; i < scales_.size(); ++i) lightmaps.pages[i].scale = scales_[i];
        return weights == weights_;
    }

    std::shared_ptr<const LightGroups> groups;
    Lightmaps lightmaps;
    std::vector<Change> changes;

private:
    void begin(const std::vector<Rgb>& weights) {
        const std::vector<Rgb> before = std::exchange(weights_, weights);
        scales_.clear();
        for (std::uint32_t index = 0; index < lightmaps.pages.size(); ++index) {
            LightmapPage& page = lightmaps.pages[index];
            const float scale = scales_.emplace_back(mixed_page_scale(groups->pages[index][0], weights, page.scale));
            for (std::uint32_t level = 0; level < page.levels.size(); ++level) {
                const Layers& layers = groups->pages[index][level];
                const std::size_t texels = page.levels[level].size();
                const std::optional<SunPath>& path = groups->sun_path;
                const SunMasks* masks = groups->sun_masks(index, level);
                const bool moves_shadows =
                    path && masks != nullptr && sun_weights(*path, before) != sun_weights(*path, weights);
                if (path && moves_shadows) {
                    work_.add(all_runs(texels),
                              [this, masks, &suns = *path, &words = page.occlusion[level]](const Run& run) {
                                  masks->mix(suns, weights_, run.first, run.count, words);
                              });
                }
                std::vector<Run> runs = scale == page.scale && !moves_shadows
                                            ? changed_runs(layers, before, weights, texels)
                                            : all_runs(texels);
                note_rows(index, level, runs);
                work_.add(std::move(runs), [this, &layers, &page, level, scale](const Run& run) {
                    mix_texels(layers, weights_, run, level, scale, page);
                });
            }
        }
    }

    void note_rows(std::uint32_t page, std::uint32_t level, std::span<const Run> runs) {
        const std::uint32_t width = lightmaps.pages[page].width >> level;
        for (const Run& run : runs) {
            const std::uint32_t first = run.first / width, end = (run.end() - 1) / width + 1;
            if (&run == runs.data() || first > pending_.back().first_row + pending_.back().rows)
                pending_.push_back({page, level, first});
            pending_.back().rows = end - pending_.back().first_row;
        }
    }

    // Of the newest mix, which may be under way. Its scales show only once it is done, as its texels do on a GPU.
    std::vector<Rgb> weights_;
    std::vector<float> scales_;
    std::vector<Change> pending_;
    MixWork work_;
};

Result<LightmapMixer> LightmapMixer::load(const std::filesystem::path& file) {
    const auto level = read_probe_file(file, lightmaps_and_groups);
    if (!level) return level.error();
    return LightmapMixer(std::make_unique<State>(*level));
}

Result<LightmapMixer> LightmapMixer::load(std::span<const std::byte> bytes) {
    const auto level = read_probe_file(bytes, lightmaps_and_groups);
    if (!level) return level.error();
    return LightmapMixer(std::make_unique<State>(*level));
}

LightmapMixer::LightmapMixer(std::unique_ptr<State> state) : state_(std::move(state)) {}
LightmapMixer::LightmapMixer(LightmapMixer&& other) noexcept = default;
LightmapMixer& LightmapMixer::operator=(LightmapMixer&& other) noexcept = default;
LightmapMixer::~LightmapMixer() = default;

LightMix LightmapMixer::default_mix() const {
    return LightMix(ProbeSet(std::make_shared<BakedLevel>(BakedLevel{.groups = state_->groups})));
}

bool LightmapMixer::update(const LightMix& mix, std::size_t max_items) {
    return state_->update(mix.weights_, max_items);
}

std::span<const LightmapMixer::Change> LightmapMixer::changes() const noexcept {
    return state_->changes;
}

const Lightmaps& LightmapMixer::lightmaps() const noexcept {
    return state_->lightmaps;
}

}  // namespace libprobe::runtime
