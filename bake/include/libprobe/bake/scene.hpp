#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libprobe/bake/light.hpp"
#include "libprobe/bake/placement.hpp"
#include "libprobe/types.hpp"

namespace libprobe::bake {

/// 8-bit RGBA with row 0 at v = 0. The material slot that uses it decides whether RGB is sRGB or linear.
struct Image {
    std::uint32_t width = 0, height = 0;
    std::vector<std::array<std::uint8_t, 4>> texels;
};

enum class Wrap { repeat, clamp, mirror };

struct Texture {
    std::uint32_t image = 0;  ///< Index into Scene::images.
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    bool nearest = false;      ///< Otherwise bilinear.
    std::uint32_t uv_set = 0;  ///< 0 or 1.
    /// Two rows: the image is read at (t[0] u + t[1] v + t[2], t[3] u + t[4] v + t[5]).
    std::array<float, 6> transform{1, 0, 0, 0, 1, 0};
};

enum class AlphaMode { opaque, mask, blend };

class MeasuredBrdf;  // See load_measured_brdf() in settings.hpp.

/// glTF's metallic-roughness material. Each texture multiplies its factor.
struct Material {
    std::string name;
    Rgb base_color{1, 1, 1};
    float alpha = 1;
    std::optional<Texture> base_color_texture;  ///< sRGB, and linear alpha.
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5f;
    Rgb emission;                             ///< cd/m^2.
    std::optional<Texture> emission_texture;  ///< sRGB.
    bool double_sided = false;                ///< Emits from the back too. Both sides always block and reflect.
    float transmission = 0;                   ///< The share that passes straight through, tinted by the base colour.
    std::optional<Texture> transmission_texture;  ///< Linear, in red.

    // Metal transmits nothing. Otherwise the rest matters only to MaterialModel::pbr.
    float metallic = 0, roughness = 1;
    std::optional<Texture> metallic_roughness_texture;  ///< Linear: roughness in green, metalness in blue.
    std::optional<Texture> normal_texture;
    float normal_scale = 1;

    /// The share of what is neither metal nor glass that is scattered out of the far side, as by a leaf or a shade.
    float diffuse_transmission = 0;
    std::optional<Texture> diffuse_transmission_texture;  ///< Linear, in alpha.
    Rgb diffuse_transmission_color{1, 1, 1};
    std::optional<Texture> diffuse_transmission_color_texture;  ///< sRGB.
    bool is_unlit = false;  ///< An engine draws it with no light, so it needs no lightmap.
    /// If set, a bake takes this in place of the colour, the metalness and the roughness, which should be its fit.
    std::shared_ptr<const MeasuredBrdf> measured;
};

/// Triangles of one material, counter-clockwise from the front. Each attribute is empty or as long as `positions`.
struct Mesh {
    std::vector<Vec3> positions;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    std::vector<Vec3> normals;
    std::vector<std::array<float, 4>> tangents;
    std::array<std::vector<std::array<float, 2>>, 2> uvs;
    std::vector<std::array<float, 4>> colors;        ///< Linear RGBA; multiplies the base colour and alpha.
    std::uint32_t material = 0;                      ///< Index into Scene::materials.
    std::vector<std::array<float, 2>> lightmap_uvs;  ///< For instances with LightmapUse::authored. From 0 to 1.
    /// What LightmapVertex::sources calls each vertex, if not its index. load_gltf() gives the accessors' elements.
    std::vector<std::uint32_t> vertex_numbers;
};

/// An affine map: the images of the three axes, and of the origin. One that mirrors keeps front faces in front.
struct Transform {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, translation;

    bool operator==(const Transform&) const = default;
};

enum class LightmapUse {
    automatic,  ///< It gets a lightmap, unless it is unlit, foliage, or clutter that is too small for its texels.
    always,
    authored,  ///< Always, with Mesh::lightmap_uvs.
    never,
    moving,  ///< Never, because it is skinned, morphed or animated.
};

/// Where an instance comes from. Those with the same `node` and `copy` share one rectangle of a lightmap.
struct InstanceOrigin {
    std::uint32_t node = 0, primitive = 0;
    std::uint32_t copy = 0;  ///< Which of the node's GPU instances.
};

/// Which light a triangle stops.
enum class Blocking : std::uint8_t {
    both_ways,
    from_front,  ///< As a decal does: what leaves the surface under it passes.
    from_behind,
    never,
};

/// One placement of a mesh. A mesh is stored once however often it is placed.
struct Instance {
    std::uint32_t mesh = 0;  ///< Index into Scene::meshes.
    Transform transform;     ///< To world space.
    std::string name;        ///< Of its glTF node.
    std::optional<InstanceOrigin> origin;
    LightmapUse lightmap = LightmapUse::automatic;
    std::optional<float> texel_size;  ///< Metres, in place of that of the settings.
    std::string light_group;          ///< That of its emission. Empty: it is always on.
    /// false: all light passes through it. It still emits, has its lightmap, and shows in reflection probes.
    bool casts_shadow = true;
    /// Empty, or for each triangle of the mesh. load_gltf() sets it for decals, and for bulbs within a larger mesh.
    std::vector<Blocking> blocking;
    bool is_decal = false;  ///< It lies on other surfaces, and so has a lightmap however small or scattered it is.
    /// 0 is the finest level of detail. A coarser one only has a lightmap: no ray meets it, and it emits nothing.
    std::uint32_t lod = 0;
    std::optional<std::uint32_t> lod_group;  ///< The same for all the levels of one thing.
};

/// What a level says of one of its lights.
struct LampOptions {
    std::string name;                   ///< Of its glTF node.
    std::string light_group;            ///< Empty: it is always on.
    std::optional<LightMode> mode;      ///< In place of SceneLights::mode.
    bool is_kept = false;               ///< A sun then stays beside those of a time of day.
    std::optional<std::uint32_t> node;  ///< Its number in the glTF file.
};

/// Looks along its own -Z, with +Y up. The baker ignores it.
struct Camera {
    Transform transform;
    float vertical_fov = 1;  ///< Radians.
};

/// Something that the level plainly meant, and that the baker did unasked. docs/defaults.md lists the rules.
struct AppliedDefault {
    std::string rule;     ///< Such as "collision-mesh".
    std::string subject;  ///< The node, light or extension.
    std::string message;
};

/// A static level. Fill it by hand, or with load_gltf().
struct Scene {
    std::vector<Image> images;
    std::vector<Material> materials;
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;
    std::vector<Light> lights;
    std::vector<Camera> cameras;
    /// Placed by the level's author. They are used where the settings place none.
    std::vector<VolumePlacement> volumes;
    std::vector<ReflectionPlacement> reflection_probes;
    std::vector<LampOptions> lamp_options;  ///< In the order of `lights`. It may end before them.

    // What load_gltf() found out.
    std::vector<AppliedDefault> defaults;  ///< For the report.
    /// Its emitters light next to nothing, under an open sky, and so do not turn the default daylight off.
    bool has_faint_emitters = false;
    bool has_blender_lamps = false;  ///< `lights` may be 683 times as strong as their author saw them.
    /// For each node of the file, a hash of its triangles and its place. A baked file knows its level by them.
    std::vector<std::uint32_t> node_signatures;
};

}  // namespace libprobe::bake
