// The G-buffer, and what a pixel learns from those around it.

uniform sampler2D emission_diffuse, offset_tag, normal_roughness, facet_metallic, color_alpha, lightmap;
uniform mat4 clip_from_offset;
uniform float pixel_angle;  // The width of a pixel, 1 m in front of the eye.

// The plane of the triangle that a pixel shows.
struct Face {
    vec3 point, facet;
    bool is_level;  // And neither the sky nor the character.
};

Face face_at(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), textureSize(offset_tag, 0) - 1);
    vec4 place = texelFetch(offset_tag, pixel, 0);
    return Face(place.xyz, texelFetch(facet_metallic, pixel, 0).xyz, place.w > 0.0);
}

// Metres by which the rasterizer can misplace a point along its face. OpenGL snaps vertices to a 16th of a pixel at
// worst.
float snapping_error(vec3 point, vec3 facet) {
    return pixel_angle / 16.0 * dot(point, point) / max(abs(dot(point, facet)), 1e-20);
}

// The pixel whose surface `pixel` is to show.
//
// Where two pieces butt, their buried ends reach the very plane of the wall, and win the depth test or show through a
// crack at the odd pixel. No light reaches them. Such a face is one pixel wide, and seen just where it meets the plane
// of the next pixel, so that pixel is as true a sample of the place.
ivec2 shown_pixel(ivec2 pixel) {
    const float same_facing = 0.9;  // A cosine. Planes that are nearly one meet in no sharp line.
    Face own = face_at(pixel);
    float error = own.is_level ? snapping_error(own.point, own.facet) : 0.0;
    ivec2 shown = pixel;
    for (int axis = 0; axis < 2; ++axis) {
        ivec2 across = ivec2(axis, 1 - axis);
        Face before = face_at(pixel - across), after = face_at(pixel + across);
        if (max(dot(own.facet, before.facet), dot(own.facet, after.facet)) > same_facing) continue;
        if (before.is_level && abs(dot(own.point - before.point, before.facet)) < error) shown = pixel - across;
        if (after.is_level && abs(dot(own.point - after.point, after.facet)) < error) shown = pixel + across;
    }
    return shown;
}

// As shadows.glsl declares it. A wall that cuts the ellipse hides a part of its rim, so the pixels there show the wall.
vec3 clear_of_walls(vec3 point, vec3 facet, float lift, mat2x3 ellipse) {
    vec3 center = point + lift * facet;
    vec4 clip = clip_from_offset * vec4(center, 1.0);
    if (clip.w <= 0.0) return center;
    vec2 screen = clip.xy / clip.w, half_size = 0.5 * vec2(textureSize(offset_tag, 0));
    mat2x4 axes = mat3x4(clip_from_offset) * ellipse;
    mat2 on_screen = mat2((axes[0].xy - screen * axes[0].w) * half_size, (axes[1].xy - screen * axes[1].w) * half_size);
    float error = snapping_error(point, facet);

    // The outer ring holds the ellipse. The inner ones, each half as wide, find a ledge that is narrower than that.
    const int directions = 8, rings = 3;
    vec2 last_away = vec2(0.0);
    for (int i = 0; i < directions * rings; ++i) {
        // A pixel beyond the ring's farthest point in this direction.
        float angle = 2.0 * pi * float(i) / float(directions), scale = exp2(float(1 - i / directions));
        vec2 outward = vec2(cos(angle), sin(angle)), farthest = outward * on_screen;
        vec2 rim = scale / clip.w * on_screen * farthest / max(length(farthest), 1e-20) + outward;
        Face wall = face_at(ivec2(clamp((screen + 1.0) * half_size + rim, vec2(0.0), 2.0 * half_size)));

        // In a crease, each face is in front of the other.
        vec3 apart = wall.point - point;
        bool is_crease = wall.is_level && dot(apart, facet) > 0.0 && dot(apart, wall.facet) < error;
        // In the plane where the ellipse is the unit disc, the wall is a line with this normal.
        vec2 away = wall.facet * ellipse;
        float reach = length(away), overlap = reach - dot(center - wall.point, wall.facet);
        if (!is_crease || overlap <= 0.0 || reach == 0.0) continue;

        // In a corner it slides along the last wall, so as not to go back into that.
        vec2 heading = away - last_away * min(dot(away, last_away), 0.0);
        float speed = length(heading);
        // By its whole width at most: a sharper wedge has no room for it nearby.
        if (speed > 0.0) center += ellipse * heading / speed * min(overlap / speed, 2.0);
        last_away = away / reach;
    }
    return center;
}
