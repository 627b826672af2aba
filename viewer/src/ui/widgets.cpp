#include "ui/widgets.hpp"

#include <fmt/core.h>

#include "edit/items.hpp"

namespace libprobe::viewer {
namespace {

/// A number that is typed counts only once it is whole. Until then, this holds it.
struct Typing {
    ImGuiID widget = 0;
    std::array<float, 3> numbers{};
};

/// `draw` makes a widget for `numbers`. Returns true when they have a new value that is ready to use.
template <std::size_t N, class Draw>
bool settled(const std::string& id, std::array<float, N>& numbers, const Draw& draw) {
    static Typing typing;
    const ImGuiID widget = ImGui::GetID(id.c_str());
    if (typing.widget == widget) std::copy_n(typing.numbers.begin(), N, numbers.begin());
    const bool is_changed = draw();
    if (ImGui::IsItemActive() && ImGui::GetIO().WantTextInput) {
        if (is_changed) typing.widget = widget, std::ranges::copy(numbers, typing.numbers.begin());
        return false;
    }
    return (typing.widget == widget && std::exchange(typing.widget, 0) != 0) || is_changed;
}

bool typed_text(const char* label, std::string& text, const char* if_empty) {
    static std::string typed;
    if (text_input(label, text, if_empty)) typed = text;
    if (!ImGui::IsItemDeactivatedAfterEdit()) return false;
    text = typed;
    return true;
}

}  // namespace

void anchor_next_window(float x, float y) {
    const ImGuiViewport& area = *ImGui::GetMainViewport();
    const ImVec2 room(area.WorkSize.x - 2 * panel_margin, area.WorkSize.y - 2 * panel_margin);
    ImGui::SetNextWindowPos({area.WorkPos.x + panel_margin + x * room.x, area.WorkPos.y + panel_margin + y * room.y},
                            ImGuiCond_Always, {x, y});
    ImGui::SetNextWindowSizeConstraints({0, 0}, room);
}

bool section(const char* title, bool starts_open) {
    return ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void hint(const std::string& text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(0.68f, 0.68f, 0.68f, 1));
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

bool button(const char* label, bool is_enabled, const char* tip) {
    ImGui::BeginDisabled(!is_enabled);
    const bool is_pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    if (tip && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) ImGui::SetTooltip("%s", tip);
    return is_pressed;
}

bool text_input(const char* label, std::string& text, const char* if_empty) {
    constexpr std::size_t room_to_type = 4096;
    std::string buffer = text + std::string(room_to_type, '\0');
    if (!ImGui::InputTextWithHint(label, if_empty, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll))
        return false;
    text = buffer.substr(0, buffer.find('\0'));
    return true;
}

void unit_slider(const char* label, float& value) {
    ImGui::SliderFloat(label, &value, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
}

Fields::~Fields() {
    if (edits_.empty()) return;
    session_.edit([&](JsonText& json) {
        for (const Edit& change : edits_) change(json);
    });
}

void Fields::set(const std::string& key, std::string value) {
    edit([path = prefix_ + key, text = std::move(value)](JsonText& json) { json.set(path, text); });
}

void Fields::remove(const std::string& key) {
    edit([path = prefix_ + key](JsonText& json) { json.remove(path); });
}

std::string Fields::id(const char* label, const char* key) const {
    return fmt::format("{}##{}{}", label, prefix_, key);
}

bool Fields::amount(const char* label, const char* key, float value, Range range) {
    constexpr float share_per_pixel = 0.01f, least = 0.01f;
    const std::string name = id(label, key);
    std::array number{value};
    const bool is_changed = settled(name, number, [&] {
        return ImGui::DragFloat(name.c_str(), number.data(), share_per_pixel * (value > 0 ? value : least), range.low,
                                range.high, range.format,
                                ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
    });
    if (is_changed) set(key, json_number(rounded(number[0])));
    return is_changed;
}

bool Fields::optional_amount(const char* label, const char* key, std::optional<float> value, float start, Range range,
                             const char* if_unset) {
    bool is_set = value.has_value();
    if (ImGui::Checkbox(id("", key).append("?").c_str(), &is_set))
        is_set ? set(key, json_number(rounded(start))) : remove(key);
    ImGui::SameLine();
    if (!value) {
        ImGui::Text("%s: %s. Tick to set", label, if_unset);
        return is_set;
    }
    ImGui::SetNextItemWidth(ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
    return amount(label, key, *value, range) || !is_set;
}

bool Fields::slider(const char* label, const char* key, float value, Range range) {
    const std::string name = id(label, key);
    std::array number{value};
    const bool is_changed = settled(name, number, [&] {
        return ImGui::SliderFloat(name.c_str(), number.data(), range.low, range.high, range.format,
                                  ImGuiSliderFlags_AlwaysClamp);
    });
    if (is_changed) set(key, json_number(rounded(number[0])));
    return is_changed;
}

bool Fields::count(const char* label, const char* key, std::uint32_t value, int low, int high) {
    return slider(label, key, value, {static_cast<float>(low), static_cast<float>(high), "%.0f"});
}

bool Fields::power_of_two(const char* label, const char* key, std::uint32_t value, std::uint32_t low,
                          std::uint32_t high) {
    if (!ImGui::BeginCombo(id(label, key).c_str(), std::to_string(value).c_str())) return false;
    bool is_changed = false;
    for (std::uint32_t power = low; power <= high; power *= 2) {
        if (!ImGui::Selectable(std::to_string(power).c_str(), power == value)) continue;
        set(key, std::to_string(power));
        is_changed = true;
    }
    ImGui::EndCombo();
    return is_changed;
}

bool Fields::point(const char* label, const char* key, const Vec3& value) {
    const std::string name = id(label, key);
    std::array xyz{value.x, value.y, value.z};
    const bool is_changed =
        settled(name, xyz, [&] { return ImGui::DragFloat3(name.c_str(), xyz.data(), 0.02f, 0, 0, "%.2f"); });
    if (is_changed) set(key, json_numbers(xyz[0], xyz[1], xyz[2]));
    return is_changed;
}

bool Fields::color(const char* label, const char* key, const Rgb& value) {
    const std::string name = id(label, key);
    std::array rgb{value.r, value.g, value.b};
    const bool is_changed = settled(name, rgb, [&] {
        return ImGui::ColorEdit3(name.c_str(), rgb.data(), ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR);
    });
    if (is_changed) set(key, json_color({std::max(rgb[0], 0.0f), std::max(rgb[1], 0.0f), std::max(rgb[2], 0.0f)}));
    return is_changed;
}

bool Fields::flag(const char* label, const char* key, bool value) {
    if (!ImGui::Checkbox(id(label, key).c_str(), &value)) return false;
    set(key, value ? "true" : "false");
    return true;
}

bool Fields::choice(const char* label, const char* key, int value, std::initializer_list<const char*> words) {
    if (!ImGui::Combo(id(label, key).c_str(), &value, words.begin(), static_cast<int>(words.size()))) return false;
    set(key, json_string(words.begin()[value]));
    return true;
}

void Fields::file(const char* label, const char* key, std::initializer_list<const char*> depend) {
    const JsonText& json = session_.file().json();
    std::string name = json.has(prefix_ + key) ? json_text_of(json.at(prefix_ + key)) : "";
    if (!typed_text(id(label, key).c_str(), name, "none")) return;
    if (!name.empty()) return set(key, json_string(name));
    remove(key);
    for (const char* other : depend) remove(other);
}

bool Fields::text(const char* label, const char* key, std::string value) {
    if (!typed_text(id(label, key).c_str(), value, "")) return false;
    set(key, json_string(value));
    return true;
}

void Fields::names(const char* label, const char* key, const std::vector<std::string>& values) {
    if (std::string name; typed_text(id(label, key).c_str(), name, "Add one; * is any text") && !name.empty())
        set(fmt::format("{}/{}", key, values.size()), json_string(name));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string item = fmt::format("{}/{}", key, i);
        if (ImGui::SmallButton(id("x", item.c_str()).c_str())) remove(item);
        ImGui::SameLine();
        ImGui::TextUnformatted(values[i].c_str());
    }
}

}  // namespace libprobe::viewer
