#pragma once

#include <chrono>

#include "render/renderer.hpp"
#include "session.hpp"

namespace libprobe::viewer {

/// Keeps the window's picture current and the window responsive. While things change it draws at the resolution that
/// the GPU can keep up with; once they rest it draws once more at the best, and then not at all.
class Viewport {
public:
    /// Draws if there is reason to, and adapts an automatic exposure. Returns false once there is nothing left to do.
    bool update(View& view, const Session& session, Size size, float seconds);
    /// Fills the window.
    void present(const View& view, Size size);

private:
    using Clock = std::chrono::steady_clock;

    void adapt_exposure(View& view, float seconds);
    void draw_quickly(const View& view, const FrameLight& light, Size size);

    std::shared_ptr<const Level> level_;
    std::unique_ptr<Renderer> renderer_;
    float best_scale_ = 1, quick_scale_ = 0.5f;

    View drawn_view_;
    Size drawn_size_;
    std::optional<Vector3> drawn_sun_;
    std::uint64_t drawn_revision_ = 0;
    bool drawn_at_best_ = false;
    Clock::time_point drawn_time_;

    std::optional<float> wanted_exposure_;
    bool adapting_ = false;
};

}  // namespace libprobe::viewer
