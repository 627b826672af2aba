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
std::optional<Vector3> touch(const Character& character, const Ray& ray) {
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

/// `ray` ends on a surface, or nowhere.
std::optional<PickedNode> node_at_end(const Level& level, const Ray& ray) {
    if (!std::isfinite(ray.length)) return std::nullopt;
    // From just before its end, and so past whatever is cut away.
    const auto hit = level.world.first_visible({ray.origin + ray.direction * (0.99f * ray.length), ray.direction});
    if (!hit) return std::nullopt;
    const bake::Instance& instance = level.scene.instances[hit->instance];
    return PickedNode{instance.name, level.scene.materials[level.scene.meshes[instance.mesh].material].name};
}

}  // namespace

std::span<const std::pair<const char*, const char*>> control_descriptions() {
    static constexpr std::pair<const char*, const char*> descriptions[]{
        {"F5, F6, F7, F8", "Preview, bake, verify, cancel"},
        {"Ctrl + O, S, E", "Open, save, export"},
        {"Ctrl + Z, Y", "Undo, redo"},
        {"1 to 6", "Add a volume, reflection box, lamp, spot, sun, area lamp"},
        {"Delete", "Remove what is selected"},
        {"N", "Fly to the next fault"},
        {"Y", "Reference: split view, error map"},
        {"W A S D, Q E", "Fly; faster with Shift"},
        {"Drag", "Look around, or orbit"},
        {"Middle drag, wheel", "Pan, move closer"},
        {"O", "Fly or orbit"},
        {"F, Home", "Frame the level or selection, go back"},
        {"Click a probe", "Show its numbers"},
        {"Drag the character", "Move it"},
        {"Shift + drag", "Move the sun"},
        {"Space", "Walk or stand"},
        {"P", "Probes: irradiance, L0, validity, error"},
        {"K, [ ], L", "Slice axis, move it, cut the level"},
        {"V, M, J", "Bricks, lightmap views, group colours"},
        {"R", "Reflection probes"},
        {"T", "The character's probes and weights"},
        {"B", "Probes or flat ambient"},
        {"I", "Indirect light only"},
        {"G", "Leak guard"},
        {"Z", "Linear, ZH3, ambient cube or band 2"},
        {"C", "The character's shading"},
        {"X, - =", "Automatic exposure, darker, brighter"},
        {"H, U, Ctrl + Q", "This help, the panel, quit"},
    };
    return descriptions;
}

void Controls::handle(const Event& event, Size screen) {
    check_selection(state_, session_);
    switch (event.kind) {
        case Event::Kind::key:
            if (event.modifiers & GLFW_MOD_CONTROL) return press_shortcut(event.code, event.modifiers & GLFW_MOD_SHIFT);
            if (!press_work_key(event.code)) press_view_key(event.code, screen.aspect());
            return;
        case Event::Kind::press:
            return press_button(event, screen);
        case Event::Kind::move:
            return drag(event.cursor, screen);
        case Event::Kind::scroll:
            return zoom(event.scroll);
        case Event::Kind::drop:
            return open_files(state_, session_, event.files);
        case Event::Kind::release:
            if (drag_ == Drag::handle || drag_ == Drag::sun) session_.end_gesture();
            if (std::exchange(drag_, Drag::none) == Drag::click) select(event.cursor, screen);
            return;
        case Event::Kind::close:
            return ask_to_quit(state_, session_);
        case Event::Kind::key_up:
        case Event::Kind::text:
        case Event::Kind::redraw:
            return;
    }
}

void Controls::press_shortcut(int key, bool with_shift) {
    drag_ = Drag::none;
    if (key == GLFW_KEY_O) ask_to_open(state_, session_);
    if (key == GLFW_KEY_S) save_work(state_, session_, with_shift);
    if (key == GLFW_KEY_E) ask_to_export(state_, session_);
    if (key == GLFW_KEY_Q) ask_to_quit(state_, session_);
    if (key == GLFW_KEY_Z && !with_shift) session_.undo();
    if (key == GLFW_KEY_Y || (key == GLFW_KEY_Z && with_shift)) session_.redo();
}

bool Controls::press_work_key(int key) {
    if (key >= GLFW_KEY_1 && key <= GLFW_KEY_6) {
        add_item(state_, session_, static_cast<NewItem>(key - GLFW_KEY_1));
    } else if (key == GLFW_KEY_DELETE) {
        if (state_.tab == Tab::place) remove_selected(state_, session_);
    } else if (key == GLFW_KEY_F5 || key == GLFW_KEY_F6) {
        if (!session_.is_baking()) session_.bake(key == GLFW_KEY_F5 ? BakeKind::preview : BakeKind::full);
    } else if (key == GLFW_KEY_F7) {
        if (!session_.has_job()) session_.verify(state_.verify_points);
        state_.tab = Tab::faults;
    } else if (key == GLFW_KEY_F8) {
        session_.cancel();
    } else if (key == GLFW_KEY_N) {
        fly_to_next_fault(state_, session_);
    } else {
        return false;
    }
    drag_ = Drag::none;
    return true;
}

void Controls::press_view_key(int key, float aspect) {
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
            cycle(overlays.probes, ProbeColors::quantization_error);
            return show_probes(view, session_, overlays.probes);
        case GLFW_KEY_M:
            return cycle(view.switches.lightmaps, LightmapView::texels);
        case GLFW_KEY_J:
            return toggle(view.switches.group_colors);
        case GLFW_KEY_Y:
            return cycle(view.comparison, Comparison::error);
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
            return cycle(view.switches.basis, Basis::band2);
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
            state_.destination.reset();
            if (state_.orbiting && state_.selected && state_.tab == Tab::place) {
                const Bounds place = shape_of(state_, session_, *state_.selected).bounds();
                state_.destination = looking_at(place, *session_.level(), view);
            } else {
                view.camera =
                    state_.orbiting ? framing(view.camera, session_.level()->world.bounds(), aspect) : state_.home;
            }
            return;
        case GLFW_KEY_ESCAPE:
            overlays.selected.reset();
            state_.selected.reset();
            state_.fault.reset();
            state_.show_help = false;
            return session_.dismiss_messages();
        default:
            return;
    }
}

std::optional<Handle> Controls::handle_under(const Vector2& cursor, Size screen) const {
    if (!state_.selected || state_.tab != Tab::place) return std::nullopt;
    return handle_at(shape_of(state_, session_, *state_.selected), state_.view.camera, cursor, screen);
}

void Controls::press_button(const Event& event, Size screen) {
    cursor_ = event.cursor;
    state_.destination.reset();
    if (event.code != GLFW_MOUSE_BUTTON_LEFT) {
        drag_ = event.code == GLFW_MOUSE_BUTTON_MIDDLE ? Drag::pan : Drag::look;
        return;
    }
    drag_ = event.modifiers & GLFW_MOD_SHIFT ? Drag::sun : Drag::click;
    const Character& character = state_.view.character;
    Ray ray = state_.view.camera.ray_through(event.cursor, screen.aspect());
    ray.length = visible_distance(ray);
    if (drag_ == Drag::sun) return;
    state_.handle = handle_under(cursor_, screen);
    if (state_.handle) {
        drag_ = Drag::handle;
        held_shape_ = shape_of(state_, session_, *state_.selected);
        held_ray_ = ray;
    } else if (state_.view.comparison != Comparison::none &&
               std::abs(cursor_.x() - state_.view.split) * screen.width / 2 < reach_in_pixels) {
        drag_ = Drag::split;
    } else if (const auto point = touch(character, ray); point && state_.view.shows_character()) {
        drag_ = Drag::character;
        grip_ = *point - character.position;
        state_.walking = false;
    }
}

void Controls::drag(const Vector2& cursor, Size screen) {
    const float aspect = screen.aspect();
    if (drag_ == Drag::none) state_.handle = handle_under(cursor, screen);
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
    } else if (drag_ == Drag::split) {
        state_.view.split = std::clamp(cursor.x(), -1.0f, 1.0f);
    } else if (drag_ == Drag::handle && state_.selected && state_.handle) {
        const Shape shape = dragged(held_shape_, *state_.handle, held_ray_, camera.ray_through(cursor, aspect));
        session_.edit([&](JsonText& json) { reshape(json, session_.settings(), *state_.selected, shape); });
    } else if (const auto sun = toward_sun(session_); sun && drag_ == Drag::sun) {
        Camera pointer;
        pointer.look_along(*sun);
        pointer.turn(-moved.x(), moved.y());
        pointer.pitch = std::min(pointer.pitch, 89 * degree);
        move_sun(session_, pointer.forward());
    }
}

/// Over its own level, and up or down any step that it comes to. Walls do not stop it, so that leaks can be sought.
void Controls::drag_character(const Ray& ray) {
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
float Controls::visible_distance(const Ray& ray) const {
    const Vector4 plane = state_.view.cutting_plane();
    const float approach = plane.head<3>().dot(ray.direction);
    if (plane.w() < 0 && approach <= 0) return infinity;
    const float hidden = plane.w() < 0 ? -plane.w() / approach : 0;
    return hidden + session_.level()->world.free_distance({ray.origin + hidden * ray.direction, ray.direction});
}

/// While items are shown: one by its marker, or else the node. And otherwise a probe.
void Controls::select(const Vector2& cursor, Size screen) {
    const Camera& camera = state_.view.camera;
    if (state_.tab == Tab::place) {
        state_.selected.reset();
        float least = reach_in_pixels;
        for (const Item& item : items_of(session_.settings())) {
            const Shape shape = shape_of(state_, session_, item);
            const float pixels = pixels_between(shape.center, cursor, camera, screen);
            if (shape.has_place && pixels < least) state_.selected = item, least = pixels;
        }
        if (state_.selected) return;
    }
    Ray ray = camera.ray_through(cursor, screen.aspect());
    ray.length = visible_distance(ray);
    if (state_.tab == Tab::place) state_.node = node_at_end(*session_.level(), ray);
    state_.view.overlays.selected = session_.light().baked->pick(ray, state_.view.overlays);
}

void Controls::fly_on(float seconds) {
    constexpr float shares_per_second = 8, near_enough = 0.02f;
    Camera &camera = state_.view.camera, &goal = *state_.destination;
    const float share = std::min(1.0f, shares_per_second * seconds);
    const float turn = std::remainder(goal.yaw - camera.yaw, 2 * pi);
    camera.eye += share * (goal.eye - camera.eye);
    camera.turn(share * turn, share * (goal.pitch - camera.pitch));
    const float left = (goal.eye - camera.eye).norm() / goal.orbit_radius + std::abs(turn);
    if (left > near_enough + 1e-5f * goal.eye.norm()) return;
    camera = goal;
    state_.destination.reset();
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

    if (state_.destination) return fly_on(seconds);
    if (window.is_held(GLFW_KEY_LEFT_CONTROL) || window.is_held(GLFW_KEY_RIGHT_CONTROL)) return;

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
