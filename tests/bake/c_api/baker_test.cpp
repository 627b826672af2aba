#include "libprobe/baker.h"

#include <nlohmann/json.hpp>
#include <numbers>
#include <set>
#include <stdexcept>
#include <thread>

#include "support/catch.hpp"
#include "support/programs.hpp"

using namespace libprobe::test;

namespace {

/// A vast grey floor from arrays, under a sky of radiance 1.
struct CJob {
    CJob() {
        REQUIRE(libprobe_job_create(&job) == LIBPROBE_OK);
        REQUIRE(libprobe_job_add_material(job, &material) == LIBPROBE_OK);
        REQUIRE(libprobe_job_add_mesh(job, &mesh) == LIBPROBE_OK);
        REQUIRE(libprobe_job_add_node(job, 0, nullptr, "floor", nullptr) == LIBPROBE_OK);
        set("");
    }
    ~CJob() { libprobe_job_free(job); }
    CJob(const CJob&) = delete;
    CJob& operator=(const CJob&) = delete;

    void set(const std::string& more) const {
        const std::string text =
            R"({"volumes": [{"min": [0, 1, 0], "max": [0, 1, 0]}], "reflection_probes": [], "unit_scale": 1,
            "sky": {"color": [1, 1, 1]}, "samples": 1024)" +
            more + "}";
        REQUIRE(libprobe_job_set_settings(job, text.c_str(), nullptr) == LIBPROBE_OK);
    }
    [[nodiscard]] nlohmann::json report() const { return nlohmann::json::parse(libprobe_job_report(job)); }
    [[nodiscard]] std::string message() const { return libprobe_job_message(job); }

    /// Of the probe.
    [[nodiscard]] float lux_from_below() const {
        const void* bytes = nullptr;
        std::size_t size = 0;
        libprobe_set* probes = nullptr;
        REQUIRE(libprobe_job_result(job, &bytes, &size) == LIBPROBE_OK);
        REQUIRE(libprobe_load_memory(bytes, size, 0, &probes, nullptr, 0) == LIBPROBE_OK);
        const libprobe_vec3 at{0, 1, 0}, down{0, -1, 0};
        libprobe_sh light;
        libprobe_rgb lux;
        libprobe_sample(probes, &at, 1, &light);
        libprobe_linear_irradiance(&light, &down, &lux);
        libprobe_free(probes);
        return lux.g;
    }

    libprobe_job* job = nullptr;
    std::array<libprobe_vec3, 3> corners{{{-900, 0, -500}, {0, 0, 900}, {900, 0, -500}}};
    std::array<std::uint32_t, 3> indices{0, 1, 2};
    libprobe_material material{.size = sizeof material, .base_color{0.5f, 0.5f, 0.5f}, .roughness = 1};
    libprobe_mesh mesh{sizeof mesh, 0, 3, 1, corners.data(), indices.data()};
};

}  // namespace

TEST_CASE_METHOD(CJob, "a level from arrays bakes to its closed form, and the settings name its nodes") {
    // One path has a standard deviation of at most 1.28 pi, which over 1,024 is 0.04 pi.
    using std::numbers::pi;
    constexpr double tolerance = 4 * 0.04 * pi;
    REQUIRE(libprobe_job_bake(job, nullptr) == LIBPROBE_OK);
    CHECK(report()["triangles"] == 1);
    CHECK_THAT(lux_from_below(), WithinAbs(0.5 * pi, tolerance));

    // A lamp shade of 2 cd/m^2 just over the floor, which only its matrix puts there.
    material.base_color = {}, material.emission = {2, 2, 2};
    mesh.material = 1;
    const std::array<float, 16> raised{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0.5f, 0, 1};
    REQUIRE(libprobe_job_add_material(job, &material) == LIBPROBE_OK);
    REQUIRE(libprobe_job_add_mesh(job, &mesh) == LIBPROBE_OK);
    REQUIRE(libprobe_job_add_node(job, 1, raised.data(), "panel \"1\"", R"({"libprobe_keep": true})") == LIBPROBE_OK);
    REQUIRE(libprobe_job_bake(job, "{}") == LIBPROBE_OK);
    CHECK_THAT(lux_from_below(), WithinAbs(2 * pi, 2 * tolerance));
    set(R"(, "exclude_nodes": ["panel*"])");
    REQUIRE(libprobe_job_bake(job, "{}") == LIBPROBE_OK);
    CHECK_THAT(lux_from_below(), WithinAbs(0.5 * pi, tolerance));
}

TEST_CASE_METHOD(CJob, "a job saves, verifies and exports, and opens what it has saved") {
    const TemporaryFolder folder;
    const std::string output = folder / "уровень.probes";
    set(R"(, "lightmaps": {"texel_size": 250})");
    REQUIRE(libprobe_job_bake(job, nlohmann::json{{"output", output}, {"threads", 1}}.dump().c_str()) == LIBPROBE_OK);
    CHECK(report()["bytes"] == std::filesystem::file_size(libprobe::text_path(output)));
    REQUIRE(libprobe_job_open(job, output.c_str()) == LIBPROBE_OK);
    REQUIRE(libprobe_job_verify(job, 1) == LIBPROBE_OK);
    CHECK(report().contains("lightmaps"));
    const std::string request = nlohmann::json{{"to", "gltf"}, {"folder", libprobe::path_text(folder / "lit")}}.dump();
    REQUIRE(libprobe_job_export(job, request.c_str()) == LIBPROBE_OK);
    CHECK(report()["files"] == nlohmann::json{"lit.glb", "lightmap-0.ktx2", "gltf.json"});

    REQUIRE(libprobe_job_add_node(job, 0, nullptr, "twin", nullptr) == LIBPROBE_OK);
    CHECK(libprobe_job_export(job, request.c_str()) == LIBPROBE_JOB_FAILED);
    CHECK_THAT(message(), ContainsSubstring("\"twin\" is new"));
}

TEST_CASE_METHOD(CJob, "a job with no output keeps its cache in memory, and rebakes from it") {
    constexpr const char* incremental = R"({"incremental": true})";
    REQUIRE(libprobe_job_bake(job, incremental) == LIBPROBE_OK);
    const float lux = lux_from_below();
    REQUIRE(libprobe_job_bake(job, incremental) == LIBPROBE_OK);
    CHECK(report()["rebake"]["probes"] == nlohmann::json{{"redone", 0}, {"kept", 1}});
    CHECK(lux_from_below() == lux);

    REQUIRE(libprobe_job_add_node(job, 0, nullptr, "twin", nullptr) == LIBPROBE_OK);
    REQUIRE(libprobe_job_bake(job, incremental) == LIBPROBE_OK);
    CHECK(report()["rebake"]["changes"] == nlohmann::json{"\"twin\" was added"});
}

TEST_CASE_METHOD(CJob, "a cancel stops one call, and no exception leaves the library") {
    libprobe_job_cancel(job);
    CHECK(libprobe_job_bake(job, nullptr) == LIBPROBE_JOB_CANCELLED);
    CHECK(libprobe_job_bake(job, R"({"dry_run": true})") == LIBPROBE_OK);
    libprobe_job_set_progress(
        job, [](void*, const libprobe_progress*) { return 0; }, nullptr);
    CHECK(libprobe_job_bake(job, nullptr) == LIBPROBE_JOB_CANCELLED);
    libprobe_job_set_progress(
        job, [](void*, const libprobe_progress*) -> std::int32_t { throw std::logic_error("mine"); }, nullptr);
    CHECK((libprobe_job_bake(job, nullptr) == LIBPROBE_JOB_FAILED && message() == "mine"));
}

TEST_CASE_METHOD(CJob, "progress comes on the thread that called") {
    using Threads = std::set<std::thread::id>;
    Threads threads;
    const auto note_thread = [](void* user, const libprobe_progress*) {
        static_cast<Threads*>(user)->insert(std::this_thread::get_id());
        return 1;
    };
    libprobe_job_set_progress(job, note_thread, &threads);
    const char* settings = R"({"volumes": [{"min": [0, 1, 0], "max": [7, 4, 7], "spacing": 1}], "samples": 4096})";
    REQUIRE(libprobe_job_set_settings(job, settings, nullptr) == LIBPROBE_OK);
    REQUIRE(libprobe_job_bake(job, R"({"threads": 8})") == LIBPROBE_OK);
    CHECK(threads == Threads{std::this_thread::get_id()});
}

TEST_CASE_METHOD(CJob, "bad input to a job is named, and changes nothing") {
    const auto refuses = [&](libprobe_status status, const char* cause) {
        CHECK(status != LIBPROBE_OK);
        CHECK_THAT(message(), ContainsSubstring(cause));
    };
    refuses(libprobe_job_export(job, R"({"to": "gltf", "folder": "lit"})"), "no bake yet");
    refuses(libprobe_job_export(job, R"({"to": "glft", "folder": "lit"})"), "\"gltf\"");
    refuses(libprobe_job_bake(job, R"({"previw": true})"), "\"preview\"");
    refuses(libprobe_job_set_settings(job, R"({"error": -1})", nullptr), "settings: error");
    refuses(libprobe_job_open(job, "absent.probes"), "absent.probes");
    refuses(libprobe_job_add_node(job, 7, nullptr, nullptr, nullptr), "nodes[1]: mesh = 7");
    refuses(libprobe_job_add_node(job, 0, nullptr, nullptr, "[]"), "extras");
    const std::array<float, 16> by_rows{1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    refuses(libprobe_job_add_node(job, 0, by_rows.data(), nullptr, nullptr), "transpose");
    indices[2] = 3;
    refuses(libprobe_job_add_mesh(job, &mesh), "meshes[1]: indices holds 3");
    material.base_color.r = 255;
    refuses(libprobe_job_add_material(job, &material), "base_color holds 255");
    material.size = 0;
    CHECK(libprobe_job_add_material(job, &material) == LIBPROBE_INVALID_ARGUMENT);
    CHECK(libprobe_job_bake(nullptr, nullptr) == LIBPROBE_INVALID_ARGUMENT);

    set(R"(, "exclude_nodes": ["ghost"])");
    CHECK(libprobe_job_bake(job, R"({"strict": true})") == LIBPROBE_JOB_REJECTED);
    CHECK((report()["diagnostics"][0]["code"] == "unmatched-pattern" && report()["triangles"] == 1));
}
