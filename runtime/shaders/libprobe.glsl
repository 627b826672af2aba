// libprobe's light probes on the GPU: the 32-bit probe, the leak guard and overlapping volumes.
// GLSL 3.30, for any stage. MIT licence.
//
//     LibprobeSh light = libprobe_sample(world_position);
//     vec3 radiance = albedo / libprobe_pi * libprobe_irradiance(light, world_normal);
//
// Upload libprobe::runtime::gpu_buffer() as an RGBA32UI buffer texture, and bind it to `libprobe_buffer`. To keep the
// rows anywhere else, such as in a storage buffer, define LIBPROBE_ROW(index) to give one as a uvec4.
//
// World space is glTF's: right-handed, +Y up, metres. Names that contain "impl" are private, and may change.

#ifndef LIBPROBE_ROW
uniform usamplerBuffer libprobe_buffer;
#define LIBPROBE_ROW(index) texelFetch(libprobe_buffer, index)
#endif

// Incoming radiance in cd/m^2. Column i is the RGB coefficient of (y0, y1 * y, y1 * z, y1 * x)[i].
#define LibprobeSh mat4x3

const float libprobe_pi = 3.14159265;
const float libprobe_sh_y0 = 0.28209479, libprobe_sh_y1 = 0.48860251;

// ---------------------------------------------------------------------------------------------------------------------
// From a sample to irradiance: in lux, never negative, for a normal of unit length.

vec3 libprobe_impl_linear_irradiance(LibprobeSh light, vec3 normal) {
    return libprobe_pi * (light * vec4(libprobe_sh_y0, 2.0 / 3.0 * libprobe_sh_y1 * normal.yzx));
}

float libprobe_impl_luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

vec3 libprobe_irradiance(LibprobeSh light, vec3 normal) {
    return max(libprobe_impl_linear_irradiance(light, normal), 0.0);
}

// Adds a quadratic zonal term, guessed from the linear ones (Roughton et al., "ZH3: Quadratic Zonal Harmonics", 2024).
vec3 libprobe_irradiance_zh3(LibprobeSh light, vec3 normal) {
    mat3 band1 = mat3(light[3], light[1], light[2]);
    vec3 axis = vec3(0.2126, 0.7152, 0.0722) * band1;
    if (dot(axis, axis) == 0.0) return libprobe_irradiance(light, normal);
    axis = normalize(axis);
    vec3 band0 = max(light[0], 1e-30);
    vec3 ratio = min(abs(band1 * axis), band0 * (libprobe_sh_y1 / libprobe_sh_y0)) / band0;
    vec3 zonal = band0 * ratio * (0.08 + 0.6 * ratio);
    float cosine = dot(axis, normal), basis = 0.31539157 * (3.0 * cosine * cosine - 1.0);
    return max(libprobe_impl_linear_irradiance(light, normal) + libprobe_pi / 4.0 * basis * zonal, 0.0);
}

// Blends the irradiance along the three axes toward the normal, as engines with an ambient cube do.
vec3 libprobe_irradiance_ambient_cube(LibprobeSh light, vec3 normal) {
    vec3 side = sign(normal), weights = normal * normal;
    return weights.x * libprobe_irradiance(light, vec3(side.x, 0.0, 0.0)) +
           weights.y * libprobe_irradiance(light, vec3(0.0, side.y, 0.0)) +
           weights.z * libprobe_irradiance(light, vec3(0.0, 0.0, side.z));
}

// ---------------------------------------------------------------------------------------------------------------------
// The buffer. Row 0 starts with the number of volumes, and six rows for each follow.

struct LibprobeImplVolume {
    vec3 low, high;        // The first and the last lattice point.
    int rank;              // 0 for the finest volume.
    vec3 cells_per_metre;  // 0 along an axis with one probe.
    float sharpness;       // Of the leak guard's edges.
    ivec3 counts;
    int extra_count;  // Probes off the lattice, in spaces too narrow for it. Their light follows the lattice's.
    // The first rows of its arrays. `brightness` is 0 for probes stored as floats, and `slots` is 0 with no leak guard.
    int probes, brightness, patterns;
    int slots, windows, reaches, extras;
};

LibprobeImplVolume libprobe_impl_volume(int index) {
    int row = 1 + 6 * index;
    uvec4 low = LIBPROBE_ROW(row), high = LIBPROBE_ROW(row + 1);
    vec4 scale = uintBitsToFloat(LIBPROBE_ROW(row + 2));
    ivec4 counts = ivec4(LIBPROBE_ROW(row + 3));
    ivec4 light = ivec4(LIBPROBE_ROW(row + 4)), guard = ivec4(LIBPROBE_ROW(row + 5));
    return LibprobeImplVolume(uintBitsToFloat(low.xyz), uintBitsToFloat(high.xyz), int(low.w), scale.xyz, scale.w,
                              counts.xyz, counts.w, light.x, light.y, light.z, guard.x, guard.y, guard.z, guard.w);
}

// An element of an array of 32-bit words.
uint libprobe_impl_word(int first_row, int index) {
    return LIBPROBE_ROW(first_row + (index >> 2))[index & 3];
}

// ---------------------------------------------------------------------------------------------------------------------
// One probe, as its 12 floats in three vectors.

// The low byte of the word picks a brightness, and each other byte a row from one of three codebooks. The rows add as
// integers, and each word of the sum holds three signed fixed-point numbers, of 11, 11 and 10 bits.
mat3x4 libprobe_impl_probe(LibprobeImplVolume volume, int index) {
    if (volume.brightness == 0) {
        int row = volume.probes + 3 * index;
        return mat3x4(uintBitsToFloat(LIBPROBE_ROW(row)), uintBitsToFloat(LIBPROBE_ROW(row + 1)),
                      uintBitsToFloat(LIBPROBE_ROW(row + 2)));
    }
    ivec4 bytes = ivec4(uvec4(libprobe_impl_word(volume.probes, index)) >> uvec4(0u, 8u, 16u, 24u)) & 255;
    uvec4 sum = LIBPROBE_ROW(volume.patterns + bytes.y) + LIBPROBE_ROW(volume.patterns + 256 + bytes.z) +
                LIBPROBE_ROW(volume.patterns + 512 + bytes.w);
    mat3x4 pattern = mat3x4(ivec4(sum), ivec4(sum << 11), ivec4(sum << 22)) * exp2(-30.0);
    return pattern * uintBitsToFloat(libprobe_impl_word(volume.brightness, bytes.x));
}

// ---------------------------------------------------------------------------------------------------------------------
// The leak guard. A probe near geometry has a reach: the part of its cells that it may light.

// A probe's byte of leak data. The low six bits pick its reach, and the others are flags of the cell that it starts.
const int libprobe_impl_has_extras = 0x40, libprobe_impl_guarded = 0x80;

int libprobe_impl_slot(LibprobeImplVolume volume, int index) {
    return int(libprobe_impl_word(volume.slots, index >> 2) >> (8 * (index & 3))) & 255;
}

// From 0 to 1, at `offset` cells from the lattice point. Each of four planes lowers a depth to its own value, and may
// then negate it, which spells any chain of unions and intersections of half-spaces.
float libprobe_impl_reach(uvec4 planes, vec3 offset, float sharpness) {
    ivec4 bits = ivec4(planes);
    vec4 heights = vec4((bits >> 1 & 127) - 64) * offset.x + vec4((bits >> 8 & 127) - 64) * offset.y +
                   vec4((bits >> 15 & 127) - 64) * offset.z + vec4(bits >> 22) / 4.0;
    vec4 signs = vec4(1 - 2 * (bits & 1));
    float depth = heights.x * signs.x;
    for (int i = 1; i < 4; ++i) depth = min(depth, heights[i]) * signs[i];
    float ramp = clamp(depth * sharpness + 0.5, 0.0, 1.0);
    return ramp * ramp;
}

uvec4 libprobe_impl_planes(LibprobeImplVolume volume, int index) {
    int window = int(libprobe_impl_word(volume.windows, index >> 6));
    return LIBPROBE_ROW(volume.reaches + window + (libprobe_impl_slot(volume, index) & 63));
}

// An extra probe has two rows: the lattice probe that it stands in for, by which they are sorted, and its reach.
int libprobe_impl_extra_owner(LibprobeImplVolume volume, int extra) {
    return extra < volume.extra_count ? int(LIBPROBE_ROW(volume.extras + 2 * extra).x) : -1;
}

int libprobe_impl_first_extra(LibprobeImplVolume volume, int owner) {
    int low = 0, high = volume.extra_count;
    while (low < high) {
        int middle = (low + high) >> 1;
        if (libprobe_impl_extra_owner(volume, middle) < owner) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// ---------------------------------------------------------------------------------------------------------------------
// One volume.

struct LibprobeImplCorner {
    int probe;
    vec3 offset;   // From the corner to the point, in cells.
    float weight;  // Trilinear.
};

// Corner k of the cell around a point, which is clamped to the volume. Bits 0, 1 and 2 of k step along x, y and z.
LibprobeImplCorner libprobe_impl_corner(LibprobeImplVolume volume, vec3 position, int k) {
    ivec3 last = volume.counts - 1, steps = ivec3(k, k >> 1, k >> 2) & 1;
    vec3 at = clamp((position - volume.low) * volume.cells_per_metre, vec3(0.0), vec3(last));
    ivec3 corner = clamp(ivec3(at), ivec3(0), max(last - 1, 0)) + steps, probe = min(corner, last);
    vec3 offset = at - vec3(corner), weights = 1.0 - abs(offset);
    return LibprobeImplCorner(probe.x + volume.counts.x * (probe.y + volume.counts.y * probe.z), offset,
                              weights.x * weights.y * weights.z);
}

mat3x4 libprobe_impl_sample_volume(LibprobeImplVolume volume, vec3 position) {
    const float extras_threshold = 0.125, least_weight = 1.0 / 1024.0;
    int flags = volume.slots == 0 ? 0 : libprobe_impl_slot(volume, libprobe_impl_corner(volume, position, 0).probe);

    float weights[8], total = 0.0;
    for (int k = 0; k < 8; ++k) {
        LibprobeImplCorner corner = libprobe_impl_corner(volume, position, k);
        weights[k] = corner.weight;
        if ((flags & libprobe_impl_guarded) != 0) {
            uvec4 planes = libprobe_impl_planes(volume, corner.probe);
            weights[k] *= libprobe_impl_reach(planes, corner.offset, volume.sharpness);
        }
        total += weights[k];
    }

    // Extra probes fade in where the corners hardly reach.
    mat3x4 sum = mat3x4(0.0);
    float extras_share = (flags & libprobe_impl_has_extras) != 0 ? 1.0 - total / extras_threshold : 0.0;
    for (int k = 0; k < 8 && extras_share > 0.0; ++k) {
        LibprobeImplCorner corner = libprobe_impl_corner(volume, position, k);
        for (int extra = libprobe_impl_first_extra(volume, corner.probe);
             libprobe_impl_extra_owner(volume, extra) == corner.probe; ++extra) {
            uvec4 planes = LIBPROBE_ROW(volume.extras + 2 * extra + 1);
            float weight = extras_share * corner.weight * libprobe_impl_reach(planes, corner.offset, volume.sharpness);
            sum += weight * libprobe_impl_probe(volume, volume.counts.x * volume.counts.y * volume.counts.z + extra);
            total += weight;
        }
    }

    // Where nothing reaches, as inside a solid, trilinear weights make up the shortfall.
    float shortfall = max(least_weight - total, 0.0);
    for (int k = 0; k < 8; ++k) {
        LibprobeImplCorner corner = libprobe_impl_corner(volume, position, k);
        float weight = weights[k] + shortfall * corner.weight;
        if (weight > 0.0) sum += weight * libprobe_impl_probe(volume, corner.probe);
    }
    return sum / (total + shortfall);
}

// ---------------------------------------------------------------------------------------------------------------------
// Several volumes. The finer wins, and fades in over one of its cells from each face beyond which the coarser goes on.

bool libprobe_impl_holds(LibprobeImplVolume volume, vec3 position) {
    return clamp(position, volume.low, volume.high) == position;
}

// 0 on a face of `volume` beyond which `other` goes on, and 1 at `widths` from all such faces.
float libprobe_impl_fade(LibprobeImplVolume volume, LibprobeImplVolume other, vec3 widths, vec3 position) {
    vec3 from_low = mix(widths, position - volume.low, lessThan(other.low, volume.low));
    vec3 from_high = mix(widths, volume.high - position, greaterThan(other.high, volume.high));
    vec3 fades = mix(vec3(1.0), min(from_low, from_high) / widths, greaterThan(widths, vec3(0.0)));
    return min(min(fades.x, fades.y), min(fades.z, 1.0));
}

float libprobe_impl_finer_share(LibprobeImplVolume fine, LibprobeImplVolume coarse, vec3 position) {
    vec3 widths = (fine.high - fine.low) / vec3(max(fine.counts - 1, 2));
    float in_fine = libprobe_impl_fade(fine, coarse, widths, position);
    float total = mix(libprobe_impl_fade(coarse, fine, widths, position), 1.0, in_fine);
    return total > 0.0 ? in_fine / total : 1.0;
}

// Not yet divided by the sum over all volumes. The finest that holds the point never has 0.
float libprobe_impl_share(LibprobeImplVolume volume, int volume_count, vec3 position) {
    float share = 1.0, least = 1e-9;
    for (int i = 0; i < volume_count; ++i) {
        LibprobeImplVolume other = libprobe_impl_volume(i);
        if (other.rank == volume.rank || !libprobe_impl_holds(other, position)) continue;
        if (volume.rank < other.rank) {
            share *= libprobe_impl_finer_share(volume, other, position);
        } else {
            share *= 1.0 - libprobe_impl_finer_share(other, volume, position);
            least = 0.0;
        }
    }
    return max(share, least);
}

vec3 libprobe_impl_clamp_to_volumes(int volume_count, vec3 position) {
    vec3 nearest = position;
    float least = 0.0;
    for (int i = 0; i < volume_count; ++i) {
        LibprobeImplVolume volume = libprobe_impl_volume(i);
        vec3 clamped = clamp(position, volume.low, volume.high);
        float away = distance(clamped, position);
        if (i == 0 || away < least) {
            least = away;
            nearest = clamped;
        }
    }
    return nearest;
}

// ---------------------------------------------------------------------------------------------------------------------

// The light at a point, as ProbeSet::sample() gives it. Outside every volume the point clamps to the nearest.
// To light a wall, sample 15 cm or more in front of it: that is how near the leak guard holds.
LibprobeSh libprobe_sample(vec3 position) {
    int volume_count = int(LIBPROBE_ROW(0).x);
    position = libprobe_impl_clamp_to_volumes(volume_count, position);
    mat3x4 sum = mat3x4(0.0);
    float total = 0.0;
    for (int i = 0; i < volume_count; ++i) {
        LibprobeImplVolume volume = libprobe_impl_volume(i);
        if (!libprobe_impl_holds(volume, position)) continue;
        float share = libprobe_impl_share(volume, volume_count, position);
        if (share > 0.0) sum += share * libprobe_impl_sample_volume(volume, position);
        total += share;
    }
    return LibprobeSh(sum[0], sum[1], sum[2]) / max(total, 1e-9);
}
