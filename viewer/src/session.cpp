// The files of a session, and the edits of its settings.

#include "session.hpp"

#include <fmt/core.h>

#include <cctype>

namespace libprobe::viewer {
namespace {

std::string lower_case_extension(const std::filesystem::path& file) {
    std::string extension = path_text(file.extension());
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return extension;
}

bool is_settings_file(const std::filesystem::path& file) {
    return lower_case_extension(file) == ".json" || lower_case_extension(file) == ".jsonc";
}

}  // namespace

bool is_scene_file(const std::filesystem::path& file) {
    return lower_case_extension(file) == ".glb" || lower_case_extension(file) == ".gltf";
}

Sources with_files(Sources sources, std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files)
        (is_scene_file(file) ? sources.scene : is_settings_file(file) ? sources.settings : sources.baked) = file;
    return sources;
}

std::vector<std::filesystem::path> with_siblings(const std::filesystem::path& file) {
    std::vector files{file};
    if (!is_scene_file(file)) return files;
    for (const char* extension : {".json", ".probes"}) {
        const std::filesystem::path sibling = std::filesystem::path(file).replace_extension(extension);
        if (std::error_code missing; exists(sibling, missing)) files.push_back(sibling);
    }
    return files;
}

Session::Session(Sources sources, Log log, const MixRequest& mix)
    : sources_(std::move(sources)), log_(std::move(log)), file_(sources_) {
    load(sources_, false);
    if (mix.empty()) return;
    groups_->apply(mix, path_text(sources_.baked.empty() ? sources_.scene : sources_.baked));
    remix();
}

Session::Watches::Watches(const Sources& sources) {
    scene.add_level(sources.scene);
    settings.add({&sources.settings, 1});
    baked.add({&sources.baked, 1});
}

Session::Inputs Session::inputs_of(const SettingsFile& file) const {
    JsonText json = file.json();
    json.remove("silence");
    return {json.bare(), scene_reloads_};
}

std::filesystem::path Session::baked_path() const {
    return sources_.baked.empty() ? std::filesystem::path(sources_.scene).replace_extension(".probes") : sources_.baked;
}

bool Session::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        // A drag past a limit fails alike in every frame.
        const std::string message = fmt::format("error: {}", error.what());
        if (std::exchange(error_, message) != message) log_(message);
        return false;
    }
}

void Session::tell(const std::string& message) {
    error_.clear();
    notice_ = message;
    log_(message);
}

void Session::warn(const std::string& message) {
    if (logged_warnings_.insert(message).second) log_("warning: " + message);
}

void Session::load(const Sources& sources, bool with_settings) {
    Watches watches(sources);
    SettingsFile file = with_settings ? SettingsFile(sources) : file_;
    const auto level =
        with_settings || !level_ ? std::make_shared<const Level>(sources.scene, file.settings()) : level_;
    std::optional<bake::BakedFile> baked;
    if (!sources.baked.empty()) baked = bake::BakedFile::open(sources.baked);
    if (const auto change = baked ? baked->compare(level->scene) : std::nullopt; change && change->is_other_level) {
        throw bake::Error(fmt::format(
            "{} is the bake of another level than {}: none of their meshes agree. Open the level alone to bake it.",
            path_text(sources.baked), path_text(sources.scene)));
    }

    job_.cancel();
    bake_.reset();
    unsaved_.reset();
    warnings_.clear();
    verified_.reset();
    sources_ = sources;
    cache_ = preview_cache_ = nullptr;
    watches_.baked = watches.baked;
    if (level != level_) watches_ = std::move(watches), ++scene_reloads_;
    adopt(std::move(file), level);
    followed_ = inputs_, has_edits_ = file_.is_edited();
    for (const std::string& warning : level->warnings) warn(warning);
    if (lighting_->is_default_daylight())
        warn("nothing in the scene emits light, so a plain daylight is used. Give the bake's settings with -c.");
    if (baked) load_bake(*baked);
}

/// A file is taken to be from the settings as they are on the disk, unless it knows better.
void Session::load_bake(const bake::BakedFile& baked) {
    const SettingsFile file = file_.unedited();
    Inputs inputs = inputs_of(file);
    if (const auto key = file.is_on_disk() ? baked.changed_setting(file.settings()) : std::nullopt) {
        warn(
            fmt::format("{}: \"{}\" has changed since {} was baked, so the direct light does not match it. Bake again.",
                        path_text(file.path()), *key, path_text(baked.name())));
        inputs = {};
    }
    take_bake(
        {baked,
         std::make_shared<BakedLight>(BakedLight::with_errors(runtime::ProbeSet(baked.light()), sources_.threads)),
         inputs, file.settings()});
}

void Session::adopt(SettingsFile file, std::shared_ptr<const Level> level) {
    if (!level && file.json().text() == file_.json().text()) {
        file_ = std::move(file);
        return;
    }
    if (!level) {
        level =
            load_alike(file.settings(), settings()) ? level_ : std::make_shared<Level>(sources_.scene, file.settings());
    }
    lighting_ = std::make_shared<bake::LevelLighting>(level->scene, file.settings());
    const bool silences_others = file.settings().silence != settings().silence;
    file_ = std::move(file);
    inputs_ = inputs_of(file_);
    const bool is_new_level = std::exchange(level_, level) != level;
    if (is_new_level || !bake_) fit_bake();
    if (is_new_level || silences_others || warnings_.empty()) list_faults_again();
    show();
    if (is_new_level) ++revision_, ++lighting_revision_;
}

void Session::open(std::span<const std::filesystem::path> files) {
    const bool is_new_scene = std::ranges::any_of(files, is_scene_file);
    const bool has_settings = std::ranges::any_of(files, is_settings_file);
    const Sources sources = with_files(is_new_scene ? Sources{.threads = sources_.threads} : sources_, files);
    attempt([&] {
        load(sources, is_new_scene || has_settings);
        tell(fmt::format("Loaded {}.", path_text(is_new_scene || has_settings ? sources.scene : sources.baked)));
        is_newly_opened_ = true;
    });
}

bool Session::edit(const Edit& change) {
    return attempt([&] {
        SettingsFile next = file_;
        next.edit(change);
        adopt(std::move(next));
        has_edits_ = true;
        dismiss_messages();
    });
}

void Session::undo() {
    attempt([&] {
        SettingsFile next = file_;
        next.undo();
        adopt(std::move(next));
    });
}

void Session::redo() {
    attempt([&] {
        SettingsFile next = file_;
        next.redo();
        adopt(std::move(next));
    });
}

bool Session::save(const std::filesystem::path& settings_path, const std::filesystem::path& baked) {
    return attempt([&] {
        if (settings_path == file_.path()) follow_settings_file();
        std::vector<std::filesystem::path> inputs = level_->files;
        inputs.insert(inputs.end(), settings().files.begin() + 1, settings().files.end());
        inputs.push_back(sources_.baked);
        bake::check_output(settings_path, inputs);
        inputs.back() = sources_.settings;
        if (unsaved_) bake::check_output(baked, inputs), bake::check_output(bake::cache_path(baked), inputs);
        if (unsaved_ && weakly_canonical(absolute(baked)) == weakly_canonical(absolute(settings_path)))
            throw bake::Error(fmt::format("{} cannot hold both the settings and the bake.", path_text(baked)));

        const Inputs before = inputs_;
        file_.save(settings_path);
        sources_ = {sources_.scene, settings_path, sources_.baked, {}, {}, sources_.threads};
        watches_.settings = {};
        watches_.settings.add({&settings_path, 1});
        // In another folder the same images have other paths.
        inputs_ = inputs_of(file_);
        if (bake_ && bake_->inputs == before) bake_->inputs = inputs_;
        if (followed_ == before) followed_ = inputs_;
        if (!unsaved_) {
            return tell(fmt::format("Saved {}.{}", path_text(settings_path),
                                    bake_ && !is_outdated() && !bake_->light->probes().is_preview()
                                        ? ""
                                        : " There is no full bake of these settings yet."));
        }
        unsaved_->file.save(baked);
        sources_.baked = baked;
        watches_.baked = {};
        watches_.baked.add({&baked, 1});
        const UnsavedBake saved = std::exchange(unsaved_, std::nullopt).value();
        bake::save(bake::cache_path(baked), *saved.cache);
        const bool is_older = saved.inputs != before;
        tell(fmt::format("Saved {} and {}.{}", path_text(settings_path), path_text(baked),
                         is_older ? " The bake is older than the last changes: bake again." : ""));
    });
}

void Session::poll(const Vector3& focus) {
    focus_ = focus;
    if (std::exchange(is_newly_opened_, false)) get_started();
    watch_files();
    attempt([&] { job_.poll(); });
    follow_edits();
}

void Session::follow_settings_file() {
    SettingsFile next = file_;
    const std::vector<std::string> conflicts = next.follow_disk();
    adopt(std::move(next));
    if (conflicts.empty()) return;
    std::string keys;
    for (const std::string& key : conflicts) keys += (keys.empty() ? "" : ", ") + key;
    throw bake::Error(fmt::format("{} was changed elsewhere too. Its values have replaced your edits of {}.",
                                  path_text(file_.path()), keys));
}

void Session::watch_files() {
    bool has_news = false;
    const auto reload = [&](bake::FileWatch& watch, const std::filesystem::path& path,
                            const std::function<void()>& action) {
        if (!watch.take_change()) return;
        if (!std::exchange(has_news, true)) dismiss_messages();
        if (attempt(action)) log_("Loaded " + path_text(path) + '.');
    };
    reload(watches_.settings, sources_.settings, [&] { follow_settings_file(); });
    reload(watches_.scene, sources_.scene, [&] {
        watches_.scene.add_level(sources_.scene);
        const auto level = std::make_shared<Level>(sources_.scene, settings());
        ++scene_reloads_;
        adopt(file_, level);
    });
    if (is_bake_at_stake()) return (void)watches_.baked.take_change();
    reload(watches_.baked, sources_.baked, [&] {
        load_bake(bake::BakedFile::open(sources_.baked));
        unsaved_.reset();
        if (is_outdated() || is_baking()) return;
        // Another program has done what a rebake would.
        followed_ = inputs_, cache_ = nullptr;
        get_started();
    });
}

}  // namespace libprobe::viewer
