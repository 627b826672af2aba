#include "render/meshes.hpp"

#include <fmt/core.h>

#include <array>

#include "libprobe/bake/error.hpp"
#include "libprobe/runtime/lightmaps.hpp"
#include "render/shader_sources.hpp"

namespace libprobe::viewer {
namespace {

/// The locations in shaders/surface.vert.
enum Attribute : GLuint {
    position_attribute,
    normal_attribute,
    uv0_attribute,
    uv1_attribute,
    color_attribute,
    lightmap_attribute,
    island_attribute
};

struct TextureSlot {
    std::optional<bake::Texture> bake::Material::*texture;
    const char *define, *map, *uv;
    bool srgb;
};

constexpr std::array<TextureSlot, 5> texture_slots{{
    {&bake::Material::base_color_texture, "BASE_COLOR_MAP", "base_color_map", "base_color_uv", true},
    {&bake::Material::transmission_texture, "TRANSMISSION_MAP", "transmission_map", "transmission_uv", false},
    {&bake::Material::metallic_roughness_texture, "METALLIC_ROUGHNESS_MAP", "metallic_roughness_map",
     "metallic_roughness_uv", false},
    {&bake::Material::emission_texture, "EMISSION_MAP", "emission_map", "emission_uv", true},
    {&bake::Material::normal_texture, "NORMAL_MAP", "normal_map", "normal_uv", false},
}};

/// The most that any texel lets through. Metal lets none.
float passing_share(const bake::Material& material) {
    return material.transmission * (material.metallic_roughness_texture ? 1 : 1 - material.metallic);
}

Layer layer_of(const bake::Material& material) {
    return material.alpha_mode == bake::AlphaMode::blend || passing_share(material) > 0 ? Layer::see_through
                                                                                        : Layer::opaque;
}

/// How many of `texture_slots`, from the first, a pass reads.
std::size_t slots_read(Pass pass, const bake::Material& material) {
    if (pass == Pass::depth) return material.alpha_mode == bake::AlphaMode::opaque ? 0 : 1;
    return pass == Pass::transmittance ? 3 : texture_slots.size();
}

std::vector<Vector4> uv_rows(const bake::Texture& texture) {
    const std::array<float, 6>& t = texture.transform;
    if (texture.uv_set == 0) return {{t[0], t[1], 0, 0}, {t[3], t[4], 0, 0}, {t[2], t[5], 0, 0}};
    return {{0, 0, t[0], t[1]}, {0, 0, t[3], t[4]}, {t[2], t[5], 0, 0}};
}

/// True if all of `box` lies beyond one of the four sides of the view.
bool out_of_view(const Bounds& box, const Matrix4& clip_from_box) {
    for (int side = 0; side < 4; ++side) {
        const Vector4 plane = clip_from_box.row(3) + (side % 2 ? 1.0f : -1.0f) * clip_from_box.row(side / 2);
        if (plane.dot(join(box.center(), 1)) + plane.head<3>().cwiseAbs().dot(box.sizes()) / 2 < 0) return true;
    }
    return false;
}

/// Returns the matrix from the mesh to its offset from `origin`.
Matrix4 set_placement(const gl::Program& program, const Affine& transform, const Vector3& origin) {
    Matrix4 offset_from_mesh = Matrix4::Identity();
    offset_from_mesh.topRows<3>() = transform.matrix();
    offset_from_mesh.topRightCorner<3, 1>() -= origin;
    const Matrix3 linear = transform.linear();
    program.set("offset_from_mesh", offset_from_mesh);
    program.set("normal_from_mesh", Matrix3(linear.inverse().transpose()));
    glFrontFace(linear.determinant() < 0 ? GL_CW : GL_CCW);
    return offset_from_mesh;
}

}  // namespace

GpuMesh::GpuMesh(const bake::Mesh& mesh, std::span<const std::array<float, 1>> islands)
    : vertex_array_(gl::make_vertex_array()), triangles_(static_cast<std::uint32_t>(mesh.triangles.size())) {
    const auto upload = [&](Attribute attribute, const auto& values) {
        if (values.empty()) return;
        buffers_.push_back(gl::make_buffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(values))));
        gl::set_attribute(attribute, sizeof(values[0]) / sizeof(GLfloat));
    };
    upload(position_attribute, mesh.positions);
    upload(normal_attribute, mesh.normals);
    upload(uv0_attribute, mesh.uvs[0]);
    upload(uv1_attribute, mesh.uvs[1]);
    upload(color_attribute, mesh.colors);
    upload(lightmap_attribute, mesh.lightmap_uvs);
    upload(island_attribute, islands);
    buffers_.push_back(gl::make_buffer(GL_ELEMENT_ARRAY_BUFFER, std::as_bytes(std::span(mesh.triangles))));
    for (const Vec3& position : mesh.positions) bounds_.extend(to_eigen(position));
}

void GpuMesh::draw_triangles(std::uint32_t count) const {
    glBindVertexArray(vertex_array_.id());
    // These stand in for attributes that the mesh lacks.
    glVertexAttrib3f(normal_attribute, 0, 0, 0);
    glVertexAttrib4f(color_attribute, 1, 1, 1, 1);
    glDrawElements(GL_TRIANGLES, 3 * static_cast<GLsizei>(count), GL_UNSIGNED_INT, nullptr);
}

void GpuMesh::draw_fronts_over_backs(std::uint32_t first_culled) const {
    glEnable(GL_CULL_FACE);
    draw_triangles(triangles_);
    // Each of the two faces may be snapped by a 16th of a pixel, and its depth rounded by two steps.
    glPolygonOffset(2.0f / 16, 2 * 2);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glCullFace(GL_FRONT);
    draw_triangles(std::min(first_culled, triangles_));
    glCullFace(GL_BACK);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_CULL_FACE);
}

LevelMeshes::LevelMeshes(const bake::Scene& scene) : scene_(scene), instances_by_material_(scene.materials.size()) {
    meshes_.reserve(scene.meshes.size());
    for (const bake::Mesh& mesh : scene.meshes) meshes_.emplace_back(mesh);
    for (const bake::Instance& instance : scene.instances) {
        if (instance.lod > 0) continue;
        if (std::ranges::count(instance.blocking, bake::Blocking::never) > 0) {
            bake::Mesh caster = scene.meshes[instance.mesh];
            caster.triangles.clear();
            for (std::size_t i = 0; i < instance.blocking.size(); ++i) {
                if (instance.blocking[i] != bake::Blocking::never)
                    caster.triangles.push_back(scene.meshes[instance.mesh].triangles[i]);
            }
            shadow_casters_.try_emplace(&instance, caster);
        }
        const std::uint32_t material = scene.meshes[instance.mesh].material;
        instances_by_material_[material].push_back(&instance);
        has_see_through_ |= layer_of(scene.materials[material]) == Layer::see_through;
    }
}

void LevelMeshes::set_lightmaps(const std::shared_ptr<const Lightmaps>& layout,
                                const std::shared_ptr<const Lightmaps>& light, LightmapView view) {
    lightmap_view_ = LightmapView::off;
    if (!layout || !light) return;
    if (light != uploaded_pages_) {
        pages_ = std::vector<gl::LightmapTextures>(light->pages.begin(), light->pages.end());
        uploaded_pages_ = light;
    }
    if (layout != lightmaps_) {
        lightmaps_ = nullptr;
        lit_meshes_.clear();
        lit_draws_.assign(scene_.instances.size(), {});
        for (const LightmapInstance& draw : layout->instances) {
            if (draw.instance >= lit_draws_.size())
                throw bake::Error("the lightmaps name an instance that the scene lacks. Bake again.");
            lit_draws_[draw.instance].push_back(&draw);
            if (lit_meshes_.contains(draw.mesh)) continue;
            const LitMesh lit(scene_.meshes[scene_.instances[draw.instance].mesh], layout->meshes[draw.mesh]);
            lit_meshes_.try_emplace(draw.mesh, lit.mesh, lit.islands);
        }
        lightmaps_ = layout;
    }
    lightmap_view_ = view;
}

void LevelMeshes::draw_lit(gl::Program& shader, std::span<const LightmapInstance* const> draws) {
    shader.set("lightmap_view", static_cast<int>(lightmap_view_));
    for (const LightmapInstance* draw : draws) {
        const gl::LightmapTextures& page = pages_[draw->page];
        shader.bind("lightmap_page", page.irradiance);
        shader.bind("lightmap_slopes", page.slopes);
        shader.set("lightmap_scale", page.scale);
        shader.set("lightmap_rectangle", Vector4(draw->scale[0], draw->scale[1], draw->offset[0], draw->offset[1]));
        lit_meshes_.at(draw->mesh).draw_fronts_over_backs(lightmaps_->meshes[draw->mesh].first_sheet_triangle);
    }
    shader.set("lightmap_view", static_cast<int>(LightmapView::off));
}

void LevelMeshes::draw(Pass pass, Layer layer, const Viewpoint& viewpoint, float shading_tag) {
    for (std::size_t i = 0; i < scene_.materials.size(); ++i) {
        const bake::Material& material = scene_.materials[i];
        // A blended surface casts a shadow where it is mostly opaque, and glass casts none.
        const bool wanted = pass == Pass::depth ? passing_share(material) < 0.5f : layer_of(material) == layer;
        if (!wanted || instances_by_material_[i].empty()) continue;
        gl::Program& shader = use_material(pass, material, viewpoint);
        shader.set("shading_tag", shading_tag);
        shader.set("cutting_plane", viewpoint.cutting_plane);
        glEnable(GL_CLIP_DISTANCE0);
        for (const bake::Instance* instance : instances_by_material_[i]) {
            if (pass == Pass::depth && !instance->casts_shadow) continue;
            const Matrix4 offset_from_mesh = set_placement(shader, to_eigen(instance->transform), viewpoint.origin);
            const auto caster = pass == Pass::depth ? shadow_casters_.find(instance) : shadow_casters_.end();
            const GpuMesh& mesh = caster != shadow_casters_.end() ? caster->second : meshes_[instance->mesh];
            if (out_of_view(mesh.bounds(), viewpoint.clip_from_offset * offset_from_mesh)) continue;
            const std::size_t index = instance - scene_.instances.data();
            if (!emitter_tints_.empty())
                shader.set("emission", Vector3(to_eigen(material.emission * emitter_tints_[index])));
            if (shows_lightmaps(pass) && !lit_draws_[index].empty()) {
                draw_lit(shader, lit_draws_[index]);
            } else if (pass == Pass::gbuffer) {
                mesh.draw_fronts_over_backs();
            } else {
                mesh.draw();
            }
        }
        glDisable(GL_CLIP_DISTANCE0);
    }
}

gl::Program& LevelMeshes::use_material(Pass pass, const bake::Material& material, const Viewpoint& viewpoint) {
    const auto slots = std::span(texture_slots).first(slots_read(pass, material));
    const bool blended = material.alpha_mode == bake::AlphaMode::blend;
    std::string defines;
    if (material.alpha_mode != bake::AlphaMode::opaque) defines += "#define ALPHA_TEST\n";
    const bool is_lit = shows_lightmaps(pass) && !pages_.empty();
    if (is_lit) defines += "#define LIGHTMAPS\n";
    if (blended) defines += "#define ALPHA_BLEND\n";
    for (const TextureSlot& slot : slots) {
        if (material.*slot.texture) defines += fmt::format("#define {}\n", slot.define);
    }

    // Uploads come first, since they disturb the bindings.
    for (const TextureSlot& slot : slots) {
        if (const auto& texture = material.*slot.texture) image(texture->image, slot.srgb);
    }
    gl::Program& shader = program(pass, defines);
    shader.use();
    for (const TextureSlot& slot : slots) {
        if (const auto& texture = material.*slot.texture) {
            shader.bind(slot.map, image(texture->image, slot.srgb), sampler(*texture));
            shader.set(slot.uv, uv_rows(*texture));
        }
    }
    if (is_lit) {
        // Samplers of two types may not share a unit, even for a mesh that reads neither.
        shader.bind("lightmap_page", pages_[0].irradiance);
        shader.bind("lightmap_slopes", pages_[0].slopes);
    }
    shader.set("base_color", join(to_eigen(material.base_color), material.alpha));
    shader.set("emission", Vector3(to_eigen(material.emission)));
    shader.set("metallic_roughness", Vector2(material.metallic, material.roughness));
    shader.set("normal_scale", material.normal_scale);
    shader.set("transmission", material.transmission);
    shader.set("alpha_cutoff", !blended ? material.alpha_cutoff : pass == Pass::depth ? 0.5f : 1.0f / 255);
    shader.set("is_double_sided", material.double_sided);
    shader.set("facets", false);
    shader.set("clip_from_offset", viewpoint.clip_from_offset);
    set_placement(shader, Affine::Identity(), viewpoint.origin);
    return shader;
}

const gl::Texture& LevelMeshes::image(std::uint32_t index, bool srgb) {
    const auto [entry, is_new] = images_.try_emplace({index, srgb});
    if (is_new) {
        const bake::Image& source = scene_.images[index];
        entry->second = gl::make_texture(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, source.width, source.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, source.texels.data());
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    return entry->second;
}

GLuint LevelMeshes::sampler(const bake::Texture& texture) {
    const auto [entry, is_new] = samplers_.try_emplace({texture.wrap_u, texture.wrap_v, texture.nearest});
    if (is_new) {
        constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
        entry->second = gl::make_sampler();
        const GLuint id = entry->second.id();
        glSamplerParameteri(id, GL_TEXTURE_WRAP_S, wraps[static_cast<int>(texture.wrap_u)]);
        glSamplerParameteri(id, GL_TEXTURE_WRAP_T, wraps[static_cast<int>(texture.wrap_v)]);
        glSamplerParameteri(id, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glSamplerParameteri(id, GL_TEXTURE_MAG_FILTER, texture.nearest ? GL_NEAREST : GL_LINEAR);
        if (!gl::is_software_renderer() && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
            glSamplerParameterf(id, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
        }
    }
    return entry->second.id();
}

gl::Program& LevelMeshes::program(Pass pass, const std::string& defines) {
    constexpr std::array pass_names{"DEPTH", "GBUFFER", "TRANSMITTANCE", "GOURAUD"};
    const std::string header = fmt::format("#define {}\n{}", pass_names[static_cast<int>(pass)], defines);
    if (const auto found = programs_.find(header); found != programs_.end()) return found->second;
    gl::Sources vertex = pass == Pass::gouraud ? lighting_sources() : gl::Sources{};
    vertex.insert(vertex.end(), {header, runtime::glsl_lightmaps(), shader_source("surface.vert")});
    return programs_
        .try_emplace(header, vertex, gl::Sources{header, runtime::glsl_lightmaps(), shader_source("surface.frag")})
        .first->second;
}

}  // namespace libprobe::viewer
