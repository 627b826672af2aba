#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <memory>
#include <random>
#include <sstream>

#include "libprobe/light_groups.h"

void require(bool condition, const std::string& failure) {
    if (!condition) throw std::runtime_error(failure);
}

Vector4 Job::texel(int x, int y, int layer) const {
    const int column = std::clamp<int>(x, 0, width - 1), row = std::clamp<int>(y, 0, height - 1);
    const std::uint32_t word = atlas[(layer * height + row) * width + column];
    const float scale = std::ldexp(1.0f, static_cast<int>(word >> 27) - 24);
    return {(word & 511) * scale, (word >> 9 & 511) * scale, (word >> 18 & 511) * scale, 0};
}

namespace {

constexpr float tolerance = 0.01f;

float linear_kernel(float x) {
    return std::max(1 - x, 0.0f);
}

float cubic_kernel(float x) {
    return (std::pow(std::max(2 - x, 0.0f), 3.0f) - 4 * std::pow(std::max(1 - x, 0.0f), 3.0f)) / 6;
}

Vector4 filtered(const Job& job, float u, float v, int layer, float (*kernel)(float)) {
    const float x = u * job.width - 0.5f, y = v * job.height - 0.5f;
    Vector4 sum{};
    for (int tap = 0; tap < 16; ++tap) {
        const int column = static_cast<int>(std::floor(x)) - 1 + tap % 4;
        const int row = static_cast<int>(std::floor(y)) - 1 + tap / 4;
        const float weight = kernel(std::abs(x - column)) * kernel(std::abs(y - row));
        for (int k = 0; k < 3; ++k) sum[k] += weight * job.texel(column, row, layer)[k];
    }
    return sum;
}

void check(libprobe_status status) {
    require(status == LIBPROBE_OK, libprobe_status_text(status));
}

std::vector<Query> random_queries(const libprobe_set* set) {
    std::mt19937 random(1);
    const auto between = [&](float low, float high) { return low + (high - low) * (random() >> 8) * 0x1p-24f; };
    const auto direction = [&] {
        const float y = between(-1, 1), angle = between(0, 6.2831853f), radius = std::sqrt(1 - y * y);
        return Vector4{radius * std::cos(angle), y, radius * std::sin(angle), between(0, 1)};
    };
    std::vector<Query> queries;
    for (std::uint32_t i = 0; i < query_count; ++i) {
        libprobe_volume_info volume;
        check(libprobe_volume(set, i % libprobe_volume_count(set), &volume));
        const auto& [low, high] = volume.bounds;
        const Vector4 position{between(low.x - 0.5f, high.x + 0.5f), between(low.y - 0.5f, high.y + 0.5f),
                               between(low.z - 0.5f, high.z + 0.5f), between(0, 1)};
        queries.push_back({position, direction(), direction()});
    }
    return queries;
}

Job job_for(const libprobe_set* set) {
    Job job;
    std::size_t words = 0;
    check(libprobe_gpu_buffer(set, nullptr, 0, &words));
    job.buffer.resize(words);
    check(libprobe_gpu_buffer(set, job.buffer.data(), words, &words));
    check(libprobe_gpu_atlas(set, nullptr, 0, &job.width, &job.height));
    job.atlas.resize(std::size_t{6} * job.width * job.height);
    check(libprobe_gpu_atlas(set, job.atlas.data(), job.atlas.size(), &job.width, &job.height));
    job.queries = random_queries(set);
    return job;
}

constexpr std::array<const char*, answers_per_query> names{"ZH3",       "shade",    "reflection", "arithmetic",
                                                           "occlusion", "lightmap", "bicubic",    "relief"};

/// As answer.glsl.
std::array<Vector4, answers_per_query> expected(const libprobe_set* set, const Job& job, const Query& query) {
    const auto& [p, n, e] = query;
    const libprobe_vec3 position{p[0], p[1], p[2]}, normal{n[0], n[1], n[2]}, to_eye{e[0], e[1], e[2]};
    const libprobe_rgb color{0.9f, 0.5f, 0.1f};
    const libprobe_surface surface{position, normal, color, n[3], p[3]};
    std::array<libprobe_rgb, 4> colors;
    libprobe_sh light;
    check(libprobe_sample(set, &position, 1, &light));
    libprobe_sh9 light9;
    check(libprobe_sample9(set, &position, 1, &light9));
    check(libprobe_irradiance9(&light9, &normal, &colors[0]));
    check(libprobe_shade(set, &surface, &to_eye, LIBPROBE_SHADE_DIM_REFLECTIONS, &colors[1]));
    check(libprobe_reflection(set, &position, &normal, p[3], &colors[2]));
    check(libprobe_sh_add_point_light(&light, &to_eye, &color, 3));
    check(libprobe_sh_scale(&light, &color));
    check(libprobe_sh_rotate(&light, Vector4{0.5f, 0.5f, 0.5f, 0.5f}.data()));
    check(libprobe_linear_irradiance(&light, &normal, &colors[3]));

    std::array<Vector4, answers_per_query> answers{};
    for (int i = 0; i < 4; ++i) answers[i] = {colors[i].r, colors[i].g, colors[i].b, 0};
    check(libprobe_occlusion(set, &position, answers[4].data()));
    const float u = 0.5f * p[3] + 0.25f, v = 0.75f * n[3] + 0.125f;
    answers[5] = job.bilinear(u, v, 0);
    answers[6] = filtered(job, u, v, 0, cubic_kernel);
    for (int k = 0; k < 3; ++k) {
        float change = 0;
        for (int axis = 0; axis < 3; ++axis) change += job.bilinear(u, v, axis)[k] * std::abs(n[axis]);
        answers[7][k] = 1 + 4 * change;
    }
    return answers;
}

double distance(const Vector4& a, const Vector4& b = {}) {
    double squared = 0;
    for (int k = 0; k < 4; ++k) squared += std::pow(a[k] - b[k], 2);
    return std::sqrt(squared);
}

bool compare(const Device& device, const char* file) {
    libprobe_set* set = nullptr;
    check(libprobe_load_file(file, 0, &set, nullptr, 0));
    const std::unique_ptr<libprobe_set, void (*)(libprobe_set*)> owner(set, libprobe_free);
    const Job job = job_for(set);
    const std::vector<Vector4> got = device(job);
    std::vector<Vector4> wanted;
    for (const Query& query : job.queries) {
        for (const Vector4& answer : expected(set, job, query)) wanted.push_back(answer);
    }

    bool agrees = true;
    std::printf("  %s:", file);
    for (std::uint32_t kind = 0; kind < answers_per_query; ++kind) {
        double mean = 0, worst = 0;
        for (std::size_t i = kind; i < wanted.size(); i += answers_per_query) mean += distance(wanted[i]) / query_count;
        require(kind > 0 || mean > 0, "the file has no light to compare");
        // Irradiance is clamped at 0, so near there only an error relative to its mean says anything.
        for (std::size_t i = kind; i < wanted.size(); i += answers_per_query) {
            const double error = distance(got.at(i), wanted[i]) / std::max({distance(wanted[i]), mean / 100, 1e-20});
            worst = std::max(worst, std::isnan(error) ? HUGE_VAL : error);
        }
        std::printf(" %s %.2g%%", names[kind], 100 * worst);
        agrees = agrees && worst < tolerance;
    }
    std::printf("%s\n", agrees ? "" : " FAILED");
    return agrees;
}

}  // namespace

Vector4 Job::bilinear(float u, float v, int layer) const {
    return filtered(*this, u, v, layer, linear_kernel);
}

int main(int argc, char** argv) try {
    require(argc > 2, "usage: PROGRAM SHADER FILE...");
    std::ostringstream shader;
    require((shader << std::ifstream(argv[1], std::ios::binary).rdbuf()).good(), "cannot read the shader");
    const Device device = open_device(shader.str());
    return std::count_if(argv + 2, argv + argc, [&](const char* file) { return !compare(device, file); }) == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
