#pragma once

#include <set>
#include <span>

#include "background.hpp"
#include "edit/settings_file.hpp"
#include "faults.hpp"
#include "group_mix.hpp"
#include "level.hpp"
#include "libprobe/bake/file_watch.hpp"
#include "libprobe/bake/job.hpp"

namespace libprobe::viewer {

enum class BakeKind {
    first,    ///< A preview with no lightmaps, and then the bake.
    preview,  ///< As `probe-bake --preview`. It is never saved.
    full,
};

[[nodiscard]] bool is_scene_file(const std::filesystem::path& file);
/// Each file takes the place of the scene, the settings or the bake, by its extension.
[[nodiscard]] Sources with_files(Sources sources, std::span<const std::filesystem::path> files);
/// The file, and if it is a level, the .json and .probes files of its own name.
[[nodiscard]] std::vector<std::filesystem::path> with_siblings(const std::filesystem::path& file);

/// A level, its settings and its bake, while a user works on them. Files that change are reloaded, and all that takes
/// long runs in the background.
///
/// Only the constructor and finish_job() throw. Other failures go to the log and to error(), and leave all as it was.
class Session {
public:
    Session(Sources sources, Log log, const MixRequest& mix = {});

    /// Call often. Picks up changed files and the results of jobs, and rebakes after an edit. A sketch is made around
    /// `focus`.
    void poll(const Vector3& focus);
    /// Tells scenes, settings and bakes apart by their extension. A new scene drops the old one's other files, and
    /// unsaved work is lost.
    void open(std::span<const std::filesystem::path> files);
    /// Writes the settings, and the newest full bake if that is not saved yet.
    bool save(const std::filesystem::path& settings, const std::filesystem::path& baked);

    // The direct light follows the settings at once, and the baked light in the background.

    bool edit(const Edit& change);
    /// The edits since the last call are one step of undo.
    void end_gesture() { file_.end_gesture(); }
    void undo();
    void redo();

    // The mix that is shown is no part of the settings.

    void set_group(std::size_t group, const Rgb& weight);
    void set_hour(float hour);
    void show_group_colors(bool is_shown);

    // Each of these jobs takes the place of the one that runs.

    /// What a level that was just opened needs: a first bake if it has none, and otherwise its warnings.
    void get_started();
    /// In a large level, a preview begins with a sketch: a few probes around the focus, and fewer for the rest.
    void bake(BakeKind kind);
    void verify(std::size_t points);
    /// A packed file has lost its floats, so this bakes them again.
    void measure_quantization();
    /// In the mix that is shown. A level is refused once its meshes, lamps or sky are not those of the bake.
    void export_bake(bake::ExportRequest request);
    void cancel();
    /// Waits for it, and throws what it has thrown.
    void finish_job();

    [[nodiscard]] const Sources& sources() const { return sources_; }
    [[nodiscard]] const SettingsFile& file() const { return file_; }
    [[nodiscard]] const bake::Settings& settings() const { return file_.settings(); }
    [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }
    [[nodiscard]] const bake::LevelLighting& lighting() const { return *lighting_; }
    [[nodiscard]] const GroupMix& groups() const { return *groups_; }
    [[nodiscard]] const FrameLight& light() const { return light_; }
    [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }
    /// Grows whenever the level or its light changes.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// The same, but not for new baked light.
    [[nodiscard]] std::uint64_t lighting_revision() const { return lighting_revision_; }

    /// The newest bake, before any mixing or relighting. Null if there is none, or only a sketch.
    [[nodiscard]] const BakedLight* baked() const { return bake_ && !bake_->is_sketch ? bake_->light.get() : nullptr; }
    [[nodiscard]] bool shows_sketch() const { return bake_ && bake_->is_sketch; }
    /// Whether the settings or the scene have changed since then.
    [[nodiscard]] bool is_outdated() const { return bake_ && (bake_->inputs != inputs_ || has_level_changed_); }
    [[nodiscard]] bool has_unsaved_bake() const { return unsaved_.has_value(); }
    /// A full bake that the user asked for counts while it runs. One that only followed the files on the disk does not.
    [[nodiscard]] bool has_unsaved_work() const { return file_.is_edited() || is_bake_at_stake() || is_baking(); }
    [[nodiscard]] bool is_baking() const { return task_ == Task::full_bake && job_.is_running(); }
    [[nodiscard]] bool is_measuring() const { return task_ == Task::measuring && job_.is_running(); }
    /// Its file, or else one beside the scene.
    [[nodiscard]] std::filesystem::path baked_path() const;

    [[nodiscard]] bool has_job() const { return job_.is_running(); }
    [[nodiscard]] const Activity& activity() const { return job_.activity(); }
    /// The last failure, or empty.
    [[nodiscard]] const std::string& error() const { return error_; }
    /// What was last done, or empty.
    [[nodiscard]] const std::string& notice() const { return notice_; }
    void tell(const std::string& message);
    /// What `action` throws becomes the error, and then it returns false.
    bool attempt(const std::function<void()>& action);
    void dismiss_messages() { error_.clear(), notice_.clear(); }

private:
    enum class Task {
        full_bake,
        first_look,  ///< The rough start of a rebake. It is let finish, or a drag would never show.
        unasked,     ///< The rest of a rebake, or a first bake. It gives way to the next edit.
        measuring,
        other,
    };

    struct Watches {
        explicit Watches(const Sources& sources);

        bake::FileWatch scene, settings, baked;
    };

    /// What a bake depends on.
    struct Inputs {
        std::string settings;
        std::uint64_t scene = 0;  ///< Counts its reloads.

        bool operator==(const Inputs&) const = default;
    };

    struct Bake {
        bake::BakedFile file;
        std::shared_ptr<const BakedLight> light;
        Inputs inputs;
        bake::Settings settings;
        bool is_sketch = false;
    };

    struct UnsavedBake {
        bake::BakedFile file;
        bake::RebakeCache cache;
        Inputs inputs;
        bool follows_disk = false;
    };

    // session.cpp
    [[nodiscard]] bool is_bake_at_stake() const { return unsaved_ && !unsaved_->follows_disk; }
    [[nodiscard]] Inputs inputs_of(const SettingsFile& file) const;
    void load(const Sources& sources, bool with_settings);
    void load_bake(const bake::BakedFile& baked);
    void adopt(SettingsFile file, std::shared_ptr<const Level> level = nullptr);
    void watch_files();
    void follow_settings_file();
    void warn(const std::string& message);

    // session_light.cpp
    void take_bake(Bake bake);
    void fit_bake();
    void show();
    void remix();

    // session_baking.cpp
    class BakeWork;
    /// Whether the inputs have changed since the last bake was started, and are known to be all of them.
    [[nodiscard]] bool will_follow() const;
    void follow_edits();
    void take_result(const Bake& result, const bake::JobReport& report, const bake::RebakeCache& cache,
                     bool follows_disk);

    // session_jobs.cpp
    void start(const std::string& name, std::function<void(Background::Link&)> work);
    void take_warnings(std::vector<bake::Warning> warnings);
    void list_faults_again();

    Sources sources_;
    Log log_;
    SettingsFile file_;
    Inputs inputs_;
    std::shared_ptr<const Level> level_;
    std::shared_ptr<const bake::LevelLighting> lighting_;

    std::optional<Bake> bake_;
    std::optional<UnsavedBake> unsaved_;
    /// Of the newest bake or first look, and of the newest preview. The first is null until the one on the disk is
    /// read.
    bake::RebakeCache cache_, preview_cache_;
    Inputs followed_;                           ///< Of the last bake that was started or opened.
    bool has_edits_ = false;                    ///< The settings were edited here since they were opened.
    std::shared_ptr<const BakedLight> fitted_;  ///< The bake as it fits the level.
    bool has_level_changed_ = false;            ///< By what the bake itself knows of it.
    std::unique_ptr<GroupMix> groups_;
    bool shows_group_colors_ = false;
    FrameLight light_;
    std::uint64_t revision_ = 0, lighting_revision_ = 0;

    std::vector<bake::Warning> warnings_;
    std::optional<bake::Verified> verified_;
    std::vector<Fault> faults_;
    std::set<std::string> logged_warnings_;
    std::string error_, notice_;

    Vector3 focus_ = Vector3::Zero();
    bool is_newly_opened_ = false;  ///< Its first job waits for the next poll, which has its focus.
    Watches watches_{sources_};
    std::uint64_t scene_reloads_ = 0;

    Task task_ = Task::other;
    Background job_;
};

}  // namespace libprobe::viewer
