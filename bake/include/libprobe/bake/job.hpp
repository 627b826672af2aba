#pragma once

// The one way into the baker. The programs, the viewer, the farm, Python and the C API all call this.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libprobe/bake/bake.hpp"
#include "libprobe/bake/baked_file.hpp"
#include "libprobe/bake/export.hpp"
#include "libprobe/bake/gltf.hpp"
#include "libprobe/bake/verification.hpp"

namespace libprobe::bake {

class Crew;

/// What an incremental bake keeps for the next. Only this very build of the baker can read it.
using RebakeCache = std::shared_ptr<const std::vector<std::byte>>;

/// Where the cache of `output` is kept. A preview has its own.
[[nodiscard]] std::filesystem::path cache_path(const std::filesystem::path& output, bool is_preview = false);
/// What is in that file. It is empty if there is none that can be read, and never null.
[[nodiscard]] RebakeCache read_cache(const std::filesystem::path& output, bool is_preview = false);

/// What a job does around its bake. Only `incremental` changes the bytes.
struct JobOptions {
    /// If set, bake() saves its result there, and keeps a checkpoint beside it until then. Only a bake is ever
    /// replaced.
    std::filesystem::path output;
    /// With an `output`, `checkpoint` may stay empty. `on_progress` also covers loading, verifying and exporting.
    Execution execution;
    /// If not 0, bake() ends with verify() at this many points of each kind.
    std::uint32_t verify_points = 0;
    /// A warning that is not silenced makes examine() and bake() throw Rejected, and nothing is saved.
    bool strict = false;
    /// bake() keeps the light of an `output` that is from the same inputs.
    bool if_changed = false;
    /// Takes lines for the user as they come, such as warnings. It is called as `on_progress` is.
    std::function<void(std::string_view line)> on_log;
    /// The machines of probe-bake-mpi. Null: this one alone.
    Crew* crew = nullptr;
    /// bake() redoes only what has changed since its cache was made, and makes a new one. That is kept beside any
    /// `output`, and in Job::cache().
    bool incremental = false;
    RebakeCache cache;  ///< If set, an incremental bake starts from it, and not from the file.
    /// For a first look at an edit: an incremental bake gathers only the light that has plainly changed, and only as
    /// exactly as a preview. The result says that it is a preview, and a later bake from its cache finishes it.
    bool rough = false;
};

/// Its `diagnostics` include those of loading the level and of the checkpoint.
struct JobReport : Report {
    std::uint64_t dropped_triangles = 0;
    float target_error = 0;           ///< 0 for a fixed number of paths.
    bool places_reflections = false;  ///< Neither the level nor the settings do.
    /// Wall clock. The first is the part that ran on one thread.
    double serial_seconds = 0, total_seconds = 0;
    bool is_baked = false;
    bool fails_strict = false;
    bool is_up_to_date = false;    ///< JobOptions::if_changed found the light unchanged.
    std::filesystem::path output;  ///< Empty unless it was written, or is up to date.
    std::size_t file_bytes = 0;
    std::optional<Verified> verified;
};

/// As probe-bake prints them: docs/baking.md lists the fields.
[[nodiscard]] std::string to_json(const JobReport& report);
[[nodiscard]] std::string to_text(const JobReport& report);
/// The report's field "verify".
[[nodiscard]] std::string to_json(const Verified& verified);
/// One line, without its end. The text is such as "43%, 2 min 10 s left".
[[nodiscard]] std::string to_json(const Progress& progress);
[[nodiscard]] std::string to_text(const Progress& progress);

/// A level with its settings, and all that can be done with them. Its members throw Error, or Cancelled. One thread at
/// a time calls them, except for cancel(). It prints nothing, and leaves signals alone.
class Job {
public:
    /// Nothing is read yet. An export needs no `settings`, since a bake holds what it needs of them, and only some
    /// formats need a `level`.
    explicit Job(GltfSource level = {}, std::optional<Settings> settings = {}, JobOptions options = {});
    /// Keeps a reference to `scene`. Such a job cannot export the level.
    Job(const Scene& scene, Settings settings, JobOptions options = {});
    ~Job();

    /// Loads the level, plans the bake and examines both with a few rays, as `probe-bake --dry-run` does.
    void examine();
    /// The same, and then bakes, saves and verifies as the options say. The same binary, CPU, level and settings give
    /// the same bytes.
    BakedFile bake();
    /// Of the last of those two, also if it has thrown Rejected.
    [[nodiscard]] const JobReport& report() const;
    /// Of the last incremental bake(), or else null.
    [[nodiscard]] const RebakeCache& cache() const;

    /// Compares what the runtime makes of `baked` with fresh paths, in the light of the job's settings. Another level's
    /// bake is refused.
    [[nodiscard]] Verified verify(const BakedFile& baked, std::size_t points);

    /// Writes all of its files or none, and replaces only those of an earlier export. If the format writes the level,
    /// that and any settings must be those of the bake.
    ExportReport export_to(const BakedFile& baked, const ExportRequest& request);

    /// From any thread. What runs throws Cancelled within a second, and so does every later call.
    void cancel();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace libprobe::bake
