#include "bake/gltf/gltf_builder.hpp"
#include "libprobe/bake/bake.hpp"
#include "support/catch.hpp"
#include "support/two_rooms.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

bake::Settings budgeted(std::uint64_t max_bytes) {
    return {.auto_reflections{.resolution = 128},
            .error = 0.2f,
            .adaptive = bake::Adaptive{.error = 0.3f},
            .lightmaps = bake::LightmapSettings{0.05f},
            .unit_scale = 1,
            .max_bytes = max_bytes};
}

std::uint64_t least_budget(const bake::Settings& settings) {
    const std::string refusal = refusal_of([&] { return bake::bake(two_rooms(), settings); });
    const std::string_view before = "needs at least ";
    REQUIRE_THAT(refusal, ContainsSubstring(std::string(before)));
    return std::stoull(refusal.substr(refusal.find(before) + before.size()));
}

}  // namespace

TEST_CASE("a budget that is too small names the least, which then holds") {
    bake::Settings settings = budgeted(1000);
    if (GENERATE(false, true)) {
        settings.band2 = true;
        settings.light_groups = {{.name = "torch", .lights{{.position{1, 1, 0}, .occlusion_channel = 0}}}};
    }
    const std::uint64_t least = least_budget(settings);
    settings.max_bytes = least - 1;
    CHECK(least_budget(settings) == least);
    settings.max_bytes = least;
    const bake::Baked baked = bake::bake(two_rooms(), settings);
    CHECK(baked.file.size() <= least);
    CHECK(baked.file.size() > least / 2);
    CHECK((baked.report.probes > 0 && baked.report.reflection_probes.size() == 1));
}

TEST_CASE("a budget is shared among all parts, and the report says how") {
    const bake::Baked baked = bake::bake(two_rooms(), budgeted(200'000));
    CHECK(baked.file.size() <= 200'000);
    const bake::BudgetReport& chosen = baked.report.budget.value();
    CHECK(chosen.probe_bytes + chosen.reflection_bytes + chosen.lightmap_bytes > 190'000);
    CHECK((chosen.texel_size > 0.05f && chosen.texel_size == baked.report.lightmaps->texel_size));
    CHECK((chosen.reflection_resolution < 128 &&
           chosen.reflection_resolution == baked.report.reflection_probes.at(0).resolution));
    CHECK(baked.report.lightmaps->bytes <= chosen.lightmap_bytes);
}
