// With GOURAUD defined, this follows lighting.glsl, and lights each vertex.

uniform mat4 clip_from_offset;
uniform mat4 offset_from_mesh;  // To the offset from the eye, or from the light that a shadow map belongs to.
uniform mat3 normal_from_mesh;
uniform vec4 cutting_plane;
uniform vec4 lightmap_rectangle;

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;  // Zero if the mesh has none.
layout(location = 2) in vec2 mesh_uv0;
layout(location = 3) in vec2 mesh_uv1;
layout(location = 4) in vec4 mesh_color;
layout(location = 5) in vec2 mesh_lightmap_uv;
layout(location = 6) in float mesh_island;

out vec3 offset;
out vec3 vertex_normal;
out vec4 uvs;
out vec4 vertex_color;
out vec2 lightmap_uv;
flat out float island;

#ifdef GOURAUD
uniform vec4 base_color;
uniform vec2 metallic_roughness;

// A vertex has no pixels around it.
vec3 clear_of_walls(vec3 point, vec3 facet, float lift, mat2x3 ellipse) {
    return point + lift * facet;
}
#endif

void main() {
    offset = (offset_from_mesh * vec4(mesh_position, 1.0)).xyz;
    vertex_normal = normal_from_mesh * mesh_normal;
    uvs = vec4(mesh_uv0, mesh_uv1);
    vertex_color = mesh_color;
    lightmap_uv = libprobe_lightmap_uv(mesh_lightmap_uv, lightmap_rectangle);
    island = mesh_island + 97.0 * lightmap_rectangle.z + 61.0 * lightmap_rectangle.w;
#ifdef GOURAUD
    Surface surface = Surface(offset, vertex_normal, vertex_normal, base_color.rgb, metallic_roughness.x,
                              metallic_roughness.y, blinn_phong, true, vec2(0.0), vec4(0.0));
    vertex_color.rgb = reflected_light(surface);
#endif
    gl_ClipDistance[0] = dot(cutting_plane, vec4(offset, 1.0));
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
