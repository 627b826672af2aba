#pragma once

#include <chrono>

#include "reference.hpp"
#include "render/renderer.hpp"
#include "session.hpp"

namespace libprobe::viewer {

/// Keeps the window's picture current and the window responsive. While things change it draws at the resolution that
/// the GPU can keep up with; once they rest it draws once more at the best, and then not at all.
class Viewport {
public:
    explicit Viewport(std::uint32_t reference_paths) : reference_(reference_paths) {}

    /// Draws if there is reason to, and adapts an automatic exposure. Returns false once there is nothing left to do.
    bool update(View& view, const Session& session, Size size, float seconds);
    /// Fills the window.
    void present(const View& view, Size size);

    [[nodiscard]] bool has_picture() const { return renderer_ != nullptr; }
    /// The last update() drew nothing.
    [[nodiscard]] bool is_resting() const { return is_resting_; }
    [[nodiscard]] const LiveReference& reference() const { return reference_; }

private:
    using Clock = std::chrono::steady_clock;

    bool draw(View& view, const Session& session, Size size);
    void follow_reference(const View& view, const Session& session, Size size);
    void adapt_exposure(View& view, float seconds);
    void draw_quickly(const View& view, const FrameLight& light, Size size);

    std::shared_ptr<const Level> level_;
    std::unique_ptr<Renderer> renderer_;
    float best_scale_ = 1, quick_scale_ = 0.5f;

    View drawn_view_;
    Size drawn_size_;
    std::uint64_t drawn_revision_ = 0, drawn_lighting_ = 0;
    bool drawn_at_best_ = false, is_resting_ = false;
    Clock::time_point drawn_time_;

    std::optional<float> wanted_exposure_;
    bool adapting_ = false;
    LiveReference reference_;
};

}  // namespace libprobe::viewer
