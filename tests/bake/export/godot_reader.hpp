#pragma once

// Reads the text resources of a Godot export, and looks light up in them by the formulas of Godot 4.6.

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "core/rgb9e5.hpp"
#include "libprobe/vector_math.hpp"
#include "support/programs.hpp"

namespace libprobe::test {

/// The text between `before` and `after`, wherever that occurs.
inline std::vector<std::string> all_between(const std::string& text, const std::string& before,
                                            const std::string& after) {
    std::vector<std::string> found;
    for (std::size_t at = text.find(before); at != std::string::npos; at = text.find(before, at)) {
        at += before.size();
        found.push_back(text.substr(at, text.find(after, at) - at));
    }
    return found;
}

/// Those that follow the first `before`, with any commas and closing brackets between them.
inline std::vector<double> numbers_after(const std::string& text, const std::string& before) {
    std::vector<double> numbers;
    const char* at = &text.at(text.find(before)) + before.size();
    for (char* end = nullptr;; at = end + std::strspn(end, "), ")) {
        const double number = std::strtod(at, &end);
        if (end == at) return numbers;
        numbers.push_back(number);
    }
}

class GodotLightmaps {
public:
    explicit GodotLightmaps(const std::filesystem::path& file) {
        const std::string text = read_file(file);
        const std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        width_ = numbers_after(text, "\"width\":")[0], height_ = numbers_after(text, "\"height\":")[0];
        for (const std::string& encoded : all_between(text, "PackedByteArray(\"", "\"")) {
            std::string& bytes = layers_.emplace_back();
            std::size_t bits = 0, count = 0;
            for (const char digit : encoded.substr(0, encoded.find('='))) {
                bits = bits << 6 | digits.find(digit), count += 6;
                if (count >= 8) count -= 8, bytes += static_cast<char>(bits >> count);
            }
        }
    }

    /// The nearest texel.
    [[nodiscard]] Rgb at(double u, double v, std::size_t layer) const {
        std::uint32_t word = 0;
        std::memcpy(&word,
                    &layers_.at(layer).at(
                        4 * static_cast<std::size_t>(std::floor(v * height_) * width_ + std::floor(u * width_))),
                    4);
        return decode_rgb9e5(word);
    }

    [[nodiscard]] Rgb directional(double u, double v, std::size_t slice, const Vec3& n) const {
        Rgb factor{1, 1, 1};
        for (std::size_t k = 0; k < 3; ++k)
            factor =
                factor + (at(u, v, 4 * slice + 1 + k) - Rgb{0.5f, 0.5f, 0.5f}) * (8 * std::array{n.y, n.z, n.x}[k]);
        return at(u, v, 4 * slice) * factor;
    }

private:
    double width_ = 0, height_ = 0;
    std::vector<std::string> layers_;
};

class GodotProbes {
public:
    explicit GodotProbes(const std::string& text)
        : tree_(numbers_after(text, "\"bsp\": PackedInt32Array(")),
          tetrahedra_(numbers_after(text, "\"tetrahedra\": PackedInt32Array(")),
          points_(numbers_after(text, "\"points\": PackedVector3Array(")),
          colors_(numbers_after(text, "\"sh\": PackedColorArray(")) {}

    /// Nine coefficients, of which this returns the first four. Godot shows their irradiance as E / pi.
    [[nodiscard]] RadianceSh at(const Vec3& p) const {
        int node = 0;
        while (node >= 0) {
            const auto word = [&](int k) { return static_cast<std::int32_t>(tree_.at(6 * node + k)); };
            const auto plane = std::bit_cast<std::array<float, 4>>(std::array{word(0), word(1), word(2), word(3)});
            const int child = word(dot({plane[0], plane[1], plane[2]}, p) > plane[3] ? 4 : 5);
            if (child >= 0 && child <= node) return {};
            node = child;
        }
        const auto probe = [&](int k) { return static_cast<std::size_t>(tetrahedra_.at(4 * (-node - 1) + k % 4)); };
        const auto corner = [&](int k) { return std::bit_cast<Vec3>(triple(points_, 3 * probe(k))); };
        RadianceSh sum;
        for (int k = 0; k < 4; ++k) {
            const Vec3 u = corner(k + 2) - corner(k + 1), v = corner(k + 3) - corner(k + 1);
            const Vec3 normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
            const float weight = dot(normal, p - corner(k + 1)) / dot(normal, corner(k) - corner(k + 1));
            for (std::size_t i = 0; i < 4; ++i)
                sum.c[i] = sum.c[i] + triple(colors_, 4 * (9 * probe(k) + i)) * std::clamp(weight, 0.0f, 1.0f);
        }
        return sum;
    }

private:
    static Rgb triple(const std::vector<double>& values, std::size_t first) {
        const auto at = [&](std::size_t k) { return static_cast<float>(values.at(first + k)); };
        return {at(0), at(1), at(2)};
    }

    std::vector<double> tree_, tetrahedra_, points_, colors_;
};

}  // namespace libprobe::test
