#pragma once

#include <chrono>
#include <span>

#include "group_mix.hpp"
#include "light_worker.hpp"

namespace libprobe::viewer {

/// The files that the window shows, kept up to date: reloaded when they change, and baked if there is no bake.
class Session {
public:
    /// Throws bake::Error. Later failures go to the log and to error(), and leave what is shown as it was.
    Session(Sources sources, Log log, const MixRequest& mix = {});

    /// Call often. Picks up changed files and the results of baking. Relighting starts around `focus`.
    void poll(const Vector3& focus);
    /// Tells scenes, settings and bakes apart by their extension. A new scene drops the old one's other files.
    void open(std::span<const std::filesystem::path> files);

    /// The first directional light, if there is one and the level has no light groups.
    [[nodiscard]] std::optional<Vector3> toward_sun() const;
    /// Its direct light moves at once, and the probes follow in the background.
    void move_sun(const Vector3& toward);

    [[nodiscard]] const GroupMix& groups() const { return *groups_; }
    void set_group(std::size_t group, const Rgb& weight);
    void set_hour(float hour);

    [[nodiscard]] const Sources& sources() const { return sources_; }
    [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }
    [[nodiscard]] const FrameLight& light() const { return light_; }
    /// Grows whenever the level or its light changes.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Empty when nothing is being baked.
    [[nodiscard]] const std::string& activity() const { return activity_; }
    [[nodiscard]] float progress() const { return progress_; }
    /// The last failure, or empty.
    [[nodiscard]] const std::string& error() const { return error_; }

private:
    /// When the scene, the settings and the bake were last written.
    using Stamps = std::array<std::filesystem::file_time_type, 3>;

    [[nodiscard]] static Stamps stamps_of(const Sources& sources);
    void load(const Sources& sources, bool level_too);
    void try_to_load(const Sources& sources, bool level_too);
    void watch_files();
    void show(const std::shared_ptr<const BakedLight>& baked);
    void remix();
    void tell(const std::string& message);

    Sources sources_;
    Log log_;
    std::shared_ptr<const Level> level_;
    std::unique_ptr<GroupMix> groups_;
    FrameLight light_;
    std::uint64_t revision_ = 0;
    std::string activity_, error_;
    float progress_ = 0;

    Stamps loaded_stamps_, seen_stamps_;
    std::chrono::steady_clock::time_point next_look_;
    std::unique_ptr<LightWorker> worker_;
};

}  // namespace libprobe::viewer
