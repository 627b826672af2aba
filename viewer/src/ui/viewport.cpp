#include "ui/viewport.hpp"

namespace libprobe::viewer {

bool Viewport::update(View& view, const Session& session, Size size, float seconds) {
    if (level_ != session.level()) {
        reference_.stop();
        renderer_ = std::make_unique<Renderer>(session.level(), gl::is_software_renderer() ? 1024 : 2048);
        level_ = session.level();
        wanted_exposure_.reset();
    }
    // A dense screen needs no supersampling.
    best_scale_ = gl::is_software_renderer() || size.height > 1200 ? 1 : 2;
    if (view.auto_exposure) adapt_exposure(view, seconds);
    const bool is_changing = draw(view, session, size);
    follow_reference(view, session, size);
    return is_changing;
}

/// The reference starts once the view rests, and has few enough pixels to clear up in seconds.
void Viewport::follow_reference(const View& view, const Session& session, Size size) {
    constexpr float most_pixels = 640 * 360;
    const Size traced = size.scaled(std::min(1.0f, std::sqrt(most_pixels / size.area())));
    if (view.comparison == Comparison::none) reference_.stop();
    if (view.comparison == Comparison::none || reference_.follow(session, view, traced, drawn_at_best_))
        renderer_->set_reference(reference_.image().get());
}

bool Viewport::draw(View& view, const Session& session, Size size) {
    drawn_view_.split = view.split;  // Only present() uses it.
    const bool moved = view != drawn_view_ || size != drawn_size_ || session.lighting_revision() != drawn_lighting_;
    is_resting_ = !moved && session.revision() == drawn_revision_;
    if (!is_resting_) {
        drawn_view_ = view;
        drawn_size_ = size;
        drawn_lighting_ = session.lighting_revision();
        drawn_revision_ = session.revision();
        // New probes alone should not make a resting picture blink to a lower resolution.
        if (!moved && drawn_at_best_) {
            renderer_->render(view, session.light(), size.scaled(best_scale_));
        } else {
            draw_quickly(view, session.light(), size);
        }
        if (const std::optional<float> suggested = renderer_->suggested_exposure()) {
            if (!wanted_exposure_ && view.auto_exposure) view.exposure = *suggested;
            wanted_exposure_ = suggested;
        }
        return true;
    }
    if (drawn_at_best_) return false;
    if (Clock::now() - drawn_time_ > std::chrono::milliseconds(400)) {
        drawn_at_best_ = true;
        renderer_->render(view, session.light(), size.scaled(best_scale_));
    }
    return true;
}

/// It waits for a clear difference, and then goes all the way, so that it comes to rest.
void Viewport::adapt_exposure(View& view, float seconds) {
    if (!wanted_exposure_) return;
    constexpr float tolerated_stops = 0.4f, least_stops_per_second = 1, share_per_second = 3;
    const float gap = *wanted_exposure_ - view.exposure;
    const float step = seconds * std::max(least_stops_per_second, share_per_second * std::abs(gap));
    if (std::abs(gap) > tolerated_stops) adapting_ = true;
    if (!adapting_) return;
    view.exposure += std::clamp(gap, -step, step);
    adapting_ = std::abs(gap) > step;
}

void Viewport::draw_quickly(const View& view, const FrameLight& light, Size size) {
    constexpr float slow = 1 / 20.0f, fast = 1 / 60.0f, step = 1.4142136f, coarsest = 0.2f;
    const Clock::time_point start = Clock::now();
    renderer_->render(view, light, size.scaled(quick_scale_));  // Its light meter waits for the GPU.
    drawn_time_ = Clock::now();
    drawn_at_best_ = quick_scale_ >= best_scale_;

    const float seconds = std::chrono::duration<float>(drawn_time_ - start).count();
    if (seconds > slow) quick_scale_ = std::max(quick_scale_ / step, coarsest);
    if (seconds < fast) quick_scale_ = std::min(quick_scale_ * step, best_scale_);
}

void Viewport::present(const View& view, Size size) {
    renderer_->present(view, 0, size);
}

}  // namespace libprobe::viewer
