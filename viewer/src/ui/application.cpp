#include "ui/application.hpp"

#include <imgui.h>

#include "ui/gui.hpp"
#include "ui/panel.hpp"
#include "ui/viewport.hpp"

namespace libprobe::viewer {
namespace {

bool is_for_panels(const Event& event) {
    const ImGuiIO& io = ImGui::GetIO();
    if (event.kind == Event::Kind::key) return io.WantTextInput;
    return io.WantCaptureMouse && (event.kind == Event::Kind::press || event.kind == Event::Kind::scroll);
}

class Application {
public:
    Application(const Options& options, const Log& log)
        : window_(options.size),
          gui_(window_.handle(), options.size),
          session_(options.sources, log, options.mix),
          state_(stage(*session_.level(), options)),
          controls_(state_, session_) {
        state_.walking = !options.walk.empty() && !options.character_at;
        state_.orbiting = options.frame_level;
    }

    void run() {
        // ImGui takes a few frames to lay itself out after a change.
        constexpr int settling_frames = 3;
        int frames_left = settling_frames;
        std::uint64_t revision = 0;
        std::string error;
        while (!window_.should_close() && !state_.quit) {
            const std::vector<Event> events = window_.take_events(frames_left > 0 ? 0 : 0.1);
            const bool was_baking = !session_.activity().empty();
            session_.poll(state_.view.camera.pivot());
            if (!events.empty() || revision != session_.revision() || error != session_.error())
                frames_left = settling_frames;
            revision = session_.revision();
            error = session_.error();
            if (window_.size().area() == 0) {
                frames_left = 0;
            } else if (frames_left > 0 || was_baking || !session_.activity().empty()) {
                frames_left = frame(events) ? settling_frames : std::max(frames_left - 1, 0);
            }
        }
    }

private:
    /// Returns true if the picture is still changing.
    bool frame(const std::vector<Event>& events) {
        gui_.begin_frame();
        const Size size = window_.size();
        // The time spent asleep, or on one very slow frame, should not throw the camera across the level.
        const float seconds = changing_ ? std::min(ImGui::GetIO().DeltaTime, 0.25f) : 1 / 60.0f;
        const std::filesystem::path scene = session_.sources().scene;
        for (const Event& event : events) {
            if (!is_for_panels(event)) controls_.handle(event, size.aspect());
        }
        if (session_.sources().scene != scene) state_ = Interaction(stage(*session_.level(), {.size = size}));
        if (!ImGui::GetIO().WantTextInput) controls_.advance(window_, seconds);
        draw_panels(state_, session_);
        draw_weight_labels(state_.view, *session_.light().baked);

        changing_ = viewport_.update(state_.view, session_, size, seconds);
        viewport_.present(state_.view, size);
        gui_.end_frame();
        window_.set_title(session_.sources().scene.filename().string() + " - probe-view");
        window_.swap_buffers();
        return changing_;
    }

    Window window_;
    Gui gui_;
    Session session_;
    Interaction state_;
    Controls controls_;
    Viewport viewport_;
    bool changing_ = false;
};

}  // namespace

void run_window(const Options& options, const Log& log) {
    Application(options, log).run();
}

}  // namespace libprobe::viewer
