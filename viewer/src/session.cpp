#include "session.hpp"

#include <cctype>

#include "core/baked_level.hpp"
#include "core/lightmap_chunks.hpp"
#include "light_sources.hpp"

namespace libprobe::viewer {
namespace {

std::string lower_case_extension(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return extension;
}

bool is_scene_file(const std::filesystem::path& file) {
    return lower_case_extension(file) == ".glb" || lower_case_extension(file) == ".gltf";
}

}  // namespace

Session::Session(Sources sources, Log log, const MixRequest& mix) : sources_(std::move(sources)), log_(std::move(log)) {
    load(sources_, true);
    if (mix.empty()) return;
    groups_->apply(mix, (sources_.baked.empty() ? sources_.scene : sources_.baked).string());
    remix();
}

Session::Stamps Session::stamps_of(const Sources& sources) {
    std::error_code missing;
    return {last_write_time(sources.scene, missing), last_write_time(sources.settings, missing),
            last_write_time(sources.baked, missing)};
}

void Session::load(const Sources& sources, bool level_too) {
    const Stamps stamps = stamps_of(sources);
    const auto level = level_too ? std::make_shared<const Level>(sources, log_) : level_;
    const auto baked = sources.baked.empty() ? guess_light(level->world) : load_light(sources, level->scene, log_);

    level_ = level;
    show(baked);
    sources_ = sources;
    loaded_stamps_ = stamps;
    worker_.reset();
    worker_ =
        std::make_unique<LightWorker>(level, baked->empty() ? nullptr : baked->probes().snapshot(), sources.threads);
    error_.clear();
}

void Session::show(const std::shared_ptr<const BakedLight>& baked) {
    const std::unique_ptr<GroupMix> earlier = std::exchange(groups_, std::make_unique<GroupMix>(level_, baked));
    if (earlier) groups_->carry_on(*earlier);
    remix();
}

void Session::remix() {
    light_ = groups_->light();
    ++revision_;
}

void Session::set_group(std::size_t group, const Rgb& weight) {
    groups_->set(group, weight);
    remix();
}

void Session::set_hour(float hour) {
    groups_->set_hour(hour);
    remix();
}

void Session::try_to_load(const Sources& sources, bool level_too) {
    try {
        load(sources, level_too);
        log_("Loaded " + (level_too ? sources.scene : sources.baked).string() + ".");
    } catch (const std::exception& error) {
        tell(std::string("error: ") + error.what());
    }
}

void Session::open(std::span<const std::filesystem::path> files) {
    const bool new_scene = std::ranges::any_of(files, is_scene_file);
    Sources sources = new_scene ? Sources{.threads = sources_.threads} : sources_;
    for (const std::filesystem::path& file : files) {
        const std::string extension = lower_case_extension(file);
        const bool is_settings = extension == ".json" || extension == ".jsonc";
        (is_scene_file(file) ? sources.scene : is_settings ? sources.settings : sources.baked) = file;
    }
    try_to_load(sources, new_scene || sources.settings != sources_.settings);
}

void Session::poll(const Vector3& focus) {
    watch_files();
    worker_->set_focus(focus);
    LightWorker::News news = worker_->take_news();
    for (const std::string& message : news.messages) tell(message);
    activity_ = std::move(news.activity);
    progress_ = news.progress;
    if (news.light && groups_->mix().size() > 0) {
        show(news.light);
    } else if (news.light) {
        light_.lightmap_layout = news.light->probes().snapshot()->lightmaps;
        light_.baked = std::move(news.light);
        ++revision_;
    }
}

void Session::watch_files() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return;
    next_look_ = now + std::chrono::milliseconds(300);
    // A file that changed since the last look may still be being written.
    const Stamps stamps = stamps_of(sources_);
    if (std::exchange(seen_stamps_, stamps) != stamps || stamps == loaded_stamps_) return;
    // After a failure, what is shown may be older than any of the files.
    const bool level_too = stamps[0] != loaded_stamps_[0] || stamps[1] != loaded_stamps_[1] || !error_.empty();
    loaded_stamps_ = stamps;
    try_to_load(sources_, level_too);
}

void Session::tell(const std::string& message) {
    if (message.starts_with("error")) error_ = message;
    log_(message);
}

std::optional<Vector3> Session::toward_sun() const {
    const auto sun = std::ranges::find(light_.lights, bake::LightType::directional, &bake::Light::type);
    if (sun == light_.lights.end() || groups_->mix().size() > 0) return std::nullopt;
    return -to_eigen(sun->direction);
}

void Session::move_sun(const Vector3& toward) {
    const auto sun = std::ranges::find(light_.lights, bake::LightType::directional, &bake::Light::type);
    if (!toward_sun() || sun->direction == to_vec3(-toward)) return;
    sun->direction = to_vec3(-toward);
    worker_->relight(light_.lights);
    ++revision_;
}

}  // namespace libprobe::viewer
