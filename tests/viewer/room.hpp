#pragma once

// A level whose light can be worked out on paper, seen from straight above, and pictures of it.

#include <string>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "support/programs.hpp"

namespace libprobe::test {

/// A grey floor at y = 0, 40 m wide, under a plain sky and a sun that shines down toward -X at 45 degrees.
class Room {
public:
    static constexpr float albedo = 0.5f, sky = 0.1f, sun_lux = 2;
    /// The camera's field of view is 90 degrees, with -Z at the top, and its exposure is 0.
    static constexpr float camera_height = 4;

    Room();

    /// `material` is glTF's JSON.
    void add_box(const Box& box, const std::string& material);
    /// One face of `box`, with no thickness. It faces out of the box: toward plus `axis` if `side` is 1, else minus.
    void add_face(const Box& box, int axis, int side, const std::string& material);
    /// `settings` are members for the settings file, besides the volume.
    void write(const std::string& settings = daylight()) const;
    /// Writes and bakes. Throws if that fails.
    void bake(const std::string& settings = daylight()) const;

    /// For probe-view: the scene, the bake if there is one, the settings, and the camera unless `more` has one.
    [[nodiscard]] std::vector<std::string> arguments(std::initializer_list<std::string> more) const;

    [[nodiscard]] static std::string daylight();
    [[nodiscard]] static std::string matte(Rgb color);

    TemporaryFolder folder;

private:
    struct Piece {
        Box box;
        std::string material;
        int accessor = 0;  ///< Of the whole cube, and then of each of its faces.
    };

    std::vector<Piece> pieces_;
};

/// What the room's camera saw.
struct Picture {
    bake::Image image;

    /// The column and row at which a point of the level appears.
    [[nodiscard]] std::array<int, 2> pixel_of(const Vec3& point) const;
    /// With sRGB undone. Below 0.5, where tone mapping starts, that is the radiance.
    [[nodiscard]] Rgb color(const std::array<int, 2>& pixel) const;
    [[nodiscard]] Rgb at(const Vec3& point) const { return color(pixel_of(point)); }
};

}  // namespace libprobe::test
