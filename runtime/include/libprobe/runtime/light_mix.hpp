#pragma once

// Switches, dims and tints the light groups of a bake. docs/light-groups.md shows how.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "libprobe/lightmaps.hpp"
#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::runtime {

/// For the direct light that an engine draws.
struct Sun {
    Vec3 direction{0, 1, 0};  ///< Toward it, of unit length.
    Rgb color;                ///< Lux on a surface that faces it. Black once it has set.
};

/// A weight for each light group of one bake.
class LightMix {
public:
    /// The default mix. It is empty for a bake without groups.
    explicit LightMix(const ProbeSet& baked);

    [[nodiscard]] std::size_t size() const noexcept { return weights_.size() - 1; }
    /// Lives as long as this, and is followed by a zero byte. An index out of range gives "", black, or no change.
    [[nodiscard]] std::string_view name(std::size_t group) const noexcept;
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const noexcept;

    [[nodiscard]] Rgb weight(std::size_t group) const noexcept;
    /// 1 is the light as it was baked. What is negative or not a number counts as 0, and no weight is over 1e15.
    void set(std::size_t group, const Rgb& weight) noexcept;
    void set(std::size_t group, float weight) noexcept { set(group, Rgb{weight, weight, weight}); }

    /// Sets the groups of the bake's `time_of_day`, and returns its sun. Nothing if it has none, or if `hour` is not
    /// finite. The sun is highest at 12, and 25 is 1.
    std::optional<Sun> set_hour(float hour) noexcept;

private:
    friend class LightMixer;
    friend class LightmapMixer;
    struct Table;

    std::shared_ptr<const Table> table_;
    std::vector<Rgb> weights_;  ///< And then 1, for the light that is always on.
};

/// Keeps light probes and reflection probes up with a mix. A change costs in proportion to what its groups reach.
///
/// One thread at a time calls update(). Any thread may call probes() at any time.
class LightMixer {
public:
    explicit LightMixer(const ProbeSet& baked);
    LightMixer(LightMixer&& other) noexcept;
    LightMixer& operator=(LightMixer&& other) noexcept;
    ~LightMixer();

    /// For the next set of a ProbeStream. Only the regions that are new in it will be mixed.
    void follow(const ProbeSet& baked);

    /// Mixes about `max_items` probes and texels at most, and returns whether probes() now shows `mix`. A mix that is
    /// under way is finished before the next is begun, and none shows in part.
    bool update(const LightMix& mix, std::size_t max_items = SIZE_MAX);

    /// It never changes, so take a new one for each frame. One that is kept holds on to its own copy of what has
    /// changed since.
    [[nodiscard]] ProbeSet probes() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// For a single mix.
[[nodiscard]] ProbeSet mixed(const ProbeSet& baked, const LightMix& mix);
/// A tool's set may hold the lightmaps too, which a LightMixer leaves alone. mixed() includes this.
[[nodiscard]] ProbeSet with_mixed_lightmaps(const ProbeSet& baked, const LightMix& mix);

/// As LightMixer for lightmaps, which it mixes in place.
class LightmapMixer {
public:
    /// Rows of one level of a page, with their slopes and their occlusion.
    struct Change {
        std::uint32_t page = 0, level = 0, first_row = 0, rows = 0;
    };

    static Result<LightmapMixer> load(const std::filesystem::path& file);
    static Result<LightmapMixer> load(std::span<const std::byte> bytes);

    LightmapMixer(LightmapMixer&& other) noexcept;
    LightmapMixer& operator=(LightmapMixer&& other) noexcept;
    ~LightmapMixer();

    /// For a game that loads no probes.
    [[nodiscard]] LightMix default_mix() const;

    /// As LightMixer::update(), but it stops whenever a mix is finished.
    bool update(const LightMix& mix, std::size_t max_items = SIZE_MAX);
    /// What to upload again, if the last update() has finished a mix. Take the pages' scales again too.
    [[nodiscard]] std::span<const Change> changes() const noexcept;
    /// At first in the default mix. With light groups the pages are RGB9E5, whatever their format in the file.
    [[nodiscard]] const Lightmaps& lightmaps() const noexcept;

private:
    class State;
    explicit LightmapMixer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace libprobe::runtime
