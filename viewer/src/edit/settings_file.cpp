#include "edit/settings_file.hpp"

#include <fmt/core.h>

#include "libprobe/bake/bake.hpp"

namespace libprobe::viewer {
namespace {

std::filesystem::path folder_of(const std::filesystem::path& file) {
    return std::filesystem::absolute(file).lexically_normal().parent_path();
}

}  // namespace

SettingsFile::SettingsFile(const Sources& sources)
    : path_(sources.settings.empty() ? std::filesystem::path(sources.scene).replace_extension(".json")
                                     : sources.settings),
      is_on_disk_(!sources.settings.empty()),
      on_disk_(is_on_disk_ ? std::make_shared<JsonText>(reader_.checked_text(path_)) : std::make_shared<JsonText>()) {
    adopt(on_disk_);
    edit([&](JsonText& json) {
        if (sources.spacing) json.set("spacing", json_number(*sources.spacing));
        if (sources.lightmaps && !settings_->lightmaps) json.set("lightmaps", "true");
        if (!sources.samples) return;
        for (const char* excluded : {"error", "max_samples", "transport"}) json.remove(excluded);
        json.set("samples", std::to_string(*sources.samples));
    });
    end_gesture();
    undo_.clear();
    unedited_ = text_;
}

void SettingsFile::adopt(Text text) {
    settings_ = std::make_shared<bake::Settings>(reader_.parse(text->text(), path_));
    text_ = std::move(text);
}

SettingsFile SettingsFile::unedited() const {
    SettingsFile copy = *this;
    copy.adopt(unedited_);
    return copy;
}

void SettingsFile::edit(const Edit& change) {
    const Text before = text_;
    const auto after = std::make_shared<JsonText>(*before);
    change(*after);
    if (after->text() == before->text()) return;
    adopt(after);
    if (!std::exchange(is_in_gesture_, true)) undo_.push_back(before);
    redo_.clear();
}

void SettingsFile::step(std::vector<Text>& from, std::vector<Text>& to) {
    if (from.empty()) return;
    const Text before = text_;
    adopt(from.back());
    from.pop_back();
    to.push_back(before);
    end_gesture();
}

std::vector<std::string> SettingsFile::follow_disk() {
    if (std::error_code missing; !is_on_disk_ || !exists(path_, missing)) return {};
    SettingsFile next = *this;
    next.reader_ = {};  // The images may have changed too.
    next.on_disk_ = std::make_shared<JsonText>(next.reader_.checked_text(path_));
    if (next.on_disk_->text() == on_disk_->text()) return {};

    // The steps of undo move onto the new text too, so that undoing never takes back what was written there.
    const auto rebase = [&](Text& text) {
        JsonText merged = *next.on_disk_;
        std::vector<std::string> conflicts = merged.take_changes(*on_disk_, *text);
        try {
            (void)next.reader_.parse(merged.text(), path_);
            text = std::make_shared<JsonText>(std::move(merged));
        } catch (const bake::Error& error) {
            text = next.on_disk_;
            conflicts = {fmt::format("all keys, since {}", error.what())};
        }
        return conflicts;
    };
    for (Text& text : next.undo_) rebase(text);
    for (Text& text : next.redo_) rebase(text);
    rebase(next.unedited_);
    std::vector<std::string> conflicts = rebase(next.text_);
    next.adopt(next.text_);
    *this = std::move(next);
    return conflicts;
}

void SettingsFile::move_to(const std::filesystem::path& file) {
    // Settings::files has them in this order, after the file itself.
    std::vector<std::string> images;
    const auto add_lights = [&](const std::string& owner, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            for (const char* key : {"ies", "cookie"}) images.push_back(fmt::format("{}lights/{}/{}", owner, i, key));
        }
    };
    add_lights("", settings_->lights.size());
    for (std::size_t i = 0; i < settings_->material_overrides.size(); ++i)
        images.push_back(fmt::format("material_overrides/{}/measured", i));
    images.emplace_back("sky/image");
    for (std::size_t i = 0; i < settings_->light_groups.size(); ++i) {
        images.push_back(fmt::format("light_groups/{}/sky/image", i));
        add_lights(fmt::format("light_groups/{}/", i), settings_->light_groups[i].lights.size());
    }
    images.emplace_back("time_of_day/sky/image");
    std::erase_if(images, [&](const std::string& image) { return !text_->has(image); });

    const auto moved = std::make_shared<JsonText>(*text_);
    if (folder_of(file) != folder_of(path_) && !images.empty()) {
        for (std::size_t i = 0; i < images.size(); ++i)
            moved->set(images[i], json_path(settings_->files.at(i + 1), folder_of(file)));
        undo_.clear(), redo_.clear();  // Their paths start from the old folder.
    }
    path_ = file;
    adopt(moved);
}

void SettingsFile::save(const std::filesystem::path& file) {
    SettingsFile next = *this;
    next.move_to(file);
    const std::string& text = next.text_->text();
    std::error_code missing;
    if (!is_on_disk_ || file != path_ || text != on_disk_->text() || !exists(file, missing))
        bake::save(file, std::as_bytes(std::span(text)));
    next.on_disk_ = next.unedited_ = next.text_;
    next.is_on_disk_ = true;
    *this = std::move(next);
}

std::string json_path(const std::filesystem::path& file, const std::filesystem::path& folder) {
    const std::u8string relative = std::filesystem::proximate(file, folder.empty() ? "." : folder).generic_u8string();
    return json_string(std::string(relative.begin(), relative.end()));
}

}  // namespace libprobe::viewer
