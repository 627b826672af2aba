// Area lamps, profiles, cookies, temperature and bounce.

#include "lights/lamps.hpp"

#include "bake/edit/rooms_in_a_row.hpp"
#include "bake/trace/closed_forms.hpp"
#include "lights/area_lamp.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

/// Lambert's formula, for a polygon of radiance 1 that lies wholly in front of the surface.
float lamp_polygon_lux(const Light& lamp, const Vector3& point, const Vector3& normal) {
    const LampFrame frame = lamp_frame(lamp);
    const int corners = lamp.shape == AreaShape::disc ? 512 : 4;
    const auto corner = [&](int i) -> Eigen::Vector3d {
        const float angle = (static_cast<float>(i) + 0.5f) * 2 * pi / static_cast<float>(corners),
                    reach = corners == 4 ? std::sqrt(0.5f) : 0.5f;
        const Vec3 outward =
            frame.right * (lamp.size[0] * std::cos(angle)) + frame.up * (lamp.size[1] * std::sin(angle));
        return (to_eigen(lamp.position + outward * reach) - point).cast<double>().normalized();
    };
    double sum = 0;
    for (int i = 0; i < corners; ++i) {
        const Eigen::Vector3d edge = corner(i).cross(corner(i + 1));
        sum += std::atan2(edge.norm(), corner(i).dot(corner(i + 1))) * edge.normalized().dot(normal.cast<double>());
    }
    return static_cast<float>(std::abs(sum) / 2);
}

/// Rows from the axis to its opposite, each the same all round.
std::shared_ptr<const SkyImage> round_profile(std::size_t rows, const std::function<float(float angle)>& candela) {
    SkyImage image{1, static_cast<std::uint32_t>(rows)};
    for (std::size_t row = 0; row < rows; ++row) image.texels.push_back(white * candela((row + 0.5f) * pi / rows));
    return std::make_shared<SkyImage>(std::move(image));
}

/// The mean of the photons' flux, and its standard error were they independent, which is an upper bound.
std::pair<double, double> photon_flux(const Light& lamp) {
    constexpr int photons = 4096;
    const Scene empty;
    const Geometry geometry(empty);
    const Lamps lamps(geometry, {&lamp, 1});
    double sum = 0, squares = 0;
    for (int i = 0; i < photons; ++i) {
        Sampler sampler(1, i);
        const Vector2 u = sampler.next_2d();
        const double flux = mean(lamps.emit(0.5, u, sampler.next_2d()).flux);
        sum += flux / photons, squares += flux * flux / photons;
    }
    return {sum, std::sqrt(std::max(0.0, squares - sum * sum) / photons)};
}

}  // namespace

TEST_CASE("an area lamp gives Lambert's irradiance, near and far, and none behind it", "[statistical]") {
    const Light lamp{.type = LightType::area,
                     .position{1, 2, 3},
                     .direction{0.6f, -0.8f, 0},
                     .shape = GENERATE(AreaShape::rectangle, AreaShape::disc),
                     .size{2, 0.5f},
                     .rotation = 0.4f};
    const Vector3 forward = to_eigen(lamp.direction), aside = GENERATE(0.0f, 0.4f, 1.5f) * Vector3(0.48f, 0.36f, 0.8f);
    const Vector3 point = to_eigen(lamp.position) + forward * GENERATE(0.01f, 0.5f, 1.9f, 30.0f) + aside;
    constexpr int samples = 4096;
    double sum = 0, squares = 0;
    for (int i = 0; i < samples; ++i) {
        const LightSample sample = sample_punctual(lamp, point, Sampler(2, i).next_2d());
        const double lux = sample.light[0] * -sample.direction.dot(forward);
        sum += lux / samples, squares += lux * lux / samples;
    }
    const double truth = lamp_polygon_lux(lamp, point, -forward),
                 spread = std::sqrt(std::max(0.0, squares - sum * sum));
    CHECK(std::abs(sum - truth) < 4 * spread / std::sqrt(samples) + 1e-3 * truth);
    // No weight can pass the half space, however near the lamp is.
    CHECK(spread < 2 * pi);
    CHECK(sample_punctual(lamp, 2 * to_eigen(lamp.position) - point, {0.5f, 0.5f}).light.isZero(0));
}

TEST_CASE("an area lamp that lies on a ceiling lights the floor, and nothing above") {
    Scene scene;
    add_quads(scene, {floor_quad(1)}, grey(0));
    add_quads(scene, {face({{-1, 0, -1}, {1, 1, 1}}, 1, 1)}, double_sided(grey(0)));
    Settings settings = lightmap_settings(0.1f);
    settings.lights = {{.type = LightType::area, .mode = LightMode::baked, .position{0, 1, 0}}};
    const LitScene lit(scene, settings);
    for (const float x : {0.0f, 0.4f, 0.8f})
        CHECK_THAT(lit.lux({x, 0, 0})[0],
                   WithinRel(lamp_polygon_lux(settings.lights[0], {x, 0, 0}, upward), settings.error));
    CHECK(lit.lux({0, 1, 0}).isZero(0));
}

TEST_CASE("photons carry a lamp's flux, and those of a narrow profile all carry about the same") {
    CHECK_THAT(photon_flux({.type = LightType::area, .intensity = 5, .size{2, 3}}).first, WithinRel(5 * 6 * pi, 1e-4f));
    // The flux of cos^n over a half space is 2 pi / (n + 1).
    const Light narrow{
        .ies = round_profile(720, [](float angle) { return std::pow(std::max(0.0f, std::cos(angle)), 499.0f); })};
    const auto [flux, error] = photon_flux(narrow);
    CHECK(std::abs(flux - 2 * pi / 500) < 4 * error + 0.005 * flux);
    CHECK(error < 0.005 * flux);
    CHECK_THAT(photon_flux(plain_stand_in(narrow)).first, WithinRel(flux, 0.01));
    CHECK(plain_stand_in(narrow).type == LightType::spot);
}

TEST_CASE("a cookie stands upright across the outer cone, and turns with the lamp") {
    const Rgb red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};
    Light spot{.type = LightType::spot,
               .direction{0, 0, 1},
               .inner_cone = 0.78f,
               .cookie = std::make_shared<SkyImage>(SkyImage{2, 2, {red, green, blue, white}})};
    // Seen from behind a lamp that shines along +Z, the right is -X. A texel's middle is half way to the cone.
    const auto color_at = [&](float x, float y) {
        const Vector3 point(x, y, 1);
        return Color(sample_punctual(spot, point, Vector2::Zero()).light * point.squaredNorm());
    };
    CHECK(color_at(0.5f, 0.5f).isApprox(to_eigen(red), 1e-4f));
    CHECK(color_at(-0.5f, 0.5f).isApprox(to_eigen(green), 1e-4f));
    CHECK(color_at(0.5f, -0.5f).isApprox(to_eigen(blue), 1e-4f));
    spot.rotation = pi / 2;
    CHECK(color_at(0.5f, 0.5f).isApprox(to_eigen(green), 1e-4f));
}

TEST_CASE("a temperature has the colour of a black body") {
    // CIE illuminant A is one at 2,856 K, with x = 0.44757 and y = 0.40745.
    CHECK(to_eigen(temperature_color(2856)).isApprox(Color(1.845f, 0.826f, 0.233f), 5e-3f));
    for (const float kelvin : {1000.0f, 6500.0f, 15000.0f}) {
        CHECK_THAT(luminance(temperature_color(kelvin)), WithinRel(1.0f, 1e-5f));
        CHECK(to_eigen(temperature_color(kelvin)).minCoeff() >= 0);
    }
}

TEST_CASE("bounce multiplies all light but the direct", "[statistical]") {
    Scene scene;
    add_wide_floor(scene, grey(0.5f));
    const Light sun{.type = LightType::directional, .mode = LightMode::baked, .intensity = 2, .bounce = 3};
    const Settings settings{.sky{.color = white}, .lights{sun}, .bounce = 0.5f};
    const RadianceSh direct =
        sum_of(light_from({0, 1, 0}, white * 2), sum_of(uniform_light(white), light_from_below(white), -1));
    expect_light(scene, settings, {0, 1, 0},
                 sum_of(direct, light_from_below(white * (0.5f * 0.5f * (1 + 3 * 2 / pi)))));

    // The floor itself looks as it did.
    const World world(scene, settings);
    const CameraSample seen = world.tracer().trace_camera_ray({{0, 1, 0}, {0, -1, 0}}, Sampler(0, 0));
    CHECK_THAT(seen.direct[0], WithinRel(0.5f * 2 / pi, 1e-4f));
    CHECK_THAT(seen.indirect[0], WithinRel(0.5f, 1e-4f));
}

TEST_CASE_METHOD(RoomsInARow, "a rebake knows a profile by its content, and follows one that changes") {
    const auto upward_beam = [](float angle) { return 1 - std::cos(angle); };
    scene.lights[0].ies = round_profile(16, upward_beam);
    (void)rebake();
    scene.lights[0].ies = round_profile(16, upward_beam);
    CHECK(rebake().baked.report.rebake->changes.empty());

    scene.lights[0].ies = round_profile(16, [](float angle) { return 1 + std::cos(angle); });
    const LitScene lit = rebake();
    CHECK(lit.baked.report.rebake->changes.size() == 1);
    CHECK(difference(lit, fresh(1), 0).texels < allowed_difference(settings));
}
