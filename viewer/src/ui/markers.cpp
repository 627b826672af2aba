#include "ui/markers.hpp"

#include <fmt/core.h>
#include <imgui.h>

namespace libprobe::viewer {
namespace {

constexpr ImU32 outline_color = IM_COL32(0, 0, 0, 200), held_color = IM_COL32_WHITE;
constexpr std::array axis_colors{IM_COL32(255, 60, 60, 255), IM_COL32(70, 230, 70, 255), IM_COL32(70, 130, 255, 255)};
/// In the order of Item::Kind.
constexpr std::array item_colors{IM_COL32(255, 150, 40, 255), IM_COL32(60, 240, 200, 255), IM_COL32(255, 230, 70, 255)};

/// Draws at points of the level.
class Sketch {
public:
    explicit Sketch(const Camera& camera) : camera_(camera) {}

    [[nodiscard]] std::optional<ImVec2> pixel(const Vector3& point) const {
        const std::optional<Vector2> seen = camera_.project(point, size_.x / size_.y);
        if (!seen) return std::nullopt;
        return ImVec2((1 + seen->x()) / 2 * size_.x, (1 - seen->y()) / 2 * size_.y);
    }

    void line(Vector3 from, Vector3 to, ImU32 color, float width) const {
        const auto ahead = [&](const Vector3& point) {
            return (point - camera_.eye).dot(camera_.forward()) - 0.02f * camera_.orbit_radius;
        };
        if (ahead(from) < 0) std::swap(from, to);
        if (ahead(from) < 0) return;
        if (ahead(to) < 0) to = from + (to - from) * (ahead(from) / (ahead(from) - ahead(to)));
        if (const auto a = pixel(from), b = pixel(to); a && b) canvas_.AddLine(*a, *b, color, width);
    }

    void box(const Shape& shape, ImU32 color, float width) const {
        for (int from = 0; from < 8; ++from) {
            for (const int step : {1, 2, 4}) {
                if (!(from & step)) line(shape.corner(from), shape.corner(from | step), color, width);
            }
        }
    }

    /// With 4 `corners` it is a diamond, and with 0 a disc.
    void dot(const Vector3& point, ImU32 color, float radius, int corners = 0) const {
        const std::optional<ImVec2> at = pixel(point);
        if (!at) return;
        canvas_.AddCircleFilled(*at, radius + 1.5f, outline_color, corners);
        canvas_.AddCircleFilled(*at, radius, color, corners);
    }

    void ring(const Vector3& point, ImU32 color, float radius) const {
        if (const std::optional<ImVec2> at = pixel(point)) canvas_.AddCircle(*at, radius, color, 0, 2.5f);
    }

private:
    const Camera& camera_;
    ImVec2 size_ = ImGui::GetIO().DisplaySize;
    ImDrawList& canvas_ = *ImGui::GetBackgroundDrawList();
};

void draw_gizmo(const Sketch& sketch, const Shape& shape, const Interaction& state, ImU32 own_color) {
    using Kind = Handle::Kind;
    for (const Handle& handle : handles_of(shape, state.view.camera)) {
        const bool is_held =
            state.handle && state.handle->kind == handle.kind && state.handle->along.isApprox(handle.along);
        const bool has_axis = handle.kind == Kind::arrow || handle.kind == Kind::face;
        const ImU32 color = is_held ? held_color : has_axis ? axis_colors[handle.axis] : own_color;
        if (handle.kind != Kind::face && handle.kind != Kind::capture)
            sketch.line(shape.center, handle.point, color, 2.5f);
        if (handle.kind == Kind::turn) sketch.ring(handle.point, color, 7);
        sketch.dot(handle.point, color, handle.kind == Kind::turn ? 3 : 6, handle.kind == Kind::face ? 4 : 0);
    }
}

/// The rim of an area lamp, and a stroke toward where it shines.
void draw_area_lamp(const Sketch& sketch, const bake::Light& light, float width) {
    const bake::LampFrame frame = bake::lamp_frame(light);
    const Vector3 middle = to_eigen(light.position);
    const int corners = light.shape == bake::AreaShape::disc ? 32 : 4;
    const auto corner = [&](int i) -> Vector3 {
        const float angle = (static_cast<float>(i) + 0.5f) * 2 * pi / static_cast<float>(corners);
        const Vector3 outward = to_eigen(frame.right) * (light.size[0] * std::cos(angle)) +
                                to_eigen(frame.up) * (light.size[1] * std::sin(angle));
        return middle + outward * (corners == 4 ? std::sqrt(0.5f) : 0.5f);
    };
    for (int i = 0; i < corners; ++i) sketch.line(corner(i), corner(i + 1), item_colors[2], width);
    sketch.line(middle, middle + to_eigen(frame.forward) * std::min(light.size[0], light.size[1]) / 3, item_colors[2],
                width);
}

void draw_items(const Sketch& sketch, const Interaction& state, const Session& session) {
    for (const bake::Light& light : session.level()->scene.lights) {
        if (light.type != bake::LightType::directional) sketch.ring(to_eigen(light.position), item_colors[2], 4);
    }
    for (const Item& item : items_of(session.settings())) {
        const Shape shape = shape_of(state, session, item);
        const ImU32 color = item_colors[static_cast<int>(item.kind)];
        const bool is_selected = state.selected == item;
        if (shape.half_size)
            sketch.box(shape, is_selected ? color : color & IM_COL32(255, 255, 255, 110), is_selected ? 2.5f : 1);
        if (item.kind == Item::Kind::light && light_of(session.settings(), item).type == bake::LightType::area)
            draw_area_lamp(sketch, light_of(session.settings(), item), is_selected ? 2.5f : 1);
        if (shape.has_place || is_selected) sketch.dot(shape.center, color, 4);
    }
    if (const std::optional<Item>& item = state.selected)
        draw_gizmo(sketch, shape_of(state, session, *item), state, item_colors[static_cast<int>(item->kind)]);
}

void draw_split(const View& view, std::uint32_t paths) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float x = std::round((1 + view.split) / 2 * size.x), y = 28;
    const std::string text =
        fmt::format("{}: {} paths", view.comparison == Comparison::split ? "Reference" : "Error", paths);
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    canvas.AddLine({x, 0}, {x, size.y}, IM_COL32_WHITE);
    canvas.AddRectFilled({x + 4, y - 2}, {x + 12 + ImGui::CalcTextSize(text.c_str()).x, y + 15}, outline_color, 3);
    canvas.AddText({x + 8, y}, IM_COL32_WHITE, text.c_str());
}

}  // namespace

void draw_markers(const Interaction& state, const Session& session, std::uint32_t reference_paths) {
    const Sketch sketch(state.view.camera);
    if (state.tab == Tab::place) draw_items(sketch, state, session);
    if (state.fault && state.fault->place) {
        constexpr ImU32 color = IM_COL32(255, 40, 200, 255);
        sketch.box({.center = state.fault->place->center(), .half_size = state.fault->place->sizes() / 2}, color, 2);
        sketch.ring(state.fault->place->center(), color, 12);
        sketch.dot(state.fault->place->center(), color, 3);
    }
    if (state.view.comparison != Comparison::none) draw_split(state.view, reference_paths);
}

}  // namespace libprobe::viewer
