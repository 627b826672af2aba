#include "render/renderer.hpp"

#include "libprobe/runtime/sh_math.hpp"
#include "render/shader_sources.hpp"

namespace libprobe::viewer {
namespace {

constexpr Size meter_size{64, 36};

/// As in shaders/lighting.glsl.
enum class ReflectionModel { lambert, blinn_phong, microfacet };

/// As shaders/lighting.frag reads it.
float shading_tag(ReflectionModel model, bool character) {
    return (character ? -1.0f : 1.0f) * (1 + static_cast<int>(model));
}

gl::Sources deferred_lighting_sources() {
    gl::Sources sources = lighting_sources();
    sources.insert(sources.end(), {shader_source("gbuffer.glsl"), shader_source("lighting.frag")});
    return sources;
}

gl::Texture upload_sky(const bake::Sky& sky) {
    const bake::SkyImage plain{1, 1, {sky.color}};
    const bake::SkyImage& image = sky.image ? *sky.image : plain;
    gl::Texture texture = gl::make_texture(GL_TEXTURE_2D, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, image.width, image.height, 0, GL_RGB, GL_FLOAT, image.texels.data());
    return texture;
}

/// Leaves out the sky's rotation and intensity. The basis is integrated over each texel, so an image of any size is
/// exact.
RadianceSh project_sky(const bake::Sky& sky) {
    const bake::SkyImage plain{1, 1, {sky.color}};
    const auto& [width, height, texels] = sky.image ? *sky.image : plain;
    const float row_angle = pi / height, column_angle = 2 * pi / width;
    RadianceSh sum;
    for (std::size_t row = 0; row < height; ++row) {
        // The integrals of sin, sin cos and sin^2 over the row's polar angles.
        const float polar = row_angle * (row + 0.5f), band = 2 * std::sin(polar) * std::sin(row_angle / 2);
        const float upward = std::sin(2 * polar) * std::sin(row_angle) / 2;
        const float outward = (row_angle - std::cos(2 * polar) * std::sin(row_angle)) / 2;
        const float sideways = sh_y1 * outward * 2 * std::sin(column_angle / 2);
        RadianceSh of_row;  // Summed apart, since one float would lose the texels of a large image.
        for (std::size_t column = 0; column < width; ++column) {
            const float longitude = column_angle * (column + 0.5f) - pi;
            const std::array basis{sh_y0 * band * column_angle, sh_y1 * upward * column_angle,
                                   sideways * std::sin(longitude), sideways * std::cos(longitude)};
            for (std::size_t i = 0; i < basis.size(); ++i)
                of_row.c[i] = of_row.c[i] + texels[row * width + column] * basis[i];
        }
        sum = runtime::added(sum, of_row);
    }
    return sum;
}

/// The coefficients of `sky`, from what project_sky() gave for it.
std::vector<Vector4> sky_coefficients(const RadianceSh& projected, const bake::Sky& sky) {
    const runtime::Quaternion turn{.y = std::sin(sky.rotation / 2), .w = std::cos(sky.rotation / 2)};
    std::vector<Vector4> coefficients;
    for (const Rgb& color : runtime::rotated(projected, turn).c)
        coefficients.push_back(join(to_eigen(color * sky.intensity), 0));
    return coefficients;
}

Bounds with_volumes(Bounds bounds, const runtime::ProbeSet& probes) {
    for (std::size_t i = 0; i < probes.volume_count(); ++i) {
        const Box box = probes.volume(i).grid.bounds;
        bounds.extend(to_eigen(box.min)).extend(to_eigen(box.max));
    }
    return bounds;
}

}  // namespace

Renderer::Targets::Targets(Size target_size)
    : size(target_size),
      surfaces{gl::make_target(size, GL_RGBA32F), gl::make_target(size, GL_RGBA32F), gl::make_target(size, GL_RGBA16F),
               gl::make_target(size, GL_RGBA16F), gl::make_target(size, GL_RGBA8),   gl::make_target(size, GL_RGBA32F)},
      radiance(gl::make_target(size, GL_RGBA32F)),
      depth(gl::make_target(size, GL_DEPTH_COMPONENT32F)),
      gbuffer(gl::make_framebuffer({&surfaces[0], &surfaces[1], &surfaces[2], &surfaces[3], &surfaces[4], &surfaces[5]},
                                   &depth)),
      picture(gl::make_framebuffer({&radiance}, &depth)) {}

Renderer::Renderer(std::shared_ptr<const Level> level, int shadow_map_size)
    : level_(std::move(level)),
      meshes_(level_->scene),
      direct_light_(level_->world.bounds(), shadow_map_size),
      sky_program_({shader_source("screen.vert")}, {shader_source("sky.frag")}),
      lighting_program_({shader_source("screen.vert")}, deferred_lighting_sources()),
      display_program_({shader_source("screen.vert")}, {shader_source("display.frag")}),
      sky_image_(upload_sky(uploaded_sky_)),
      meter_image_(gl::make_target(meter_size, GL_RGBA32F)),
      no_attributes_(gl::make_vertex_array()),
      meter_framebuffer_(gl::make_framebuffer({&meter_image_})),
      smooth_sampler_(gl::make_sampler()) {
    glSamplerParameteri(smooth_sampler_.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(smooth_sampler_.id(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(smooth_sampler_.id(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void Renderer::resize(Size size) {
    if (!targets_ || targets_->size != size) targets_ = std::make_unique<Targets>(size);
}

void Renderer::render(const View& view, const FrameLight& light, Size size) {
    resize(size);
    light_textures_.update(light.baked->probes(view.switches.leak_guard));
    meshes_.set_lightmaps(light.lightmap_layout, bake::lightmaps_of(light.baked->probes().snapshot()),
                          view.switches.flat_ambient ? LightmapView::off : view.switches.lightmaps);
    meshes_.set_emitter_tints(light.emitter_tints);
    glEnable(GL_DEPTH_TEST);
    if (!view.switches.indirect_only) direct_light_.update(light.lights, view, meshes_);

    const Viewpoint viewpoint{view.camera.eye, view.camera.clip_from_offset(size.aspect()), view.cutting_plane()};
    draw_surfaces(Layer::opaque, view, light, viewpoint);
    draw_sky(light.sky, view.camera);
    light_surfaces(view, light);
    meter();

    gl::draw_into(targets_->picture.id(), size);
    if (view.overlays != Overlays{}) {
        if (!overlays_) overlays_.emplace();
        overlays_->draw(light.baked, light_textures_, view, size);
    }

    // Every see-through surface filters what is behind it, in any order. The nearest is also lit.
    if (meshes_.has_see_through()) {
        glEnable(GL_BLEND);
        glBlendFunc(GL_ZERO, GL_SRC_COLOR);
        glDepthMask(GL_FALSE);
        meshes_.draw(Pass::transmittance, Layer::see_through, viewpoint);
        glDepthMask(GL_TRUE);
        glDisable(GL_BLEND);
        draw_surfaces(Layer::see_through, view, light, viewpoint);
        light_surfaces(view, light);
    }
}

void Renderer::draw_surfaces(Layer layer, const View& view, const FrameLight& light, const Viewpoint& viewpoint) {
    gl::draw_into(targets_->gbuffer.id(), targets_->size);
    glClearColor(0, 0, 0, 0);
    glClear(layer == Layer::opaque ? GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT);
    if (layer == Layer::opaque && view.shows_character()) draw_character(view, light, viewpoint);
    const ReflectionModel model = view.switches.specular ? ReflectionModel::microfacet : ReflectionModel::lambert;
    meshes_.draw(Pass::gbuffer, layer, viewpoint, shading_tag(model, false));
}

void Renderer::draw_character(const View& view, const FrameLight& light, const Viewpoint& viewpoint) {
    const GpuMesh mesh(view.character.mesh());
    const Shading shading = view.switches.character_shading;
    const Pass pass = shading == Shading::gouraud ? Pass::gouraud : Pass::gbuffer;
    gl::Program& program = meshes_.use_material(pass, view.character.material(), viewpoint);
    if (pass == Pass::gouraud) bind_lighting(program, view, light);
    const ReflectionModel model = shading == Shading::pbr           ? ReflectionModel::microfacet
                                  : shading == Shading::blinn_phong ? ReflectionModel::blinn_phong
                                                                    : ReflectionModel::lambert;
    program.set("shading_tag", shading_tag(model, true));
    program.set("facets", shading == Shading::flat);
    mesh.draw();
}

void Renderer::draw_sky(const bake::Sky& sky, const Camera& camera) {
    if (sky.image != uploaded_sky_.image || sky.color != uploaded_sky_.color) {
        sky_image_ = upload_sky(uploaded_sky_ = sky);
        sky_light_ = project_sky(sky);
    }
    gl::draw_into(targets_->picture.id(), targets_->size);
    glClear(GL_COLOR_BUFFER_BIT);
    const Matrix3 unturn = Eigen::AngleAxisf(-sky.rotation, Vector3::UnitY()).toRotationMatrix();
    sky_program_.use();
    sky_program_.set("direction_from_screen", Matrix3(unturn * camera.direction_from_screen(targets_->size.aspect())));
    sky_program_.set("sky_intensity", sky.intensity);
    sky_program_.bind("sky_image", sky_image_);
    fill_screen(GL_LEQUAL);
}

void Renderer::light_surfaces(const View& view, const FrameLight& light) {
    gl::draw_into(targets_->picture.id(), targets_->size);
    lighting_program_.use();
    bind_lighting(lighting_program_, view, light);
    lighting_program_.set("is_clay", view.switches.group_colors);
    lighting_program_.set("clip_from_offset", view.camera.clip_from_offset(targets_->size.aspect()));
    lighting_program_.set("pixel_angle", 2 * std::tan(view.camera.vertical_fov / 2) / targets_->size.height);
    const Bounds baked = with_volumes(level_->world.bounds(), light.baked->probes());
    lighting_program_.set("baked_low", baked.min());
    lighting_program_.set("baked_high", baked.max());
    lighting_program_.set("sky_light", sky_coefficients(sky_light_, light.sky));
    constexpr std::array names{"emission_diffuse", "offset_tag",  "normal_roughness",
                               "facet_metallic",   "color_alpha", "lightmap"};
    for (std::size_t i = 0; i < names.size(); ++i) lighting_program_.bind(names[i], targets_->surfaces[i]);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    fill_screen(GL_GREATER);
    glDisable(GL_BLEND);
}

void Renderer::bind_lighting(gl::Program& program, const View& view, const FrameLight& light) const {
    direct_light_.bind(program, view);
    light_textures_.bind(program);
    program.set("eye", view.camera.eye);
    program.set("character_position", view.character.position);
    program.set("surface_bias", 0.2f * view.character.scale);
    program.set("use_probes", !light.baked->empty() && !view.switches.flat_ambient);
    program.set("ambient", Vector3(light.baked->ambient()));
    program.set("basis", static_cast<int>(view.switches.basis));
}

void Renderer::meter() {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, meter_framebuffer_.id());
    glBlitFramebuffer(0, 0, targets_->size.width, targets_->size.height, 0, 0, meter_size.width, meter_size.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, meter_framebuffer_.id());
    std::vector<Vector4> pixels(meter_size.area());
    glReadPixels(0, 0, meter_size.width, meter_size.height, GL_RGBA, GL_FLOAT, pixels.data());

    // The level is the subject, so the sky, whose alpha is 0, counts only when there is little else.
    const auto covered = std::ranges::count_if(pixels, [](const Vector4& pixel) { return pixel.w() > 0; });
    std::vector<Rgb> metered;
    for (const Vector4& pixel : pixels) {
        if (pixel.w() > 0 || covered < std::ssize(pixels) / 20) metered.push_back({pixel.x(), pixel.y(), pixel.z()});
    }
    suggested_exposure_ = metered_exposure(metered);
}

void Renderer::load(const RadianceImage& image) {
    resize(image.size);
    glBindTexture(GL_TEXTURE_2D, targets_->radiance.object.id());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.size.width, image.size.height, GL_RGB, GL_FLOAT, image.pixels.data());
}

void Renderer::set_reference(const RadianceImage* image) {
    reference_.reset();
    if (!image) return;
    reference_ = gl::make_texture(GL_TEXTURE_2D, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, image->size.width, image->size.height, 0, GL_RGB, GL_FLOAT,
                 image->pixels.data());
}

void Renderer::present(const View& view, GLuint framebuffer, Size size) {
    gl::draw_into(framebuffer, size);
    glDisable(GL_DEPTH_TEST);
    display_program_.use();
    display_program_.bind("radiance", targets_->radiance, smooth_sampler_.id());
    display_program_.bind("reference", reference_ ? *reference_ : targets_->radiance);
    display_program_.set("comparison", static_cast<int>(reference_ ? view.comparison : Comparison::none));
    display_program_.set("split", view.split);
    display_program_.set("exposure", std::exp2(view.exposure));
    display_program_.set("taps", targets_->size.width > size.width ? 4 : 1);
    display_program_.set("tap_offset", Vector2(0.25f / size.width, 0.25f / size.height));
    fill_screen(GL_ALWAYS);
    glBindSampler(0, 0);
}

void Renderer::fill_screen(GLenum depth_test) const {
    glBindVertexArray(no_attributes_.id());
    glDepthFunc(depth_test);
    glDepthMask(GL_FALSE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
}

}  // namespace libprobe::viewer
