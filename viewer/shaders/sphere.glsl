// The fragment's half of sphere.vert.

uniform mat4 clip_from_offset;

in vec3 offset;
flat in vec4 sphere;

// Writes the depth of the sphere at this pixel and returns its normal, or discards a pixel that misses it.
vec3 sphere_normal() {
    vec3 ray = normalize(offset);
    vec3 nearest = ray * dot(ray, sphere.xyz) - sphere.xyz;
    float inside = sphere.w * sphere.w - dot(nearest, nearest);
    if (inside < 0.0) discard;
    vec3 from_center = nearest - ray * sqrt(inside);
    vec4 clip = clip_from_offset * vec4(sphere.xyz + from_center, 1.0);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
    return from_center / sphere.w;
}
