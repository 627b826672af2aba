#pragma once

#include "ui/interaction.hpp"
#include "ui/window.hpp"

namespace libprobe::viewer {

/// Turns input into changes of the view, and of the settings.
class Controls {
public:
    Controls(Interaction& state, Session& session) : state_(state), session_(session) {}

    void handle(const Event& event, Size screen);
    /// Flies the camera by the keys that are held, and walks the character.
    void advance(const Window& window, float seconds);

    [[nodiscard]] bool is_dragging() const { return drag_ != Drag::none; }

private:
    enum class Drag { none, click, look, pan, character, sun, handle, split };

    void press_shortcut(int key, bool with_shift);
    /// False if it is none of those for editing and baking.
    bool press_work_key(int key);
    void press_view_key(int key, float aspect);
    void press_button(const Event& event, Size screen);
    void drag(const Vector2& cursor, Size screen);
    void drag_character(const Ray& ray);
    [[nodiscard]] std::optional<Handle> handle_under(const Vector2& cursor, Size screen) const;
    void select(const Vector2& cursor, Size screen);
    void zoom(float steps);
    void fly_on(float seconds);
    [[nodiscard]] float visible_distance(const Ray& ray) const;

    Interaction& state_;
    Session& session_;
    Drag drag_ = Drag::none;
    Vector2 cursor_ = Vector2::Zero();
    Vector3 grip_ = Vector3::Zero();  ///< From the character's position to where the cursor holds it.
    /// As they were when a handle was taken.
    Shape held_shape_;
    Ray held_ray_;
};

/// For the help overlay: each key or gesture, and what it does.
[[nodiscard]] std::span<const std::pair<const char*, const char*>> control_descriptions();

}  // namespace libprobe::viewer
