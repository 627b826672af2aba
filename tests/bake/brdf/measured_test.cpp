#include "brdf/measured.hpp"

#include "bake/brdf/chi_square.hpp"
#include "bake/brdf/merl_files.hpp"
#include "bake/gltf/gltf_builder.hpp"
#include "bake/trace/closed_forms.hpp"
#include "libprobe/bake/bake.hpp"

namespace {

const PbrBsdf varnish(Color(0.6f, 0.3f, 0.1f), 0.5f, 0.4f);

std::shared_ptr<const MeasuredBrdf> measured_varnish() {
    static const auto table = std::make_shared<const MeasuredBrdf>(MerlTable(text_bytes(merl_file(
        [](const Vector3& wo, const Vector3& wi) -> Color { return varnish.evaluate(wo, wi).value / wi.z(); }))));
    return table;
}

/// A view of only the gloss.
struct GlossOf {
    const MeasuredBrdf& brdf;

    [[nodiscard]] BsdfValue evaluate(const Vector3& wo, const Vector3& wi) const {
        return brdf.evaluate(wo, wi, MeasuredBrdf::Lobes::gloss);
    }
    [[nodiscard]] std::optional<BsdfSample> sample(const Vector3& wo, float lobe, const Vector2& u) const {
        return brdf.sample(wo, lobe, u, MeasuredBrdf::Lobes::gloss);
    }
};

}  // namespace

TEST_CASE("a table gives back the BRDF that it was made from, as a base and a gloss") {
    const MeasuredBrdf& brdf = *measured_varnish();
    Dice dice;
    double squares = 0;
    const auto direction = [&] {
        const float cosine = dice.between(0.4f, 1);
        return at_cosine(cosine, dice.between(0, 7));
    };
    for (int i = 0; i < 200; ++i) {
        const Vector3 wo = direction(), wi = direction();
        const Color value = brdf.evaluate(wo, wi).value;
        // Over half a bin of the half angle, GGX changes by up to 2 / alpha times 0.32 degrees, which is 7%. Over half
        // a degree of the difference angle, at a cosine of 0.4, Fresnel's term and the two cosines add 4% each.
        const float error = (value / varnish.evaluate(wo, wi).value - 1).abs().maxCoeff();
        CHECK(error < 0.15f);
        squares += error * error;
        CHECK(value.isApprox(brdf.evaluate_base(wo, wi) + GlossOf{brdf}.evaluate(wo, wi).value));
    }
    // Each of those is uniform within its bound, and less for most directions.
    CHECK(std::sqrt(squares / 200) < std::hypot(0.07, 0.04 + 0.04) / std::sqrt(3));
}

TEST_CASE("the samples of a measured material follow its pdf", "[statistical]") {
    const Vector3 wo = at_cosine(GENERATE(0.95f, 0.6f, 0.3f), 2.5f);
    CHECK(chi_square_sigmas(*measured_varnish(), wo) < 4);
    CHECK(chi_square_sigmas(GlossOf{*measured_varnish()}, wo) < 4);
}

TEST_CASE("the fit of a table that is a glTF material finds its parameters") {
    const GltfFit& fit = measured_varnish()->fit();
    CHECK(fit.metallic == 0.5f);
    CHECK(fit.roughness == 0.4f);
    CHECK((to_eigen(fit.base_color) - Color(0.6f, 0.3f, 0.1f)).abs().maxCoeff() < 0.01f);
    CHECK(fit.error < 0.03f);
}

TEST_CASE("a measured floor reflects as its BRDF does, or with its albedo", "[statistical]") {
    // Under a sky of 1, a floor gives the point above it the mean over the cosine of what each view sees, which is the
    // albedo. A surface that faces down then gets pi times that.
    Color albedo = Color::Zero();
    constexpr int pairs = 1 << 16;
    for (int i = 0; i < pairs; ++i) {
        Sampler sampler(5, i);
        const Vector3 wo = sample_cosine(sampler.next_2d());
        const Vector2 u = sampler.next_2d();
        if (const auto sample = varnish.sample(wo, sampler.next_1d(), u)) albedo += sample->weight / pairs;
    }
    CHECK((measured_varnish()->albedo() / albedo - 1).abs().maxCoeff() < 0.01f);

    Scene scene;
    add_wide_floor(scene, {.base_color{0, 1, 0}, .measured = measured_varnish()});
    const Settings settings{.volumes = {{.bounds{{0, 1, 0}, {0, 1, 0}}}},
                            .reflection_probes = no_reflection_probes,
                            .sky{.color = white},
                            .materials = GENERATE(MaterialModel::diffuse, MaterialModel::pbr),
                            .error = 0.005f,
                            .encoding = Encoding::float32,
                            .unit_scale = 1};
    const RadianceSh light = runtime::ProbeSet::load(bake::bake(scene, settings).file)->sample({0, 1, 0});
    // Up less down is band 1 alone, and up is pi.
    const Color down = pi - to_eigen(light.c[1]) * (4 * pi / 3 * sh_y1);
    CHECK((down / pi - albedo).abs().maxCoeff() < 4 * settings.error);
}

TEST_CASE("a file that is no MERL table is refused with its cause") {
    const TemporaryFolder folder;
    const auto refusal = [&](const std::string& bytes) {
        return refusal_of([&] { return load_measured_brdf(folder.write("gold.binary", bytes)); });
    };
    CHECK_THAT(refusal("text"), ContainsSubstring("gold.binary: this is not a MERL table"));
    CHECK_THAT(refusal(bytes_of(std::vector{90, 90, 180, 0})), ContainsSubstring("it has 16 bytes"));
}
