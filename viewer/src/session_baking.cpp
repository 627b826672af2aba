// A session's bakes: those that the user asks for, and those that follow each edit. All are incremental, so that the
// next edit has a cache to start from.

#include <fmt/core.h>

#include "session_jobs.hpp"

namespace libprobe::viewer {
namespace {

/// A preview has the grids of the bake, which in a large level take a minute. This takes seconds. Nothing if the
/// preview is as quick.
std::optional<bake::Settings> sketch_of(bake::Settings settings, const Level& level, const Vector3& focus) {
    constexpr std::uint64_t quick_probes = 4000;
    if (bake::plan(level.scene, settings).probes <= quick_probes) return std::nullopt;
    const Bounds& whole = level.world.bounds();
    const Vector3 reach(7, 3, 7), inset = whole.sizes() / 20;
    settings.volumes = {{.bounds = to_box({whole.min() + inset, whole.max() - inset}), .counts{{10, 4, 10}}}};
    if (const Bounds near = Bounds(focus - reach, focus + reach).intersection(whole); !near.isEmpty())
        settings.volumes.push_back({.bounds = to_box(near)});
    settings.spacing.reset();
    settings.adaptive.reset();
    settings.lightmaps.reset();
    settings.reflection_probes = bake::no_reflection_probes;
    settings.preview = true;
    settings.error = std::max(settings.error, 0.2f);
    settings.max_samples = std::min(settings.max_samples, 512U);
    return settings;
}

std::string outcome_of(const bake::JobReport& report) {
    if (const bake::RebakeReport& rebake = report.rebake.value(); rebake.fresh_because.empty()) {
        return fmt::format("{} in {:.1f} s: redid {} light probes, {} reflection probes and {} texels.",
                           report.is_preview ? "Roughly rebaked" : "Rebaked", report.total_seconds,
                           rebake.probes.redone, rebake.reflection_probes.redone, rebake.texels.redone);
    }
    std::uint64_t probes = report.probes;
    for (const bake::AdaptiveReport& bricks : report.adaptive) probes += bricks.probes;
    return fmt::format(
        "{} in {:.0f} s: {} light probes, {} reflection probes{}, {:.2f} MB.",
        report.is_preview ? "Previewed" : "Baked", report.total_seconds, probes, report.reflection_probes.size(),
        report.lightmaps ? fmt::format(", {} texels", report.lightmaps->texels) : "", report.file_bytes / 1e6);
}

bake::Settings as_preview(bake::Settings settings) {
    settings.preview = true;
    return settings;
}

/// Whether the bake is itself as quick as a preview.
bool is_quick(const bake::Settings& settings) {
    constexpr std::uint32_t few_samples = 128;
    return settings.samples.value_or(~0U) <= few_samples;
}

}  // namespace

/// Bakes the session's inputs as they were when it was made, on another thread.
class Session::BakeWork {
public:
    BakeWork(Session& session, bool follows_disk)
        : session_(&session), sources_(session.sources_), inputs_(session.inputs_), follows_disk_(follows_disk) {
        session.followed_ = session.inputs_;
    }

    void sketch(Background::Link& link, const bake::Settings& settings, const Level& level,
                const Vector3& focus) const {
        const std::optional<bake::Settings> few = sketch_of(settings, level, focus);
        if (!few) return;
        const bake::BakedFile file = bake::Job(sources_.scene, few, watched(link, "Sketch", sources_.threads)).bake();
        const Bake result{file, std::make_shared<BakedLight>(runtime::ProbeSet(file.light())), inputs_, *few, true};
        link.post([session = session_, result] {
            session->take_bake(result), session->tell("Sketched the light around the camera.");
        });
        link.post([session = session_, warnings = examine_level(sources_.scene, settings)] {
            session->take_warnings(warnings);
        });
    }

    /// From `cache`, which is null for a fresh bake. Returns the next cache, or null if the result is final.
    bake::RebakeCache run(Background::Link& link, const char* name, const bake::Settings& settings,
                          bake::RebakeCache cache, bool is_rough = false) const {
        bake::JobOptions options = watched(link, name, sources_.threads);
        options.incremental = true, options.cache = std::move(cache), options.rough = is_rough;
        bake::Job job(sources_.scene, settings, options);
        const bake::BakedFile file = job.bake();
        const auto light =
            std::make_shared<BakedLight>(BakedLight::with_errors(runtime::ProbeSet(file.light()), sources_.threads));
        link.post([session = session_, result = Bake{file, light, inputs_, settings}, report = job.report(),
                   next = job.cache(),
                   follows_disk = follows_disk_] { session->take_result(result, report, next, follows_disk); });
        return job.report().is_preview ? job.cache() : nullptr;
    }

private:
    Session* session_;  ///< Only for what is posted.
    Sources sources_;
    Inputs inputs_;
    bool follows_disk_;
};

void Session::take_result(const Bake& result, const bake::JobReport& report, const bake::RebakeCache& cache,
                          bool follows_disk) {
    (result.settings.preview ? preview_cache_ : cache_) = cache;
    if (!report.is_preview) unsaved_ = {result.file, cache, result.inputs, follows_disk && !is_bake_at_stake()};
    if (task_ == Task::first_look) task_ = Task::unasked;
    take_bake(result);
    take_warnings(report.diagnostics);
    tell(outcome_of(report));
}

void Session::bake(BakeKind kind) {
    const bool previews = kind == BakeKind::preview || (kind == BakeKind::first && !is_quick(settings()));
    const bool sketches = previews && (!bake_ || is_outdated() || shows_sketch());
    start(previews ? "Preview" : "Baking", [work = BakeWork(*this, false), settings = settings(), level = level_,
                                            focus = focus_, kind, previews, sketches](Background::Link& link) {
        bake::Settings preview = as_preview(settings);
        if (kind == BakeKind::first) preview.lightmaps.reset();
        if (sketches) work.sketch(link, settings, *level, focus);
        if (previews) work.run(link, "Preview", preview, nullptr);
        if (kind != BakeKind::preview) work.run(link, "Baking", settings, nullptr);
    });
    task_ = kind == BakeKind::full ? Task::full_bake : Task::unasked;
}

bool Session::will_follow() const {
    // A bake that was opened without its settings would be redone in other light, for no edit of the user's.
    return inputs_ != followed_ && (file_.is_on_disk() || has_edits_ || sources_.baked.empty());
}

void Session::follow_edits() {
    if (!will_follow() || (job_.is_running() && task_ != Task::unasked)) return;
    const bool follows_disk = !has_edits_ && !sources_.baked.empty();
    start("Rebaking", [work = BakeWork(*this, follows_disk), settings = settings(), known = cache_,
                       preview_cache = preview_cache_, baked = sources_.baked](Background::Link& link) {
        const bake::RebakeCache cache = known ? known : bake::read_cache(baked);
        if (cache->empty()) {
            if (!is_quick(settings)) work.run(link, "Preview", as_preview(settings), preview_cache);
            work.run(link, "Baking", settings, nullptr);
        } else if (const bake::RebakeCache rough = work.run(link, "Rebaking", settings, cache, true)) {
            work.run(link, "Refining", settings, rough);
        }
    });
    task_ = Task::first_look;
}

}  // namespace libprobe::viewer
