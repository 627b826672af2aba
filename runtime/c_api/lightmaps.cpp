#include "libprobe/runtime/lightmaps.hpp"

#include "binding.hpp"

using namespace libprobe;
using namespace libprobe::c_api;

static_assert(sizeof(libprobe_lightmap_vertex) == sizeof(LightmapVertex) &&
              offsetof(libprobe_lightmap_vertex, uv) == offsetof(LightmapVertex, uv));

libprobe_status libprobe_lightmaps_load_file(const char* path, libprobe_lightmaps** lightmaps, char* message,
                                             size_t message_size) {
    return load_handle(path != nullptr, 0, lightmaps, {message, message_size},
                       [&](const runtime::LoadOptions& /*options*/) { return runtime::load_lightmaps(path_of(path)); });
}

libprobe_status libprobe_lightmaps_load_memory(const void* bytes, size_t size, libprobe_lightmaps** lightmaps,
                                               char* message, size_t message_size) {
    return load_handle(bytes != nullptr, 0, lightmaps, {message, message_size},
                       [&](const runtime::LoadOptions& /*options*/) {
                           return runtime::load_lightmaps({static_cast<const std::byte*>(bytes), size});
                       });
}

void libprobe_lightmaps_free(libprobe_lightmaps* lightmaps) {
    delete lightmaps;
}

size_t libprobe_lightmap_page_count(const libprobe_lightmaps* lightmaps) {
    return lightmaps ? lightmaps->all().pages.size() : 0;
}

size_t libprobe_lightmap_mesh_count(const libprobe_lightmaps* lightmaps) {
    return lightmaps ? lightmaps->all().meshes.size() : 0;
}

size_t libprobe_lightmap_instance_count(const libprobe_lightmaps* lightmaps) {
    return lightmaps ? lightmaps->all().instances.size() : 0;
}

libprobe_status libprobe_lightmap_page(const libprobe_lightmaps* lightmaps, size_t page, uint32_t level,
                                       libprobe_lightmap_page_info* info) {
    if (page >= libprobe_lightmap_page_count(lightmaps) || !is_whole(info)) return LIBPROBE_INVALID_ARGUMENT;
    const auto& [width, height, format, scale, levels, slopes, occlusion] = lightmaps->all().pages[page];
    if (level >= levels.size()) return LIBPROBE_INVALID_ARGUMENT;
    *info = {info->size,
             width >> level,
             height >> level,
             static_cast<uint32_t>(levels.size()),
             static_cast<uint32_t>(format),
             scale,
             levels[level].data(),
             levels[level].size(),
             slopes.empty() ? nullptr : slopes[level].data()};
    return LIBPROBE_OK;
}

libprobe_status libprobe_lightmap_mesh(const libprobe_lightmaps* lightmaps, size_t mesh,
                                       libprobe_lightmap_mesh_info* info) {
    if (mesh >= libprobe_lightmap_mesh_count(lightmaps) || !is_whole(info)) return LIBPROBE_INVALID_ARGUMENT;
    const auto& [vertices, triangles, first_sheet_triangle, first_back_vertex] = lightmaps->all().meshes[mesh];
    *info = {info->size,
             static_cast<uint32_t>(vertices.size()),
             static_cast<uint32_t>(triangles.size()),
             first_sheet_triangle,
             first_back_vertex,
             reinterpret_cast<const libprobe_lightmap_vertex*>(vertices.data()),
             reinterpret_cast<const uint32_t*>(triangles.data())};
    return LIBPROBE_OK;
}

libprobe_status libprobe_lightmap_instance(const libprobe_lightmaps* lightmaps, size_t instance,
                                           libprobe_lightmap_instance_info* info) {
    if (instance >= libprobe_lightmap_instance_count(lightmaps) || !is_whole(info)) return LIBPROBE_INVALID_ARGUMENT;
    const auto& [name, original, node, primitive, copy, mesh, page, scale, offset] =
        lightmaps->all().instances[instance];
    *info = {info->size,  original, node, primitive, copy, mesh, page, {scale[0], scale[1]}, {offset[0], offset[1]},
             name.c_str()};
    return LIBPROBE_OK;
}

const char* libprobe_glsl_lightmaps(void) {
    return runtime::glsl_lightmaps().data();
}
