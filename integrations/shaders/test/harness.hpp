#pragma once

// Runs one of the generated shaders at random points of baked files, and compares it with the C library.
// A program is harness.cpp and one on_*.cpp: PROGRAM SHADER FILE...

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

using Vector4 = std::array<float, 4>;

/// The position and the roughness, the normal and the metalness, and the way to the eye.
using Query = std::array<Vector4, 3>;

constexpr std::uint32_t query_count = 2048, answers_per_query = 8;

struct Job {
    std::vector<std::uint32_t> buffer;
    /// Its first layer also serves as a lightmap's page, and the first three as its slopes.
    std::vector<std::uint32_t> atlas;
    std::uint32_t width = 0, height = 0;
    std::vector<Query> queries;

    /// Clamps to the edge.
    [[nodiscard]] Vector4 texel(int x, int y, int layer) const;
    [[nodiscard]] Vector4 bilinear(float u, float v, int layer) const;
};

/// Gives the answers of answer.glsl, query by query.
using Device = std::function<std::vector<Vector4>(const Job&)>;

[[nodiscard]] Device open_device(const std::string& shader);

/// Throws unless `condition` holds.
void require(bool condition, const std::string& failure);
