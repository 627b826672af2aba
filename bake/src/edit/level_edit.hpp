#pragma once

#include "edit/level_sketch.hpp"
#include "edit/light_change.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// How a level differs from the one that was last baked. Instances are matched by their content and their place, since
/// an exporter numbers them anew each time.
class LevelEdit : public SurfaceChange {
public:
    /// Keeps references to `now` and to its `world`.
    LevelEdit(LevelSketch last, const LevelSketch& now, const World& world);
    LevelEdit(const LevelEdit&) = delete;
    LevelEdit& operator=(const LevelEdit&) = delete;

    [[nodiscard]] const LevelSketch& last_sketch() const { return last_; }
    [[nodiscard]] const LevelSketch& sketch() const { return now_; }

    /// Of the source `name`, which by itself is now `lighting`.
    [[nodiscard]] LightChange light_change(const std::string& name, const Lighting& lighting,
                                           MaterialModel materials) const;

    /// For each instance, the one that it was, if it has kept its shape. It may have moved.
    [[nodiscard]] const std::vector<std::optional<std::uint32_t>>& earlier() const { return earlier_; }

    Region relamped;  ///< Where lamps have come or gone.
    std::vector<std::string> descriptions;

private:
    void match_instances();
    void compare_pair(std::uint32_t old, std::uint32_t now);
    void compare_lights(const std::string& name, const LevelSketch::Source& old, const LevelSketch::Source& now);
    void describe(const Scene& scene, std::uint32_t instance, std::string_view what);

    LevelSketch last_;
    const LevelSketch& now_;
    std::vector<Bounds> old_bounds_, new_bounds_;  ///< For each instance.
    std::optional<Geometry> old_geometry_, new_geometry_;
    std::vector<std::optional<std::uint32_t>> earlier_;
};

}  // namespace libprobe::bake
