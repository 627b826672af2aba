// One of the sun's depth maps as the two moments that VSSM filters.

uniform sampler2DArray sun_depths;
uniform int layer;
uniform float sun_depth_range;
uniform float origin;  // Metres. Near the receivers, since a square keeps too few digits of a large depth.

out vec2 moments;

void main() {
    float z = texelFetch(sun_depths, ivec3(gl_FragCoord.xy, layer), 0).r * sun_depth_range - origin;
    moments = vec2(z, z * z);
}
