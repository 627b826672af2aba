#include "picture.hpp"

#include "core/rgb9e5.hpp"
#include "io/images.hpp"

namespace libprobe::bench {
namespace {

constexpr int width = 1024, panorama_height = width / 2, balls = 6, ball_size = width / balls;

/// Brings the geometric mean of the picture to a middle grey.
float exposure_of(const ReflectionProbe& probe) {
    double sum = 0, count = 0;
    for (const std::uint32_t word : probe.level_texels(0)) {
        if (const float value = luminance(decode_rgb9e5(word)); value > 0) sum += std::log(value), count += 1;
    }
    return count > 0 ? static_cast<float>(0.25 / std::exp(sum / count)) / probe.scale : 1;
}

Rgb radiance_at(const ReflectionProbe& probe, float x, float y) {
    if (y < panorama_height) {
        const float azimuth = 2 * pi * (x / width - 0.5f), polar = pi * y / panorama_height;
        return probe.radiance(
            {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)}, 0);
    }
    const float ball = std::floor(x / width * balls);
    const float right = (x - (ball + 0.5f) * width / balls) / (0.47f * ball_size);
    const float up = (panorama_height + ball_size / 2.0f - y) / (0.47f * ball_size);
    const float depth_squared = 1 - right * right - up * up;
    if (depth_squared < 0) return {};
    const Vec3 normal{right, up, std::sqrt(depth_squared)};
    return probe.radiance(normal * (2 * normal.z) - Vec3{0, 0, 1}, ball / (balls - 1));
}

}  // namespace

std::vector<std::byte> draw_probe(const ReflectionProbe& probe) {
    bake::Image image{width, panorama_height + ball_size};
    const float exposure = exposure_of(probe);
    const auto displayed = [&](float radiance) {
        const float exposed = radiance * exposure;
        return static_cast<std::uint8_t>(std::lround(255 * std::pow(exposed / (1 + exposed), 1 / 2.2f)));
    };
    for (std::uint32_t y = 0; y < image.height; ++y) {
        for (std::uint32_t x = 0; x < image.width; ++x) {
            Rgb mean;
            for (const float dy : {0.25f, 0.75f}) {
                for (const float dx : {0.25f, 0.75f}) mean = mean + radiance_at(probe, x + dx, y + dy) * 0.25f;
            }
            image.texels.push_back({displayed(mean.r), displayed(mean.g), displayed(mean.b), 255});
        }
    }
    return bake::encode_png(image);
}

}  // namespace libprobe::bench
