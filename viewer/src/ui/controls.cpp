#include "ui/controls.hpp"

#include <GLFW/glfw3.h>

namespace libprobe::viewer {
namespace {

template <class Enum>
void cycle(Enum& value, Enum last) {
    value = value == last ? Enum{} : static_cast<Enum>(static_cast<int>(value) + 1);
}

void toggle(bool& value) {
    value = !value;
}

/// The point of the ray that passes through the character, if one does.
std::optional<Vector3> touch(const Character& character, const bake::Ray& ray) {
    for (const Capsule& capsule : character.capsules()) {
        for (int step = 0; step <= 8; ++step) {
            const Vector3 center = capsule.from + (capsule.to - capsule.from) * (step / 8.0f);
            const float along = std::clamp((center - ray.origin).dot(ray.direction), 0.0f, ray.length);
            Vector3 nearest = ray.origin + along * ray.direction;
            if ((nearest - center).norm() < 1.2f * capsule.radius) return nearest;
        }
    }
    return std::nullopt;
}

}  // namespace

std::span<const std::pair<const char*, const char*>> control_descriptions() {
    static constexpr std::pair<const char*, const char*> descriptions[]{
        {"W A S D, Q E", "Fly; faster with Shift"},
        {"Drag", "Look around, or orbit"},
        {"Middle drag, wheel", "Pan, move closer"},
        {"O", "Fly or orbit"},
        {"F, Home", "Frame the level, go back to the start"},
        {"Click a probe", "Show its numbers"},
        {"Drag the character", "Move it"},
        {"Shift + drag", "Move the sun"},
        {"Space", "Walk or stand"},
        {"P", "Probes: irradiance, L0, validity, error"},
        {"K, [ ], L", "Slice axis, move it, cut the level"},
        {"V", "Bricks"},
        {"R", "Reflection probes"},
        {"T", "The character's probes and weights"},
        {"B", "Probes or flat ambient"},
        {"I", "Indirect light only"},
        {"G", "Leak guard"},
        {"Z", "Linear, ZH3 or ambient cube"},
        {"C", "The character's shading"},
        {"X, - =", "Automatic exposure, darker, brighter"},
        {"H, U, Ctrl + Q", "This help, the panel, quit"},
    };
    return descriptions;
}

void set_slice_axis(View& view, int axis) {
    view.overlays.slice_axis = axis;
    if (axis >= 0) view.overlays.slice_at = view.character.position[axis];
}

void Controls::handle(const Event& event, float aspect) {
    switch (event.kind) {
        case Event::Kind::key:
            return press_key(event.code, event.modifiers, aspect);
        case Event::Kind::press:
            return press_button(event, aspect);
        case Event::Kind::move:
            return drag(event.cursor, aspect);
        case Event::Kind::scroll:
            return zoom(event.scroll);
        case Event::Kind::drop:
            return session_.open(event.files);
        case Event::Kind::release:
            if (std::exchange(drag_, Drag::none) == Drag::click) {
                select_probe(state_.view.camera.ray_through(event.cursor, aspect));
            }
            return;
        case Event::Kind::redraw:
            return;
    }
}

void Controls::press_key(int key, int modifiers, float aspect) {
    View& view = state_.view;
    Overlays& overlays = view.overlays;
    switch (key) {
        case GLFW_KEY_O:
            return toggle(state_.orbiting);
        case GLFW_KEY_SPACE:
            return toggle(state_.walking);
        case GLFW_KEY_H:
        case GLFW_KEY_F1:
            return toggle(state_.show_help);
        case GLFW_KEY_U:
            return toggle(state_.show_panel);
        case GLFW_KEY_P:
            return cycle(overlays.probes, ProbeColors::quantization_error);
        case GLFW_KEY_K:
            return set_slice_axis(view, overlays.slice_axis == 2 ? -1 : overlays.slice_axis + 1);
        case GLFW_KEY_L:
            return toggle(overlays.cut_away);
        case GLFW_KEY_R:
            return toggle(overlays.mirror_balls);
        case GLFW_KEY_V:
            return toggle(overlays.bricks);
        case GLFW_KEY_T:
            return toggle(overlays.character_probes);
        case GLFW_KEY_B:
            return toggle(view.switches.flat_ambient);
        case GLFW_KEY_I:
            return toggle(view.switches.indirect_only);
        case GLFW_KEY_G:
            return toggle(view.switches.leak_guard);
        case GLFW_KEY_Z:
            return cycle(view.switches.basis, Basis::ambient_cube);
        case GLFW_KEY_C:
            return cycle(view.switches.character_shading, Shading::flat);
        case GLFW_KEY_X:
            return toggle(view.auto_exposure);
        case GLFW_KEY_MINUS:
        case GLFW_KEY_EQUAL:
            view.auto_exposure = false;
            view.exposure += key == GLFW_KEY_EQUAL ? 0.5f : -0.5f;
            return;
        case GLFW_KEY_LEFT_BRACKET:
        case GLFW_KEY_RIGHT_BRACKET: {
            const float step =
                session_.light().baked->probes().volume(0).grid.spacing(std::max(overlays.slice_axis, 0));
            overlays.slice_at += key == GLFW_KEY_RIGHT_BRACKET ? step : -step;
            return;
        }
        case GLFW_KEY_F:
        case GLFW_KEY_HOME:
            state_.orbiting = key == GLFW_KEY_F;
            view.camera =
                state_.orbiting ? framing(view.camera, session_.level()->world.bounds(), aspect) : state_.home;
            return;
        case GLFW_KEY_ESCAPE:
            overlays.selected.reset();
            state_.show_help = false;
            return;
        case GLFW_KEY_Q:
            state_.quit = (modifiers & GLFW_MOD_CONTROL) != 0;
            return;
        default:
            return;
    }
}

void Controls::press_button(const Event& event, float aspect) {
    cursor_ = event.cursor;
    if (event.code != GLFW_MOUSE_BUTTON_LEFT) {
        drag_ = event.code == GLFW_MOUSE_BUTTON_MIDDLE ? Drag::pan : Drag::look;
        return;
    }
    drag_ = event.modifiers & GLFW_MOD_SHIFT ? Drag::sun : Drag::click;
    const Character& character = state_.view.character;
    bake::Ray ray = state_.view.camera.ray_through(event.cursor, aspect);
    ray.length = visible_distance(ray);
    if (const auto point = touch(character, ray); point && character.visible && drag_ == Drag::click) {
        drag_ = Drag::character;
        grip_ = *point - character.position;
        state_.walking = false;
    }
}

void Controls::drag(const Vector2& cursor, float aspect) {
    // In halves of the window's height.
    const Vector2 moved = (cursor - cursor_).cwiseProduct(Vector2(aspect, 1));
    if (drag_ == Drag::click && moved.norm() < 0.015f) return;
    if (drag_ == Drag::click) drag_ = Drag::look;
    cursor_ = cursor;

    Camera& camera = state_.view.camera;
    if (drag_ == Drag::look && state_.orbiting) {
        camera.orbit(-1.5f * moved.x(), 1.5f * moved.y());
    } else if (drag_ == Drag::look) {
        camera.turn(-camera.vertical_fov * moved.x(), camera.vertical_fov * moved.y());
    } else if (drag_ == Drag::pan) {
        const float metres = camera.orbit_radius * std::tan(camera.vertical_fov / 2);
        camera.eye -= metres * (camera.rotation().leftCols<2>() * moved);
    } else if (drag_ == Drag::character) {
        drag_character(camera.ray_through(cursor, aspect));
    } else if (const auto sun = session_.toward_sun(); sun && drag_ == Drag::sun) {
        Camera pointer;
        pointer.look_along(*sun);
        pointer.turn(-moved.x(), moved.y());
        pointer.pitch = std::min(pointer.pitch, 89 * degree);
        session_.move_sun(pointer.forward());
    }
}

/// Over its own level, and up or down any step that it comes to. Walls do not stop it, so that leaks can be sought.
void Controls::drag_character(const bake::Ray& ray) {
    Character& character = state_.view.character;
    const Vector3 held = character.position + grip_;
    // Seen from eye height the level plane is nearly edge on, so the cursor's height is kept from throwing it far.
    const float distance = (held - ray.origin).norm(), on_plane = (held.y() - ray.origin.y()) / ray.direction.y();
    const bool steep = std::abs(held.y() - ray.origin.y()) > 0.1f * distance && on_plane > 0 && on_plane < 2 * distance;
    Vector3 position = ray.origin + (steep ? on_plane : distance) * ray.direction - grip_;
    position.y() = character.position.y();

    const float chest = Character::chest_height * character.scale;
    const float drop = session_.level()->world.free_distance({position, -Vector3::UnitY()});
    if (std::abs(drop - chest) < 0.4f * chest) position.y() += chest - drop;
    character.position = position;
}

/// Metres from the eye to the first surface that is drawn.
float Controls::visible_distance(const bake::Ray& ray) const {
    const Vector4 plane = state_.view.cutting_plane();
    const float approach = plane.head<3>().dot(ray.direction);
    if (plane.w() < 0 && approach <= 0) return bake::infinity;
    const float hidden = plane.w() < 0 ? -plane.w() / approach : 0;
    return hidden + session_.level()->world.free_distance({ray.origin + hidden * ray.direction, ray.direction});
}

void Controls::select_probe(bake::Ray ray) {
    ray.length = visible_distance(ray);
    state_.view.overlays.selected = session_.light().baked->pick(ray, state_.view.overlays);
}

void Controls::zoom(float steps) {
    Camera& camera = state_.view.camera;
    const float closer = camera.orbit_radius * (1 - std::pow(0.87f, steps));
    camera.eye += closer * camera.forward();
    if (state_.orbiting) camera.orbit_radius -= closer;
}

void Controls::advance(const Window& window, float seconds) {
    View& view = state_.view;
    if (state_.walking) {
        constexpr float metres_per_second = 1.2f;
        state_.walked += metres_per_second * view.character.scale * seconds;
        place_on_path(view.character, state_.path, state_.walked);
    }

    // A camera that flies has its pivot a few steps ahead, which also sets its speed.
    if (!state_.orbiting) {
        const float outside = session_.level()->world.bounds().exteriorDistance(view.camera.eye);
        view.camera.orbit_radius = std::max(3 * view.character.scale, outside);
    }
    const auto axis = [&](int plus, int minus) {
        return static_cast<float>(window.is_held(plus) - window.is_held(minus));
    };
    const Vector3 velocity =
        view.camera.rotation() * Vector3(axis(GLFW_KEY_D, GLFW_KEY_A), 0, axis(GLFW_KEY_S, GLFW_KEY_W)) +
        Vector3(0, axis(GLFW_KEY_E, GLFW_KEY_Q), 0);
    view.camera.eye += velocity * (view.camera.orbit_radius * seconds * (window.is_held(GLFW_KEY_LEFT_SHIFT) ? 4 : 1));
}

}  // namespace libprobe::viewer
