#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libprobe/bake/error.hpp"
#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"
#include "libprobe/snapshot.hpp"

namespace libprobe::bake {

struct LiveOptions {
    /// A bake of the same scene to start from, such as ProbeSet::snapshot() of a loaded file. Its volumes and
    /// reflection probes take the place of those in the settings. Without one, all starts black and stale,
    /// and there are no bricks.
    Snapshot start;
    /// Nodes that move_node() will move. The first move of any other node rebuilds the whole scene for ray casting.
    std::vector<std::string> movable_nodes;
};

/// Refreshes a level's light a little at a time, while it is in use.
///
/// One thread at a time calls its members, except for snapshot(), which any thread may call at any time. It starts no
/// threads of its own after it is constructed. Bad arguments throw Error, and change nothing.
class LiveBaker {
public:
    LiveBaker(Scene scene, Settings settings, const LiveOptions& options = {});
    ~LiveBaker();

    /// The scene's punctual lights, with `scene_lights` applied, then those of the settings.
    [[nodiscard]] const std::vector<Light>& lights() const;

    // A change leaves the probes as they are. Follow it with mark_changed(), or with mark_stale() if it comes in every
    // frame.

    void set_lights(std::span<const Light> lights);
    void set_sky(const Sky& sky);
    /// Gives the instance called `name` this transform to world space. Others of the same name keep their place
    /// relative to the first. The probes around where it was and where it goes become stale, with their leak data.
    void move_node(std::string_view name, const Transform& transform);

    /// Whatever light the changes so far have reached, however far away. update() finds it as a rebake does, and starts
    /// over at any further change. The first call after a node has moved builds the scene for ray casting once more.
    void mark_changed();
    /// The light probes that light any point of `region`, and the reflection probes whose boxes meet it.
    void mark_stale(const Box& region);
    /// Everything.
    void mark_stale();

    /// Works on the calling thread for about `budget`, and always takes at least one small step. Stale probes get a
    /// rough refresh and then a full one, each in order of distance from `focus`.
    /// Returns true once nothing is stale and snapshot() shows it all.
    bool update(std::chrono::microseconds budget, const Vec3& focus);

    /// Light probes and reflection probes that are not finished.
    [[nodiscard]] std::size_t stale_count() const;

    /// The light so far, for runtime::ProbeSet. It never changes, and keeps nothing of the baker locked or alive.
    /// Parts that did not change are shared with earlier snapshots. Refreshed volumes hold floats.
    [[nodiscard]] Snapshot snapshot() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace libprobe::bake
