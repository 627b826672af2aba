#pragma once

#include <imgui.h>

#include <string>

#include "session.hpp"

namespace libprobe::viewer {

inline constexpr ImGuiWindowFlags fitted_window = ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove;
inline constexpr float panel_margin = 8;

/// Puts the next window against the sides that `x` and `y` name: 0 is the left or the top, and 1 the right or bottom.
void anchor_next_window(float x, float y);

bool section(const char* title, bool starts_open = true);
/// Dim, and wrapped.
void hint(const std::string& text);
bool button(const char* label, bool is_enabled, const char* tip = nullptr);
/// Returns true when it has changed.
bool text_input(const char* label, std::string& text, const char* if_empty = "");
void unit_slider(const char* label, float& value);

/// `names` has a zero byte after each.
template <class Enum>
bool combo(const char* label, Enum& value, const char* names) {
    int index = static_cast<int>(value);
    if (!ImGui::Combo(label, &index, names)) return false;
    value = static_cast<Enum>(index);
    return true;
}

/// Widgets for the keys of one object of the settings. Each shows `value`, and writes its key once that is changed.
///
/// The edits wait until this is destroyed, so that references into the settings last through the frame.
class Fields {
public:
    struct Range {
        float low, high;
        const char* format = "%.4g";
    };

    explicit Fields(Session& session) : session_(session) {}
    ~Fields();
    Fields(const Fields&) = delete;
    Fields& operator=(const Fields&) = delete;

    /// The widgets that follow are for the object at `path`.
    void enter(const std::string& path) { prefix_ = path.empty() ? "" : path + '/'; }
    void set(const std::string& key, std::string value);
    void remove(const std::string& key);
    void edit(Edit change) { edits_.push_back(std::move(change)); }

    // Each returns true if it was changed.

    /// A drag changes it by a share of itself, as suits a size or an intensity.
    bool amount(const char* label, const char* key, float value, Range range);
    /// The same, with a box to leave it to the baker.
    bool optional_amount(const char* label, const char* key, std::optional<float> value, float start, Range range,
                         const char* if_unset = "automatic");
    bool slider(const char* label, const char* key, float value, Range range);
    bool count(const char* label, const char* key, std::uint32_t value, int low, int high);
    bool power_of_two(const char* label, const char* key, std::uint32_t value, std::uint32_t low, std::uint32_t high);
    bool point(const char* label, const char* key, const Vec3& value);
    bool color(const char* label, const char* key, const Rgb& value);
    bool flag(const char* label, const char* key, bool value);
    bool choice(const char* label, const char* key, int value, std::initializer_list<const char*> words);
    bool text(const char* label, const char* key, std::string value);
    /// The name of a file, as the settings spell it. An empty one removes the key, and those that `depend` on it.
    void file(const char* label, const char* key, std::initializer_list<const char*> depend = {});
    void names(const char* label, const char* key, const std::vector<std::string>& values);

private:
    [[nodiscard]] std::string id(const char* label, const char* key) const;

    Session& session_;
    std::string prefix_;
    std::vector<Edit> edits_;
};

}  // namespace libprobe::viewer
