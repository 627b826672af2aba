#pragma once

#include <deque>

#include "space/survey.hpp"

namespace libprobe::bake {

/// Survey::buried() for many points that lie together. To prove a point buried takes hundreds of rays, and one ray
/// tells whether another shares its space.
class BurialMemory {
public:
    explicit BurialMemory(const Space& space) : space_(space) {}

    /// An earlier survey within `reach` metres may answer for the point. That is short, since a solid may be open at
    /// one end.
    [[nodiscard]] bool is_buried(const Vector3& point, float reach) {
        return knows(point, reach) || prove(Survey(space_, point));
    }
    [[nodiscard]] bool is_buried(const Survey& survey, float reach) {
        return knows(survey.point(), reach) || prove(survey);
    }

private:
    [[nodiscard]] bool knows(const Vector3& point, float reach) const {
        return std::ranges::any_of(buried_, [&](const Vector3& known) {
            return (known - point).squaredNorm() < reach * reach && !space_.blocked(point, known);
        });
    }

    bool prove(const Survey& survey) {
        if (!survey.buried()) return false;
        constexpr std::size_t remembered = 16;
        if (survey.is_conclusive()) buried_.push_front(survey.point());
        if (buried_.size() > remembered) buried_.pop_back();
        return true;
    }

    const Space& space_;
    std::deque<Vector3> buried_;  ///< The latest first.
};

}  // namespace libprobe::bake
