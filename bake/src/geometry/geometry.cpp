#include "geometry/geometry.hpp"

#include <bit>
#include <map>

#include "core/inlining.hpp"
#include "core/prefetch.hpp"
#include "geometry/embree_shape.hpp"
#include "geometry/solid_triangles.hpp"
#include "io/fail.hpp"
#include "scene/texture.hpp"
#include "schedule/stop_poll.hpp"

namespace libprobe::bake {
namespace {

// Rays cross instances more slowly, so a mesh is copied into world space while all its copies stay this small.
constexpr std::size_t most_copied_triangles = 4096;

// Metres of tolerance for each metre of coordinate: 4 to 8 units in the last place.
constexpr float relative_tolerance = 0x1p-21f;

using DeviceHandle = std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)>;
using SceneHandle = std::shared_ptr<RTCSceneTy>;

#if RTC_VERSION_MAJOR >= 4
constexpr RTCSceneFlags filter_of_ray = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;
void embree_intersect(RTCScene scene, RTCRayHit& query, RTCFilterFunctionN filter) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.filter = filter;
    if (filter != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    rtcIntersect1(scene, &query, &arguments);
}
void embree_occluded(RTCScene scene, RTCRay& ray) {
    rtcOccluded1(scene, &ray, nullptr);
}
#else
constexpr RTCSceneFlags filter_of_ray = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;
void embree_intersect(RTCScene scene, RTCRayHit& query, RTCFilterFunctionN filter) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.filter = filter;
    rtcIntersect1(scene, &context, &query);
}
void embree_occluded(RTCScene scene, RTCRay& ray) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, &ray);
}
#endif

RTCRay embree_ray(const Ray& ray, Surfaces surfaces) {
    const Vector3 &o = ray.origin, &d = ray.direction;
    return {o.x(), o.y(), o.z(), 0, d.x(), d.y(), d.z(), 0, ray.length, static_cast<unsigned>(surfaces), 0, 0};
}

struct EmbreeInstance {
    const Triangle* triangles = nullptr;
    const EmbreeShape* shape = nullptr;
    bool instanced = false, mirrored = false;
    std::optional<unsigned> own_mask;  ///< In place of its shape's, if light does not meet it.
    unsigned kind = 0;                 ///< Its shape's.
    float tolerance = 0;               ///< Of an instanced shape, whose rays are rounded in both spaces.
    Affine to_world;
    Eigen::Matrix3f normal_to_world;

    [[nodiscard]] unsigned mask(std::uint32_t triangle) const { return own_mask ? *own_mask : shape->mask(triangle); }
};

/// For each instance, the first one that it repeats in the very same place, or else itself. A ray would test every
/// copy in such a stack, and all but one change nothing.
std::vector<std::uint32_t> find_originals(const Scene& scene, const std::vector<bool>& moves) {
    std::vector<std::uint32_t> originals(scene.instances.size());
    std::vector<std::uint32_t> order;
    for (std::uint32_t i = 0; i < originals.size(); ++i) {
        const Material& material = scene.materials[scene.meshes[scene.instances[i].mesh].material];
        originals[i] = i;
        if (!moves[i] && material.alpha_mode != AlphaMode::blend) order.push_back(i);
    }
    const auto key = [&](std::uint32_t i) {
        const Instance& instance = scene.instances[i];
        return std::tuple_cat(
            std::tuple(instance.mesh, std::bit_cast<std::array<std::uint32_t, 12>>(instance.transform)),
            std::tie(instance.casts_shadow, instance.lod, instance.light_group, instance.blocking));
    };
    std::ranges::sort(order,
                      [&](std::uint32_t a, std::uint32_t b) { return std::pair(key(a), a) < std::pair(key(b), b); });
    for (std::size_t i = 1; i < order.size(); ++i) {
        if (key(order[i]) == key(order[i - 1])) originals[order[i]] = originals[order[i - 1]];
    }
    return originals;
}

Bounds bounds_of(const std::array<Vector3, 3>& c) {
    return {c[0].cwiseMin(c[1]).cwiseMin(c[2]), c[0].cwiseMax(c[1]).cwiseMax(c[2])};
}

Vector3 largest_coordinates(const Bounds& bounds) {
    return bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs());
}

/// Calls `visit(TriangleId)` for at least the triangles within `radius` of `centre`, until it returns true.
template <class Visit>
void query_near(RTCScene scene, const Vector3& centre, float radius, Visit visit) {
    RTCPointQuery query{centre.x(), centre.y(), centre.z(), 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    const auto callback = [](RTCPointQueryFunctionArguments* call) {
        const unsigned instance = call->context->instStackSize > 0 ? call->context->instID[0] : call->geomID;
        const bool is_done = (*static_cast<Visit*>(call->userPtr))(TriangleId{instance, call->primID});
        if (is_done) call->query->radius = 0;
        return is_done;
    };
    rtcPointQuery(scene, &query, &context, callback, &visit);
}

}  // namespace

struct Geometry::Embree {
    const Scene& scene;
    GeometryOptions options;
    std::vector<EmissiveParts> emissive_parts = find_emissive_parts(scene);  ///< For each mesh.
    // The tree decides between coincident triangles, so it must not depend on timing, and one thread builds it.
    // Embree's "threads=1" would limit TBB in the whole process. Instead every place in the device's own arena is kept
    // for threads that join a build, and only the caller does.
    DeviceHandle device{rtcNewDevice("user_threads=65536"), rtcReleaseDevice};
    std::vector<std::unique_ptr<EmbreeShape>> shapes;
    std::vector<EmbreeInstance> placements;  ///< For each instance. Its index is also its ID in Embree.
    std::vector<std::uint32_t> movable;
    SceneHandle fixed_scene, movable_scene;
    Bounds fixed_bounds, bounds;
    bool has_glass = false;

    void check() const {
        const RTCError code = rtcGetDeviceError(device.get());
        if (code == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (code != RTC_ERROR_NONE) fail("Embree failed with error {}", static_cast<int>(code));
    }

    /// Without either, Embree would not fail, but would quietly make glass, leaves and bulbs opaque.
    void check_features() const {
        check();
        for (const auto& [property, option] :
             {std::pair(RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED, "EMBREE_RAY_MASK"),
              {RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED, "EMBREE_FILTER_FUNCTION"}}) {
            if (rtcGetDeviceProperty(device.get(), property) == 0)
                fail("this Embree was built without {}, which the baker needs. Build it with -D{}=ON.", option, option);
        }
    }

    [[nodiscard]] SceneHandle new_scene() const {
        check();
        SceneHandle handle(rtcNewScene(device.get()), rtcReleaseScene);
        // Unless it is robust, rays slip between triangles.
        rtcSetSceneFlags(handle.get(), RTC_SCENE_FLAG_ROBUST | filter_of_ray);
        rtcSetSceneBuildQuality(handle.get(), options.is_draft ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_HIGH);
        return handle;
    }

    EmbreeShape& add_shape(RTCScene parent, unsigned id, const Instance& instance, const Affine& transform,
                           std::optional<unsigned> own_mask) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        const Material& material = scene.materials[mesh.material];
        EmbreeShape& shape = *shapes.emplace_back(std::make_unique<EmbreeShape>(
            EmbreeShape{&scene, &mesh, surface_bit(material), transform.linear().cast<double>().determinant() < 0,
                        instance.blocking}));
        RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        auto* vertices = static_cast<Vector3*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vector3), mesh.positions.size()));
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                                   sizeof(mesh.triangles[0]), mesh.triangles.size());
        check();
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) vertices[i] = transform * to_eigen(mesh.positions[i]);

        shape.triangles.resize(mesh.triangles.size());
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            Triangle& triangle = shape.triangles[i];
            for (int k = 0; k < 3; ++k) {
                triangle.corners[k] = vertices[mesh.triangles[i][k]];
                triangle.uvs[k] =
                    vertex_uv(mesh, material.base_color_texture.value_or(Texture{}), mesh.triangles[i][k]);
            }
            const Bounds box = bounds_of(triangle.corners);
            triangle.tolerance = relative_tolerance * (largest_coordinates(box) + box.sizes()).maxCoeff();
            shape.bounds.extend(box);
        }
        if (shape.kind != solid_bit) shape.solid_triangles = find_solid_triangles(scene, mesh);
        if (std::count(shape.solid_triangles.begin(), shape.solid_triangles.end(), true) == 0)
            shape.solid_triangles = {};
        rtcSetGeometryUserData(geometry, &shape);
        if (material.alpha_mode != AlphaMode::opaque || !shape.solid_triangles.empty() || !shape.blocking.empty()) {
            rtcSetGeometryIntersectFilterFunction(geometry, alpha_filter);
            rtcSetGeometryOccludedFilterFunction(geometry, alpha_filter);
        }
        attach(parent, id, geometry, own_mask.value_or(shape.mask()));
        return shape;
    }

    static void attach(RTCScene parent, unsigned id, RTCGeometry geometry, unsigned mask) {
        rtcSetGeometryMask(geometry, mask);
        rtcCommitGeometry(geometry);
        rtcAttachGeometryByID(parent, geometry, id);
        rtcReleaseGeometry(geometry);
    }

    const EmbreeShape& add_instanced_shape(const Instance& instance) {
        const SceneHandle own = new_scene();
        EmbreeShape& shape = add_shape(own.get(), 0, instance, Affine::Identity(), ~0U);  // Each placement has a mask.
        rtcJoinCommitScene(own.get());
        shape.own_scene = own;
        return shape;
    }

    /// Returns the instance's bounds.
    Bounds place(RTCScene parent, std::uint32_t index) {
        EmbreeInstance& placement = placements[index];
        const Instance& instance = scene.instances[index];
        placement.to_world = to_eigen(instance.transform);
        const Eigen::Matrix3f linear = placement.to_world.linear();
        placement.mirrored = linear.cast<double>().determinant() < 0;
        if (!placement.instanced)
            placement.shape = &add_shape(parent, index, instance, placement.to_world, placement.own_mask);
        placement.triangles = placement.shape->triangles.data();
        placement.kind = placement.shape->kind;
        if (!placement.instanced) return placement.shape->bounds;

        placement.normal_to_world = linear.inverse().transpose();
        const Vector3 reach = linear.cwiseAbs() * largest_coordinates(placement.shape->bounds);
        placement.tolerance = 2 * relative_tolerance * (reach + placement.to_world.translation().cwiseAbs()).maxCoeff();
        RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, placement.shape->own_scene.get());
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, placement.to_world.data());
        attach(parent, index, geometry, placement.own_mask.value_or(placement.shape->mask()));
        return placement.shape->bounds.transformed(placement.to_world);
    }

    [[nodiscard]] std::optional<Hit> nearest_hit(const RTCRay& ray, RTCFilterFunctionN filter) const {
        poll_stop_now_and_then();
        RTCRayHit query{.ray = ray};
        query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        embree_intersect(fixed_scene.get(), query, filter);
        if (movable_scene) embree_intersect(movable_scene.get(), query, filter);
        const RTCHit& hit = query.hit;
        if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;

        const bool instanced = hit.instID[0] != RTC_INVALID_GEOMETRY_ID;
        const std::uint32_t instance = instanced ? hit.instID[0] : hit.geomID;
        const EmbreeInstance& placement = placements[instance];
        Vector3 normal(hit.Ng_x, hit.Ng_y, hit.Ng_z);
        if (instanced) {
            normal = placement.normal_to_world * normal;
        } else if (placement.mirrored) {
            normal = -normal;
        }
        // The square of a tiny triangle's area underflows a float.
        const float squared = normal.squaredNorm();
        const float scale = squared > 1e-30f && squared < infinity
                                ? 1 / std::sqrt(squared)
                                : static_cast<float>(1 / normal.cast<double>().norm());
        return Hit{{instance, hit.primID},
                   query.ray.tfar,
                   hit.u,
                   hit.v,
                   std::isfinite(scale) ? Vector3(normal * scale) : Vector3(-ray.dir_x, -ray.dir_y, -ray.dir_z)};
    }

    /// The front of a face that lies in the plane of `back`, as far as rounding can tell, or else `back`.
    [[gnu::noinline]] [[nodiscard]] Hit front_or(const Hit& back, RTCRay ray, float cosine) const {
        const EmbreeInstance& placement = placements[back.id.instance];
        const float tolerance =
            placement.instanced ? placement.tolerance : placement.triangles[back.id.triangle].tolerance;
        const float slack = tolerance / cosine + relative_tolerance * back.distance;
        ray.tfar = std::min(ray.tfar, back.distance + slack);
        ray.tnear = std::max(0.0f, back.distance - slack);
        std::optional<Hit> front = nearest_hit(ray, front_filter);
        constexpr float opposed = -0.999f;
        if (!front || front->normal.dot(back.normal) > opposed) return back;
        front->is_backed = true;
        return *front;
    }
};

Geometry::Geometry(const Scene& scene, std::span<const std::uint32_t> movable, const GeometryOptions& options)
    : embree_(new Embree{scene, options}) {
    Embree& e = *embree_;
    e.check_features();
    e.movable.assign(movable.begin(), movable.end());
    e.placements.resize(scene.instances.size());
    e.fixed_scene = e.new_scene();

    std::vector<std::size_t> uses(scene.meshes.size());
    for (const Instance& instance : scene.instances) ++uses[instance.mesh];
    std::vector<bool> moves(scene.instances.size());
    for (const std::uint32_t index : movable) moves[index] = true;

    const std::vector<std::uint32_t> originals = find_originals(scene, moves);
    std::map<std::pair<std::uint32_t, std::vector<Blocking>>, const EmbreeShape*> shared;
    for (std::uint32_t index = 0; index < scene.instances.size(); ++index) {
        const Instance& instance = scene.instances[index];
        const Mesh& mesh = scene.meshes[instance.mesh];
        EmbreeInstance& placement = e.placements[index];
        if (mesh.triangles.empty()) continue;
        if (originals[index] != index) {
            placement = e.placements[originals[index]];
            placement.own_mask = 0;
            continue;
        }
        // What is animated casts no baked shadow, but a live baker follows it.
        const bool is_followed = moves[index] && instance.lightmap == LightmapUse::moving;
        if (!instance.casts_shadow && !is_followed) placement.own_mask = shadowless_bit;
        if (instance.lod > 0) placement.own_mask = coarse_bit;
        e.has_glass |= surface_bit(scene.materials[mesh.material]) == glass_bit;
        const std::size_t copies = uses[instance.mesh];
        // Embree takes rays into an instance's space, and a transform that flattens has no inverse.
        const bool invertible = std::isnormal(to_eigen(instance.transform).linear().determinant());
        if (moves[index] || (copies > 1 && copies * mesh.triangles.size() > most_copied_triangles && invertible)) {
            const EmbreeShape*& shape = shared[{instance.mesh, instance.blocking}];
            if (shape == nullptr) shape = &e.add_instanced_shape(instance);
            placement.shape = shape;
            placement.instanced = true;
        }
        if (!moves[index]) e.fixed_bounds.extend(e.place(e.fixed_scene.get(), index));
    }
    rtcJoinCommitScene(e.fixed_scene.get());
    update_movable();
}

Geometry::~Geometry() = default;

void Geometry::update_movable() {
    Embree& e = *embree_;
    e.bounds = e.fixed_bounds;
    if (!e.movable.empty()) {
        e.movable_scene = e.new_scene();
        for (const std::uint32_t index : e.movable) {
            if (e.placements[index].instanced) e.bounds.extend(e.place(e.movable_scene.get(), index));
        }
        rtcJoinCommitScene(e.movable_scene.get());
    }
    e.check();
}

LIBPROBE_FLATTEN std::optional<Hit> Geometry::intersect(const Ray& ray, Surfaces surfaces) const {
    const RTCRay query = embree_ray(ray, surfaces);
    const std::optional<Hit> hit = embree_->nearest_hit(query, nullptr);
    if (!hit) return std::nullopt;
    const float cosine = hit->normal.dot(ray.direction);
    return cosine > 0 ? embree_->front_or(*hit, query, cosine) : hit;
}

bool Geometry::occluded(const Ray& ray, Surfaces surfaces) const {
    RTCRay query = embree_ray(ray, surfaces);
    if (!(query.tfar > 0)) return false;
    poll_stop_now_and_then();
    embree_occluded(embree_->fixed_scene.get(), query);
    if (embree_->movable_scene && query.tfar >= 0) embree_occluded(embree_->movable_scene.get(), query);
    return query.tfar < 0;
}

void Geometry::for_each_triangle(const Bounds& region, Surfaces surfaces,
                                 const std::function<void(TriangleId)>& visit) const {
    std::vector<std::uint64_t> found;
    const auto collect = [&](TriangleId id) {
        const unsigned mask = embree_->placements[id.instance].mask(id.triangle);
        const bool wanted = (mask & static_cast<unsigned>(surfaces)) != 0;
        if (wanted && region.intersects(bounds_of(corners(id))))
            found.push_back(std::uint64_t{id.instance} << 32 | id.triangle);
        return false;
    };
    const float radius =
        0.501f * region.diagonal().norm() + relative_tolerance * largest_coordinates(region).maxCoeff();
    for (const SceneHandle& scene : {embree_->fixed_scene, embree_->movable_scene}) {
        if (scene) query_near(scene.get(), region.center(), radius, collect);
    }
    // The tree holds a long triangle in several leaves.
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    for (const std::uint64_t key : found)
        visit({static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)});
}

bool Geometry::any_triangle(const Vector3& centre, float radius, const std::function<bool(TriangleId)>& test) const {
    bool found = false;
    for (const SceneHandle& scene : {embree_->fixed_scene, embree_->movable_scene}) {
        if (scene) query_near(scene.get(), centre, radius, [&](TriangleId id) { return found = found || test(id); });
    }
    return found;
}

Triangle Geometry::triangle(TriangleId id) const {
    const EmbreeInstance& placement = embree_->placements[id.instance];
    Triangle triangle = placement.triangles[id.triangle];
    if (placement.instanced) {
        for (Vector3& corner : triangle.corners)
            corner = placement.to_world.linear().lazyProduct(corner).eval() + placement.to_world.translation();
        triangle.tolerance = placement.tolerance;
    }
    return triangle;
}

std::array<Vector3, 3> Geometry::corners(TriangleId id) const {
    return triangle(id).corners;
}
const Material& Geometry::material(std::uint32_t instance) const {
    const Scene& scene = embree_->scene;
    return scene.materials[scene.meshes[scene.instances[instance].mesh].material];
}
void Geometry::prefetch(TriangleId id) const {
    libprobe::prefetch(embree_->placements[id.instance].triangles + id.triangle);
}
bool Geometry::is_mirrored(std::uint32_t instance) const {
    return embree_->placements[instance].mirrored;
}
bool Geometry::is_solid(TriangleId id) const {
    return (embree_->placements[id.instance].mask(id.triangle) & solid_bit) != 0;
}
bool Geometry::casts_shadow(TriangleId id) const {
    return (embree_->placements[id.instance].mask(id.triangle) & static_cast<unsigned>(Surfaces::all)) != 0;
}
const EmissiveParts& Geometry::emissive_parts(std::uint32_t instance) const {
    static const EmissiveParts none;
    const bool is_shown = embree_->placements[instance].own_mask.value_or(shadowless_bit) == shadowless_bit;
    return is_shown ? embree_->emissive_parts[embree_->scene.instances[instance].mesh] : none;
}
float Geometry::max_albedo() const {
    return embree_->options.max_albedo;
}
bool Geometry::is_glass(std::uint32_t instance) const {
    return embree_->placements[instance].kind == glass_bit;
}
bool Geometry::has_glass() const {
    return embree_->has_glass;
}
bool Geometry::has_movable() const {
    return !embree_->movable.empty();
}
const Bounds& Geometry::bounds() const {
    return embree_->bounds;
}
Bounds Geometry::bounds(std::uint32_t instance) const {
    const EmbreeInstance& placement = embree_->placements[instance];
    if (placement.shape == nullptr) return {};
    return placement.instanced ? placement.shape->bounds.transformed(placement.to_world) : placement.shape->bounds;
}
const Scene& Geometry::scene() const {
    return embree_->scene;
}

}  // namespace libprobe::bake
