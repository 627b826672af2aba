#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "edit/json_text.hpp"
#include "libprobe/bake/settings.hpp"
#include "options.hpp"

namespace libprobe::viewer {

using Edit = std::function<void(JsonText&)>;

/// A settings file while it is edited. The settings are always read from the text, by the baker's own reader, so what
/// is saved bakes as what was shown. It is cheap to copy. Every change may throw bake::Error, and then changes nothing.
class SettingsFile {
public:
    /// The overrides of `sources` go into the text. With no file it is empty, and would be saved beside the scene.
    explicit SettingsFile(const Sources& sources);

    [[nodiscard]] const bake::Settings& settings() const { return *settings_; }
    [[nodiscard]] const JsonText& json() const { return *text_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool is_on_disk() const { return is_on_disk_; }
    [[nodiscard]] bool is_edited() const { return text_->text() != unedited_->text(); }
    /// As it was opened, or last saved.
    [[nodiscard]] SettingsFile unedited() const;

    /// All edits up to the next end_gesture() are one step of undo.
    void edit(const Edit& change);
    void end_gesture() { is_in_gesture_ = false; }
    [[nodiscard]] bool can_undo() const { return !undo_.empty(); }
    [[nodiscard]] bool can_redo() const { return !redo_.empty(); }
    void undo() { step(undo_, redo_); }
    void redo() { step(redo_, undo_); }

    /// Takes in what was written to the file since it was read, and keeps the edits on top of that. Returns the paths
    /// of the edits that had to give way.
    std::vector<std::string> follow_disk();
    /// Call follow_disk() first. In another folder, the files that it names are still found.
    void save(const std::filesystem::path& file);

private:
    using Text = std::shared_ptr<const JsonText>;

    void adopt(Text text);
    void step(std::vector<Text>& from, std::vector<Text>& to);
    void move_to(const std::filesystem::path& file);

    std::filesystem::path path_;
    bool is_on_disk_;
    bake::SettingsReader reader_;
    Text on_disk_, unedited_, text_;
    std::shared_ptr<const bake::Settings> settings_;
    std::vector<Text> undo_, redo_;
    bool is_in_gesture_ = false;
};

/// How a settings file in `folder` names `file`, as JSON.
[[nodiscard]] std::string json_path(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace libprobe::viewer
