#pragma once

#include "session.hpp"
#include "staging.hpp"
#include "ui/window.hpp"

namespace libprobe::viewer {

/// What the keys, the mouse and the panel act on.
struct Interaction {
    explicit Interaction(const Staging& staging) : view(staging.view), home(view.camera), path(staging.path) {}

    View view;
    Camera home;
    std::vector<Vector3> path;
    float walked = 0;  ///< Metres along the path.
    bool walking = false, orbiting = false;
    bool show_help = false, show_panel = true, quit = false;
};

/// Turns input into changes of the view, and of the sun.
class Controls {
public:
    Controls(Interaction& state, Session& session) : state_(state), session_(session) {}

    void handle(const Event& event, float aspect);
    /// Flies the camera by the keys that are held, and walks the character.
    void advance(const Window& window, float seconds);

private:
    enum class Drag { none, click, look, pan, character, sun };

    void press_key(int key, int modifiers, float aspect);
    void press_button(const Event& event, float aspect);
    void drag(const Vector2& cursor, float aspect);
    void drag_character(const bake::Ray& ray);
    void select_probe(bake::Ray ray);
    void zoom(float steps);
    [[nodiscard]] float visible_distance(const bake::Ray& ray) const;

    Interaction& state_;
    Session& session_;
    Drag drag_ = Drag::none;
    Vector2 cursor_ = Vector2::Zero();
    Vector3 grip_ = Vector3::Zero();  ///< From the character's position to where the cursor holds it.
};

/// Moves the slice to the character along another axis, or turns it off with -1.
void set_slice_axis(View& view, int axis);

/// For the help overlay: each key or gesture, and what it does.
[[nodiscard]] std::span<const std::pair<const char*, const char*>> control_descriptions();

}  // namespace libprobe::viewer
