#pragma once

#include "live/live_bricks.hpp"
#include "live/live_receiver.hpp"

namespace libprobe::bake {

/// What is left to do for a probe, in the order in which it is done.
enum class Chore : std::uint8_t { guard, extras, rough_light, full_light };

/// A volume in the form that can be changed a probe at a time, with the chores of each probe.
class LiveVolume {
public:
    /// Black, with everything to do. `has_border` if it is one of several.
    LiveVolume(std::string name, const Grid& grid, bool leak_guard, bool has_border, bool has_band2);
    /// With nothing to do.
    LiveVolume(const Volume& baked, bool leak_guard);

    [[nodiscard]] std::size_t size() const { return chores_.size(); }
    [[nodiscard]] bool has_band2() const { return sites_.has_band2; }
    [[nodiscard]] Vector3 lattice_point(std::uint32_t probe) const;

    // `stamp` counts changes to the level. A probe keeps the stamp from which it has been waiting for rough light.

    void mark_light(const Bounds& region, std::uint32_t stamp);
    void add_light_chores(std::uint32_t probe, std::uint32_t stamp);
    void mark_geometry(const Bounds& region, std::uint32_t stamp);
    /// What counts as buried depends on where the lamps and the openings are, however far away.
    void mark_buried(const Bounds& region, std::uint32_t stamp);

    [[nodiscard]] std::optional<Chore> next_chore(std::uint32_t probe) const;
    [[nodiscard]] bool has_chore(std::uint32_t probe, Chore chore) const;
    /// `receiver` is for Turn::receiver.
    void offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker);
    [[nodiscard]] std::size_t stale_count() const { return stale_count_; }
    void finish(std::uint32_t probe, Chore chore);

    /// Each does the chore of its name, and hands out those that follow from the result.
    void guard(const Space& space, std::uint32_t probe);
    void find_extras(const Space& space, std::uint32_t probe);

    /// Site 0 of a probe is the probe itself, and the others are its extra probes.
    [[nodiscard]] std::uint32_t site_count(std::uint32_t probe) const { return 1 + sites_.extras[probe].count; }
    /// Nothing if the site is not to be traced.
    [[nodiscard]] std::optional<Vector3> site_position(std::uint32_t probe, std::uint32_t site) const;
    [[nodiscard]] const ProbeLight& light(std::uint32_t probe, std::uint32_t site);
    void set_light(std::uint32_t probe, std::uint32_t site, const ProbeLight& light);

    [[nodiscard]] bool has_news() const { return has_news_; }
    /// It only pauses. Until its end, probes may be marked but no chore done.
    [[nodiscard]] Stages publish(Space space, std::shared_ptr<const Volume>& published);

private:
    /// A run of probes. Few blocks can hold the next turns, and so most need not be looked into.
    struct Block {
        static constexpr std::uint32_t size = 256;
        Bounds bounds;
        std::uint32_t stale_count = 0;
        std::uint32_t earliest = Turn::last;  ///< No turn of its probes has an earlier stamp.
    };

    void make_room_for_chores();
    [[nodiscard]] bool is_of_grid(std::uint32_t probe) const { return probe < grid_.size(); }
    void for_each_near(const Bounds& region, float cells, const LiveBricks::Visit& visit) const;
    void note_new_layout(std::uint32_t probe);
    void add_chore(std::uint32_t probe, Chore chore, std::uint32_t stamp);

    std::string name_;
    Grid grid_;
    bool leak_guard_;
    LiveSites sites_;
    std::optional<LiveBricks> bricks_;
    std::shared_ptr<const VolumeBorder> border_;
    bool is_border_stale_ = false;

    std::vector<std::uint8_t> chores_;  ///< A bit for each Chore.
    std::vector<std::uint32_t> stamps_;
    std::vector<Block> blocks_;
    std::size_t stale_count_ = 0;

    std::optional<ProbeLayout> layout_;  ///< Of the grid. Unset while `sites_` is newer.
    bool has_news_ = false;
};

}  // namespace libprobe::bake
