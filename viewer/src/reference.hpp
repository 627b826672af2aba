#pragma once

#include "background.hpp"
#include "picture.hpp"
#include "session.hpp"

namespace libprobe::viewer {

/// Path-traces the view, with the character in it if that is visible, using `paths` a pixel.
[[nodiscard]] RadianceImage trace_reference(const Session& session, const View& view, Size size, std::uint32_t paths);

/// A path-traced view with no character, which is refined in the background up to `paths` a pixel.
class LiveReference {
public:
    explicit LiveReference(std::uint32_t paths) : most_paths_(paths) {}

    /// Stops if the view or the light is another, and starts again if it may. Returns true if image() has changed.
    bool follow(const Session& session, const View& view, Size size, bool may_start);
    void stop();

    /// Null until there is one for the view.
    [[nodiscard]] const std::shared_ptr<const RadianceImage>& image() const { return image_; }
    [[nodiscard]] std::uint32_t paths() const { return paths_; }
    [[nodiscard]] bool is_refining() const { return job_.is_running(); }

private:
    class Subject;

    void start(unsigned threads);

    std::uint32_t most_paths_, paths_ = 0;
    std::shared_ptr<Subject> subject_;
    std::uint64_t lighting_revision_ = 0;
    bool is_specular_ = false;
    Camera camera_;
    Size size_;
    std::shared_ptr<const RadianceImage> image_;
    Background job_;
};

}  // namespace libprobe::viewer
