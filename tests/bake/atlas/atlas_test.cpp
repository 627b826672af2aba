#include <map>
#include <set>

#include "bake/lightmaps/lit_scene.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

/// For tests of where texels lie, whose light does not matter.
bake::Settings with_few_samples(float texel_size) {
    bake::Settings settings = lightmap_settings(texel_size);
    settings.sky.color = {1, 1, 1};
    settings.samples = 1;
    return settings;
}

bake::Transform placed(const Vec3& scale, const Vec3& translation) {
    return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, translation};
}

}  // namespace

TEST_CASE("instances have the density of the world, and share coordinates where their scale is alike", "[atlas]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(1)}, grey(0.5f));
    for (const bake::Transform& transform : {placed({-1, 1, 1}, {3, 0, 0}), placed({1.05f, 7, 1}, {6, 0, 0}),
                                             placed({0.3f, 1, 0.3f}, {9, 0, 0}), placed({3, 1, 0.5f}, {14, 0, 0})})
        scene.instances.push_back({0, transform});
    const LitScene lit(scene, with_few_samples(0.1f));
    for (const bake::Instance& instance : scene.instances)
        CHECK_THAT(lit.texel_size(bake::to_eigen(instance.transform.translation)), WithinRel(0.1f, 0.05f));
    const std::vector<LightmapInstance>& draws = lit.lightmaps.instances;
    CHECK(lit.lightmaps.meshes.size() == 3);
    CHECK((draws[0].mesh == draws[1].mesh && draws[0].mesh == draws[2].mesh));
    CHECK(std::set{draws[0].offset, draws[1].offset, draws[2].offset}.size() == 3);
}

TEST_CASE("instances that walls cut in different places still share, and no light crosses a wall", "[atlas]") {
    // Three tiles, each half in a sealed shed whose wall is thinner than a texel.
    bake::Scene scene;
    add_quads(scene, {floor_quad(2)}, grey(0.5f));
    const std::array walls{-0.52f, 0.33f, 1.07f};
    for (std::size_t i = 0; i < walls.size(); ++i) {
        const float x = 10.0f * i;
        if (i > 0) scene.instances.push_back({0, placed({1, 1, 1}, {x, 0, 0})});
        add_box(scene, {{x + walls[i], -1, -3}, {x + 3, 2, 3}}, grey(0.5f));
        add_box(scene, {{x + walls[i] + 0.02f, -0.9f, -2.9f}, {x + 2.9f, 1.9f, 2.9f}}, grey(0.5f), Facing::inward);
    }
    bake::Settings settings = with_few_samples(0.2f);
    settings.samples = 16;
    const LitScene lit(scene, settings);
    std::set<std::uint32_t> meshes;
    for (const LightmapInstance& draw : lit.lightmaps.instances) {
        if (scene.instances[draw.instance].mesh == 0) meshes.insert(draw.mesh);
    }
    CHECK(meshes.size() == 1);
    for (std::size_t i = 0; i < walls.size(); ++i) {
        CHECK(lit.lux({10.0f * i + walls[i] + 0.03f, 0, 0.1f}).maxCoeff() == 0);
        CHECK(lit.lux({10.0f * i + walls[i] - 0.01f, 0, 0.1f}).minCoeff() > 0.5f);
    }
}

TEST_CASE("a vast ground keeps small texels only where something stands on it", "[atlas]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(2000)}, grey(0.5f));
    add_box(scene, {{30, 0, 40}, {40, 9, 50}}, grey(0.5f));
    // As the crown of a tree, it has no texels itself.
    add_box(scene, {{-90, 2, 40}, {-80, 12, 50}}, {.is_unlit = true});
    const LitScene lit(scene, with_few_samples(1));
    CHECK_THAT(lit.texel_size({29, 0, 41}), WithinRel(1, 0.1f));
    CHECK_THAT(lit.texel_size({-85, 0, 45}), WithinRel(1, 0.1f));
    CHECK(lit.report.left_to_probes.at(0).reason == bake::ProbeLit::Reason::unlit);
    CHECK(lit.texel_size({-1500, 0, 1000}) > 7);
    CHECK(lit.report.texels < 500'000);  // Of 16 million.
    CHECK(lit.report.coarser_area > 0.9f * lit.report.area);
}

TEST_CASE("clutter, and what moves or opts out, is left to the probes by name", "[atlas]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(1)}, grey(0.5f));
    for (const auto& [name, use] : {std::pair("pebble", bake::LightmapUse::automatic),
                                    {"jewel", bake::LightmapUse::always},
                                    {"door", bake::LightmapUse::moving},
                                    {"ghost", bake::LightmapUse::never}}) {
        add_box(scene, cube(0.02f), grey(0.5f), Facing::outward,
                placed({1, 1, 1}, {0, static_cast<float>(scene.instances.size()), 0}));
        scene.instances.back().name = name;
        scene.instances.back().lightmap = use;
    }
    const LitScene lit(scene, with_few_samples(0.1f));
    std::map<std::string, bake::ProbeLit::Reason> left;
    for (const bake::ProbeLit& instance : lit.report.left_to_probes) left[instance.name] = instance.reason;
    using enum bake::ProbeLit::Reason;
    CHECK(left == decltype(left){{"pebble", clutter}, {"door", moving}, {"ghost", opted_out}});
    CHECK(lit.lightmaps.instances.back().name == "jewel");

    scene.instances.resize(1);
    CHECK_THAT(LitScene(scene, with_few_samples(100)).baked.report.warnings.at(0),
               ContainsSubstring("nothing has a lightmap"));
}

TEST_CASE("a crown of cut-out cards is foliage, and a fence of them is not, however it is turned or bent", "[atlas]") {
    bake::Scene scene{.images{{2, 1, {{0, 0, 0, 255}, {0, 0, 0, 0}}}}};
    const bake::Material cut_out{.base_color_texture = bake::Texture{}, .alpha_mode = bake::AlphaMode::mask};
    std::vector<Quad> fence, pen, crown;
    for (const float i : {0.0f, 1.0f, 2.0f, 3.0f, 4.0f, 5.0f}) {
        fence.push_back({{{2 * i, 0, i}, {2 * i + 1, 0, i + 0.5f}, {2 * i + 1, 1, i + 0.5f}, {2 * i, 1, i}}});
        const Vec3 from{std::cos(i), 0, 9 + std::sin(i)}, to{std::cos(i + 1), 0, 9 + std::sin(i + 1)};
        pen.push_back({from, to, to + Vec3{0, 1, 0}, from + Vec3{0, 1, 0}});
        crown.push_back({{{i, 3, 0},
                          {i + 1, 3, std::tan(0.4f * i - 1) + 0.3f},
                          {i + 1, 4, std::tan(0.4f * i - 1) + 0.8f},
                          {i, 4, 0.5f}}});
    }
    add_quads(scene, fence, cut_out);
    add_quads(scene, crown, cut_out);
    add_quads(scene, pen, cut_out);
    const std::vector<bake::ProbeLit> left = LitScene(scene, with_few_samples(0.2f)).report.left_to_probes;
    REQUIRE(left.size() == 1);
    CHECK((left[0].instance == 1 && left[0].reason == bake::ProbeLit::Reason::foliage));
}

TEST_CASE("a stray vertex costs a floor neither its lightmap nor many texels", "[atlas]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(2)}, grey(0.5f));
    bake::Mesh& floor = scene.meshes[0];
    floor.uvs = {};
    floor.positions.insert(floor.positions.end(), {{0, -1, 0}, {0, -1, 0.01f}, {GENERATE(1e3f, 1e5f), -1, 0}});
    floor.triangles.push_back({4, 5, 6});
    const LitScene lit(scene, with_few_samples(0.1f));
    CHECK_THAT(lit.texel_size({1, 0, 1}), WithinRel(0.1f, 0.05f));
    CHECK(lit.report.texels < 2 * 40 * 40);
}

TEST_CASE("authored coordinates are kept, and named if they overlap or leave the unit square", "[atlas]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(1), face({{2, -1, -1}, {4, 0, 1}}, 1, 1)}, grey(0.5f));
    scene.instances[0].name = "terrace";
    scene.instances[0].lightmap = bake::LightmapUse::authored;
    auto& uvs = scene.meshes[0].lightmap_uvs = scene.meshes[0].uvs[0];
    CHECK_THAT(LitScene(scene, with_few_samples(0.1f)).baked.report.warnings.at(0),
               ContainsSubstring("\"terrace\" has lightmap coordinates that overlap"));

    for (std::size_t i = 0; i < uvs.size(); ++i) uvs[i] = {0.4f * uvs[i][0] + (i < 4 ? 0 : 0.6f), 0.4f * uvs[i][1]};
    const LitScene lit(scene, with_few_samples(0.1f));
    CHECK(lit.baked.report.warnings.empty());
    CHECK_THAT(lit.texel_size({3, 0, 0}), WithinRel(0.1f, 0.02f));
    CHECK_THAT(lit.lux({3, 0, 0})[0], WithinRel(pi, 0.01f));
    for (const auto& [sources, weights, uv] : lit.lightmaps.meshes[0].vertices)
        CHECK_THAT(uv[0], WithinAbs(uvs[sources[0]][0], 1e-6));

    uvs[5][1] = 1.5f;
    CHECK_THROWS_WITH(LitScene(scene, with_few_samples(0.1f)),
                      ContainsSubstring("\"terrace\" has the lightmap coordinates"));
}

TEST_CASE("a mesh that is cut for walls and for pages keeps its area, and has no cracks", "[atlas]") {
    bake::Scene scene;
    add_box(scene, {{-4, -0.5f, -4}, {4, 0, 4}}, grey(0.5f));
    add_box(scene, {{-2, -0.1f, 0}, {1, 1, 0.02f}}, grey(0.5f), Facing::outward, yawed(0.4f));
    add_box(scene, {{0.3f, -0.1f, -2}, {0.32f, 1, 1}}, grey(0.5f), Facing::outward, yawed(0.1f));
    bake::Settings settings = with_few_samples(0.1f);
    settings.lightmaps->max_size = 64;
    const LitScene lit(scene, settings);
    CHECK((lit.report.wall_cuts > 0 && lit.lightmaps.pages.size() > 4));
    for (const LightmapPage& page : lit.lightmaps.pages) CHECK(std::max(page.width, page.height) <= 64);

    float area = 0;
    std::map<std::array<Vec3, 2>, int, decltype([](const auto& a, const auto& b) {
                 return std::bit_cast<std::array<float, 6>>(a) < std::bit_cast<std::array<float, 6>>(b);
             })>
        edges;
    for (const LitScene::Triangle& triangle : lit.triangles) {
        if (triangle.instance != 0) continue;
        area += triangle.area_normal().norm();
        for (int k = 0; k < 3; ++k) {
            const Vec3 from = bake::to_vec3(triangle.corners[k]), to = bake::to_vec3(triangle.corners[(k + 1) % 3]);
            ++edges[{from, to}], --edges[{to, from}];
        }
    }
    CHECK_THAT(area, WithinRel(2 * 64 + 4 * 4, 1e-4f));
    CHECK(std::ranges::count_if(edges, [](const auto& edge) { return edge.second != 0; }) == 0);
}

TEST_CASE("too many texels or pages are refused before they are made", "[atlas]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(110)}, grey(0.5f));
    scene.instances[0].texel_size = 0.001f;
    CHECK_THROWS_WITH(LitScene(scene, with_few_samples(1)), ContainsSubstring("over the limit of 33554432"));
    scene.instances[0].texel_size = 0.1f;
    scene.instances[0].lightmap = bake::LightmapUse::always;
    bake::Settings settings = with_few_samples(1);
    settings.lightmaps->max_size = 64;
    CHECK_THROWS_WITH(LitScene(scene, settings), ContainsSubstring("limit of 1024 pages"));
}
