// libprobe's light probes on the GPU: the 32-bit probe, the leak guard, bricks and overlapping volumes.
// GLSL 3.30, for any stage. MIT licence.
//
//     LibprobeSh9 light = libprobe_sample9(world_position);
//     vec3 radiance = albedo / libprobe_pi * libprobe_irradiance9(light, world_normal);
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

// Bands 0 to 2. Coefficient 4 + i is `tint` times band2[i], and coefficient 8 is `tint` times `band2_last`. In a bake
// without band 2, `tint` is 0.
struct LibprobeSh9 {
    LibprobeSh sh;
    vec3 tint;
    vec4 band2;
    float band2_last;
};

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

// Cheaper than libprobe_irradiance(), but it goes dark on the side away from a strong light.
vec3 libprobe_linear_irradiance(LibprobeSh light, vec3 normal) {
    return max(libprobe_impl_linear_irradiance(light, normal), 0.0);
}

// Adds a quadratic zonal term, guessed from the linear ones (Roughton et al., "ZH3: Quadratic Zonal Harmonics", 2024).
vec3 libprobe_irradiance(LibprobeSh light, vec3 normal) {
    mat3 band1 = mat3(light[3], light[1], light[2]);
    vec3 axis = vec3(0.2126, 0.7152, 0.0722) * band1;
    if (dot(axis, axis) == 0.0) return libprobe_linear_irradiance(light, normal);
    axis = normalize(axis);
    vec3 band0 = max(light[0], 1e-30);
    vec3 ratio = min(abs(band1 * axis), band0 * (libprobe_sh_y1 / libprobe_sh_y0)) / band0;
    vec3 zonal = band0 * ratio * (0.08 + 0.6 * ratio);
    float cosine = dot(axis, normal), basis = 0.31539157 * (3.0 * cosine * cosine - 1.0);
    return max(libprobe_impl_linear_irradiance(light, normal) + libprobe_pi / 4.0 * basis * zonal, 0.0);
}

// The same, by the name of its basis.
vec3 libprobe_irradiance_zh3(LibprobeSh light, vec3 normal) {
    return libprobe_irradiance(light, normal);
}

float libprobe_impl_band2_at(LibprobeSh9 light, vec3 w) {
    vec4 basis = vec4(1.09254843 * w.x * w.y, 1.09254843 * w.y * w.z, 0.31539157 * (3.0 * w.z * w.z - 1.0),
                      1.09254843 * w.x * w.z);
    return dot(light.band2, basis) + light.band2_last * 0.54627422 * (w.x * w.x - w.y * w.y);
}

// The best that the sample allows: with band 2, or else as libprobe_irradiance(). The part of the light that may come
// from one direction gets the cosine itself, and so leaves no ring on the far side.
vec3 libprobe_irradiance9(LibprobeSh9 light, vec3 normal) {
    if (light.tint.x + light.tint.y + light.tint.z == 0.0) return libprobe_irradiance(light.sh, normal);
    vec3 lux = libprobe_impl_linear_irradiance(light.sh, normal) +
               light.tint * (libprobe_pi / 4.0 * libprobe_impl_band2_at(light, normal));
    mat3 band1 = mat3(light.sh[3], light.sh[1], light.sh[2]);
    vec3 axis = vec3(0.2126, 0.7152, 0.0722) * band1;
    if (dot(axis, axis) == 0.0) return max(lux, 0.0);
    axis = normalize(axis);
    vec3 by_band2 = light.tint * (0.8 * libprobe_pi * libprobe_impl_band2_at(light, axis));
    vec3 directed = max(min(band1 * axis / libprobe_sh_y1, by_band2), 0.0);
    float cosine = dot(axis, normal);
    return max(lux + directed * (abs(cosine) / 2.0 - (3.0 + 15.0 * cosine * cosine) / 32.0), 0.0);
}

// Blends the irradiance along the three axes toward the normal, as engines with an ambient cube do.
vec3 libprobe_irradiance_ambient_cube(LibprobeSh light, vec3 normal) {
    vec3 side = sign(normal), weights = normal * normal;
    return weights.x * libprobe_irradiance(light, vec3(side.x, 0.0, 0.0)) +
           weights.y * libprobe_irradiance(light, vec3(0.0, side.y, 0.0)) +
           weights.z * libprobe_irradiance(light, vec3(0.0, 0.0, side.z));
}

// ---------------------------------------------------------------------------------------------------------------------
// Arithmetic, as in sh_math.hpp. Samples add with +, scale by a number with *, and so blend as a + (b - a) * share.

LibprobeSh libprobe_tinted(LibprobeSh light, vec3 color) {
    return matrixCompMult(light, outerProduct(color, vec4(1.0)));
}

// The light that came from a direction comes from `rotation` times it.
LibprobeSh libprobe_rotated(LibprobeSh light, mat3 rotation) {
    mat3 band1 = mat3(light[3], light[1], light[2]) * transpose(rotation);
    return LibprobeSh(light[0], band1[1], band1[2], band1[0]);
}

// The sample of a distant light that gives `lux` to a surface facing it. `toward` points at it, and has unit length.
LibprobeSh libprobe_directional_light(vec3 toward, vec3 lux) {
    return outerProduct(lux, vec4(libprobe_sh_y0, libprobe_sh_y1 * toward.yzx));
}

// That of an unshadowed lamp, `offset` metres from the point. A `range` of 0 is unlimited.
LibprobeSh libprobe_point_light(vec3 offset, vec3 candela, float range) {
    float squared = max(dot(offset, offset), 1e-4), reach = range > 0.0 ? squared / (range * range) : 0.0;
    return libprobe_directional_light(offset / max(length(offset), 1e-20),
                                      candela * (max(1.0 - reach * reach, 0.0) / squared));
}

// ---------------------------------------------------------------------------------------------------------------------
// The buffer. Row 0 starts with the number of volumes, row 1 describes their tree and ends with whether the
// probes have band 2, and seven rows for each volume follow.

const int libprobe_impl_occlusion = -1;

// The probes of a grid, or of a region of bricks.
struct LibprobeImplProbes {
    // The first rows of its arrays. `codebooks` is 0 for probes stored as floats, and `slots` is 0 with no leak guard.
    // With `codebooks` at libprobe_impl_occlusion, `light` is their light occlusion, read as the share that is lost.
    int light, codebooks;
    int count;
    int extra_count;  // Probes off the lattice, in spaces too narrow for it. Their light follows the lattice's.
    int slots, windows, reaches, extras;
};

// A cell of such probes. Bits 0, 1 and 2 of a corner's number step along x, y and z.
struct LibprobeImplCell {
    int first;        // The probe at corner 0.
    ivec3 strides;    // From a probe to its neighbours; 0 along an axis with one probe.
    vec3 fraction;    // From corner 0 to the point.
    float sharpness;  // Of the leak guard's edges.
};

struct LibprobeImplVolume {
    int row;
    vec3 low, high;    // The first and the last lattice point.
    int rank;          // 0 for the finest volume.
    float fade_width;  // Metres.
};

LibprobeImplVolume libprobe_impl_volume(int index) {
    int row = 2 + 7 * index;
    uvec4 low = LIBPROBE_ROW(row), high = LIBPROBE_ROW(row + 1);
    return LibprobeImplVolume(row, uintBitsToFloat(low.xyz), uintBitsToFloat(high.xyz), int(low.w),
                              uintBitsToFloat(high.w));
}

// An element of an array of 32-bit words.
uint libprobe_impl_word(int first_row, int index) {
    return LIBPROBE_ROW(first_row + (index >> 2))[index & 3];
}

// ---------------------------------------------------------------------------------------------------------------------
// One probe.

struct LibprobeImplLight {
    mat3x4 floats;  // The 12 of bands 0 and 1.
    vec4 band2;     // Of the mean of the channels.
    float band2_last;
};

LibprobeImplLight libprobe_impl_black() {
    return LibprobeImplLight(mat3x4(0.0), vec4(0.0), 0.0);
}

LibprobeImplLight libprobe_impl_added(LibprobeImplLight sum, LibprobeImplLight term, float weight) {
    return LibprobeImplLight(sum.floats + term.floats * weight, sum.band2 + term.band2 * weight,
                             sum.band2_last + term.band2_last * weight);
}

// The low byte of the word picks a brightness, and each other byte a row from one of three codebooks. The rows add as
// integers, and each word of the sum holds three signed fixed-point numbers, of 11, 11 and 10 bits. A second word holds
// band 2 as five signed numbers of 6 bits.
LibprobeImplLight libprobe_impl_probe(LibprobeImplProbes probes, int index) {
    LibprobeImplLight light = libprobe_impl_black();
    bool has_band2 = LIBPROBE_ROW(1).w != 0u && probes.codebooks != libprobe_impl_occlusion;
    if (probes.codebooks == 0) {
        int row = probes.light + (has_band2 ? 5 : 3) * index;
        light.floats = mat3x4(uintBitsToFloat(LIBPROBE_ROW(row)), uintBitsToFloat(LIBPROBE_ROW(row + 1)),
                              uintBitsToFloat(LIBPROBE_ROW(row + 2)));
        if (!has_band2) return light;
        light.band2 = uintBitsToFloat(LIBPROBE_ROW(row + 3));
        light.band2_last = uintBitsToFloat(LIBPROBE_ROW(row + 4).x);
        return light;
    }
    uint word = libprobe_impl_word(probes.light, has_band2 ? 2 * index : index);
    ivec4 bytes = ivec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 255;
    if (probes.codebooks == libprobe_impl_occlusion) {
        light.floats = mat3x4(vec4(255 - bytes) / 255.0, vec4(0.0), vec4(0.0));
        return light;
    }
    int patterns = probes.codebooks + 64;
    uvec4 sum = LIBPROBE_ROW(patterns + bytes.y) + LIBPROBE_ROW(patterns + 256 + bytes.z) +
                LIBPROBE_ROW(patterns + 512 + bytes.w);
    float brightness = uintBitsToFloat(libprobe_impl_word(probes.codebooks, bytes.x));
    light.floats = mat3x4(ivec4(sum), ivec4(sum << 11), ivec4(sum << 22)) * exp2(-30.0) * brightness;
    if (!has_band2) return light;
    uint fields = libprobe_impl_word(probes.light, 2 * index + 1);
    float unit = 2.25 / 31.0 * brightness;
    light.band2 = vec4(ivec4(uvec4(fields) << uvec4(0u, 6u, 12u, 18u)) >> 26) * unit;
    light.band2_last = float(int(fields << 24) >> 26) * unit;
    return light;
}

// ---------------------------------------------------------------------------------------------------------------------
// The leak guard. A probe near geometry has a reach: the part of its cells that it may light.

// A probe's byte of leak data. The low six bits pick its reach, and the others are flags of the cell that it starts.
const int libprobe_impl_has_extras = 0x40, libprobe_impl_guarded = 0x80;

int libprobe_impl_slot(LibprobeImplProbes probes, int index) {
    return int(libprobe_impl_word(probes.slots, index >> 2) >> (8 * (index & 3))) & 255;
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

uvec4 libprobe_impl_planes(LibprobeImplProbes probes, int index) {
    int window = int(libprobe_impl_word(probes.windows, index >> 6));
    return LIBPROBE_ROW(probes.reaches + window + (libprobe_impl_slot(probes, index) & 63));
}

// An extra probe has two rows: the lattice probe that it stands in for, by which they are sorted, and its reach.
int libprobe_impl_extra_owner(LibprobeImplProbes probes, int extra) {
    return extra < probes.extra_count ? int(LIBPROBE_ROW(probes.extras + 2 * extra).x) : -1;
}

int libprobe_impl_first_extra(LibprobeImplProbes probes, int owner) {
    int low = 0, high = probes.extra_count;
    while (low < high) {
        int middle = (low + high) >> 1;
        if (libprobe_impl_extra_owner(probes, middle) < owner) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// ---------------------------------------------------------------------------------------------------------------------
// One cell.

struct LibprobeImplCorner {
    int probe;
    vec3 offset;   // From the corner to the point, in cells.
    float weight;  // Trilinear.
};

LibprobeImplCorner libprobe_impl_corner(LibprobeImplCell cell, int k) {
    ivec3 steps = ivec3(k, k >> 1, k >> 2) & 1, moves = steps * cell.strides;
    vec3 offset = cell.fraction - vec3(steps), weights = 1.0 - abs(offset);
    return LibprobeImplCorner(cell.first + moves.x + moves.y + moves.z, offset, weights.x * weights.y * weights.z);
}

LibprobeImplLight libprobe_impl_sample_cell(LibprobeImplProbes probes, LibprobeImplCell cell) {
    const float extras_threshold = 0.125, least_weight = 1.0 / 1024.0;
    int flags = probes.slots == 0 ? 0 : libprobe_impl_slot(probes, cell.first);

    float weights[8], total = 0.0;
    for (int k = 0; k < 8; ++k) {
        LibprobeImplCorner corner = libprobe_impl_corner(cell, k);
        weights[k] = corner.weight;
        if ((flags & libprobe_impl_guarded) != 0) {
            uvec4 planes = libprobe_impl_planes(probes, corner.probe);
            weights[k] *= libprobe_impl_reach(planes, corner.offset, cell.sharpness);
        }
        total += weights[k];
    }

    // Extra probes fade in where the corners hardly reach.
    LibprobeImplLight sum = libprobe_impl_black();
    float extras_share = (flags & libprobe_impl_has_extras) != 0 ? 1.0 - total / extras_threshold : 0.0;
    for (int k = 0; k < 8 && extras_share > 0.0; ++k) {
        LibprobeImplCorner corner = libprobe_impl_corner(cell, k);
        for (int extra = libprobe_impl_first_extra(probes, corner.probe);
             libprobe_impl_extra_owner(probes, extra) == corner.probe; ++extra) {
            uvec4 planes = LIBPROBE_ROW(probes.extras + 2 * extra + 1);
            float weight = extras_share * corner.weight * libprobe_impl_reach(planes, corner.offset, cell.sharpness);
            sum = libprobe_impl_added(sum, libprobe_impl_probe(probes, probes.count + extra), weight);
            total += weight;
        }
    }

    // Where nothing reaches, as inside a solid, trilinear weights make up the shortfall.
    float shortfall = max(least_weight - total, 0.0);
    for (int k = 0; k < 8; ++k) {
        LibprobeImplCorner corner = libprobe_impl_corner(cell, k);
        float weight = weights[k] + shortfall * corner.weight;
        if (weight > 0.0) sum = libprobe_impl_added(sum, libprobe_impl_probe(probes, corner.probe), weight);
    }
    return libprobe_impl_added(libprobe_impl_black(), sum, 1.0 / (total + shortfall));
}

// ---------------------------------------------------------------------------------------------------------------------
// One volume. The finest brick that holds a point fades into coarser ones where its level ends, and at last into the
// volume's grid.

// A point's way through the bricks.
struct LibprobeImplDescent {
    int region;  // Its first row, from which all its own rows count.
    int brick;   // -1 once only the grid is left.
    ivec3 cell;  // In the finest cells.
    vec3 within;
    float spacing, sharpness;  // Of the finest cells.
    int codebooks;
};

LibprobeImplDescent libprobe_impl_find_brick(int row, vec3 position) {
    vec4 low = uintBitsToFloat(LIBPROBE_ROW(row)), high = uintBitsToFloat(LIBPROBE_ROW(row + 1));
    vec4 origin = uintBitsToFloat(LIBPROBE_ROW(row + 2));
    ivec4 first = ivec4(LIBPROBE_ROW(row + 3)), counts = ivec4(LIBPROBE_ROW(row + 4));
    vec3 place = (clamp(position, low.xyz, high.xyz) - origin.xyz) * high.w;
    ivec3 cell = ivec3(floor(place)), at = clamp((cell >> (first.w + 2)) - first.xyz, ivec3(0), counts.xyz - 1);
    int region = int(libprobe_impl_word(row + 5, at.x + counts.x * (at.y + counts.y * at.z)));

    // Each node cuts its cube in 4 x 4 x 4. An entry is a brick, -1, or this bit with the index of another node.
    const int node_bit = 1 << 30;
    int entry = region == 0 ? -1 : node_bit;
    for (int shift = first.w; entry >= node_bit; shift -= 2) {
        at = cell >> shift & 3;
        entry = int(libprobe_impl_word(region + 2, entry - node_bit + at.x + 4 * at.y + 16 * at.z));
    }
    return LibprobeImplDescent(region, entry, cell, place - floor(place), low.w, origin.w, counts.w);
}

// From 0 to 1, by the distance to the nearest of the 26 neighbours for which `ends` has a bit.
float libprobe_impl_brick_fade(int ends, vec3 local) {
    const float fade_width = 0.375;
    vec3 distances = min(local, 4.0 - local) / fade_width;
    ivec3 steps = (2 * ivec3(greaterThan(local, vec3(2.0))) - 1) * ivec3(1, 3, 9);
    float nearest = 1.0;
    for (int k = 1; k < 8; ++k) {
        ivec3 axes = ivec3(k, k >> 1, k >> 2) & 1, moves = axes * steps;
        vec3 along = distances * vec3(axes);
        bool is_end = (ends >> (13 + moves.x + moves.y + moves.z) & 1) != 0;
        if (is_end) nearest = min(nearest, max(along.x, max(along.y, along.z)));
    }
    return nearest;
}

// Gives the cell in the descent's brick, and that brick's share of what is left. Moves on to the next coarser one.
float libprobe_impl_brick_cell(inout LibprobeImplDescent descent, out LibprobeImplProbes probes,
                               out LibprobeImplCell cell) {
    int row = descent.region;
    ivec4 arrays = ivec4(LIBPROBE_ROW(row)), guard = ivec4(LIBPROBE_ROW(row + 1));
    probes = LibprobeImplProbes(row + arrays.x, descent.codebooks, arrays.z, arrays.w, guard.x == 0 ? 0 : row + guard.x,
                                row + guard.y, row + guard.z, row + guard.w);
    ivec3 brick = ivec3(LIBPROBE_ROW(row + arrays.y + descent.brick).xyz);  // Its level, its ends and its parent.
    float size = float(1 << brick.x);
    vec3 local = (vec3(descent.cell & ((4 << brick.x) - 1)) + descent.within) / size;
    ivec3 at = min(ivec3(local), 3);
    cell = LibprobeImplCell(125 * descent.brick + at.x + 5 * at.y + 25 * at.z, ivec3(1, 5, 25), local - vec3(at),
                            descent.sharpness * max(1.0, descent.spacing * size));
    descent.brick = brick.z;
    return libprobe_impl_brick_fade(brick.y, local);
}

// Clamps to the grid.
void libprobe_impl_grid_cell(LibprobeImplVolume volume, vec3 position, out LibprobeImplProbes probes,
                             out LibprobeImplCell cell) {
    vec4 scale = uintBitsToFloat(LIBPROBE_ROW(volume.row + 2));  // Cells in a metre, and the sharpness.
    ivec3 counts = ivec3(LIBPROBE_ROW(volume.row + 3).xyz), last = counts - 1;
    ivec4 light = ivec4(LIBPROBE_ROW(volume.row + 4)), guard = ivec4(LIBPROBE_ROW(volume.row + 5));
    probes = LibprobeImplProbes(light.x, light.y, light.z, light.w, guard.x, guard.y, guard.z, guard.w);
    vec3 place = clamp((position - volume.low) * scale.xyz, vec3(0.0), vec3(last));
    ivec3 at = clamp(ivec3(place), ivec3(0), max(last - 1, 0));
    ivec3 strides = ivec3(1, counts.x, counts.x * counts.y) * min(last, 1), moves = at * strides;
    cell = LibprobeImplCell(moves.x + moves.y + moves.z, strides, place - vec3(at), scale.w);
}

LibprobeImplLight libprobe_impl_sample_volume(LibprobeImplVolume volume, vec3 position, bool is_occlusion) {
    int bricks = int(LIBPROBE_ROW(volume.row + 6).y);
    LibprobeImplDescent descent = LibprobeImplDescent(0, -1, ivec3(0), vec3(0.0), 0.0, 0.0, 0);
    if (bricks != 0) descent = libprobe_impl_find_brick(bricks, position);
    LibprobeImplLight sum = libprobe_impl_black();
    for (float rest = 1.0; rest > 0.0;) {
        LibprobeImplProbes probes;
        LibprobeImplCell cell;
        float share = rest;
        bool is_brick = descent.brick >= 0;
        if (is_brick) {
            share *= libprobe_impl_brick_cell(descent, probes, cell);
        } else {
            libprobe_impl_grid_cell(volume, position, probes, cell);
        }
        // The first brick of a region says where its occlusion is, as a volume's counts do. 0 for none.
        int occlusion = 0;
        if (is_occlusion) {
            int region = is_brick ? descent.region : 0;
            occlusion = int(LIBPROBE_ROW(is_brick ? region + int(LIBPROBE_ROW(region).y) : volume.row + 3).w);
            probes.light = region + occlusion;
            probes.codebooks = libprobe_impl_occlusion;
        }
        if (share > 0.0 && (!is_occlusion || occlusion != 0))
            sum = libprobe_impl_added(sum, libprobe_impl_sample_cell(probes, cell), share);
        rest -= share;
    }
    return sum;
}

// ---------------------------------------------------------------------------------------------------------------------
// Several volumes. The finest that holds a point wins, and beyond its faces it fades out, but not through a wall.

const int libprobe_impl_most_volumes = 8;

struct LibprobeImplShares {
    int count;
    int volumes[libprobe_impl_most_volumes];  // The finest first.
    float shares[libprobe_impl_most_volumes];
};

// The tree of the volumes is in the order of a depth-first walk.
struct LibprobeImplNode {
    float away;  // Metres from a point to its box.
    int next;    // The node after all that are below this one.
    int volume;  // -1 unless it is a leaf.
};

LibprobeImplNode libprobe_impl_node(int index, vec3 position) {
    int row = int(LIBPROBE_ROW(1).x) + 2 * index;
    uvec4 low = LIBPROBE_ROW(row), high = LIBPROBE_ROW(row + 1);
    vec3 nearest = clamp(position, uintBitsToFloat(low.xyz), uintBitsToFloat(high.xyz));
    return LibprobeImplNode(distance(nearest, position), int(low.w), int(high.w));
}

void libprobe_impl_list_volumes(vec3 position, inout LibprobeImplShares list) {
    for (int i = 0, end = int(LIBPROBE_ROW(1).y); i < end;) {
        LibprobeImplNode node = libprobe_impl_node(i, position);
        i = node.away > 0.0 ? node.next : i + 1;
        if (node.away > 0.0 || node.volume < 0) continue;
        int place = list.count, rank = libprobe_impl_volume(node.volume).rank;
        for (; place > 0 && libprobe_impl_volume(list.volumes[place - 1]).rank > rank; --place) {
            if (place < libprobe_impl_most_volumes) list.volumes[place] = list.volumes[place - 1];
        }
        if (place < libprobe_impl_most_volumes) list.volumes[place] = node.volume;
        list.count = min(list.count + 1, libprobe_impl_most_volumes);
    }
}

// From 0 behind a wall to 1. Each face of a border has a map of how far one can go straight out from it.
float libprobe_impl_openness(LibprobeImplVolume volume, vec3 position) {
    int row = int(LIBPROBE_ROW(volume.row + 6).x);
    uvec4 header = LIBPROBE_ROW(row);
    ivec3 counts = ivec3(header.xyz), sizes = counts.yzx * counts.zxy;
    vec3 nearest = clamp(position, volume.low, volume.high), beyond = position - nearest;
    vec3 place = (nearest - volume.low) / max(volume.high - volume.low, 1e-30) * vec3(counts - 1);
    ivec3 at = min(ivec3(place), counts - 2);
    vec3 fraction = place - vec3(at), steps = abs(beyond) / uintBitsToFloat(header.w);
    float product = 1.0;
    for (int axis = 0, start = 0; axis < 3; start += 2 * sizes[axis], ++axis) {
        if (beyond[axis] == 0.0) continue;
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        ivec4 points = start + (beyond[axis] > 0.0 ? sizes[axis] : 0) + at[u] + ivec4(0, 1, 0, 1) +
                       counts[u] * (at[v] + ivec4(0, 0, 1, 1));
        vec4 passes;
        for (int k = 0; k < 4; ++k) {
            uint free = libprobe_impl_word(row + 1, points[k] >> 1) >> (16 * (points[k] & 1)) & 0xffffu;
            passes[k] = free == 0xffffu ? 1.0 : clamp(1.0 + (float(free) - steps[axis]) / 4.0, 0.0, 1.0);
        }
        vec2 pairs = mix(passes.xz, passes.yw, fraction[u]);
        product *= mix(pairs.x, pairs.y, fraction[v]);
    }
    return product;
}

// A volume behind a wall counts as farther.
float libprobe_impl_hindered_distance(int index, vec3 position) {
    LibprobeImplVolume volume = libprobe_impl_volume(index);
    float away = distance(clamp(position, volume.low, volume.high), position);
    if (LIBPROBE_ROW(1).z == 0u) return away;
    return away + (1.0 - libprobe_impl_openness(volume, position)) * (3.0 * away + 16.0 * volume.fade_width);
}

int libprobe_impl_nearest_volume(vec3 position) {
    // A first guess, straight down the tree, lets the search pass most nodes by.
    int guess = 0;
    while (libprobe_impl_node(guess, position).volume < 0) {
        LibprobeImplNode first = libprobe_impl_node(guess + 1, position);
        guess = first.away <= libprobe_impl_node(first.next, position).away ? guess + 1 : first.next;
    }
    int nearest = libprobe_impl_node(guess, position).volume;
    float least = libprobe_impl_hindered_distance(nearest, position);
    for (int i = 0, end = int(LIBPROBE_ROW(1).y); i < end;) {
        LibprobeImplNode node = libprobe_impl_node(i, position);
        i = node.away > least ? node.next : i + 1;
        if (node.away > least || node.volume < 0) continue;
        float away = libprobe_impl_hindered_distance(node.volume, position);
        if (away < least || (away == least && node.volume < nearest)) nearest = node.volume;
        least = min(least, away);
    }
    return nearest;
}

void libprobe_impl_share_by_borders(vec3 position, inout LibprobeImplShares list) {
    float rest = 1.0;
    for (int i = 0; i < list.count; ++i) {
        LibprobeImplVolume volume = libprobe_impl_volume(list.volumes[i]);
        float away = distance(clamp(position, volume.low, volume.high), position);
        list.shares[i] = rest * max(1.0 - away / volume.fade_width, 0.0);
        if (away > 0.0 && list.shares[i] > 0.0) list.shares[i] *= libprobe_impl_openness(volume, position);
        rest -= list.shares[i];
    }
    if (rest <= 0.0) return;
    int nearest = libprobe_impl_nearest_volume(position), place = 0;
    while (place < list.count && list.volumes[place] != nearest) ++place;
    if (place == list.count && place < libprobe_impl_most_volumes) {
        list.volumes[list.count] = nearest;
        list.shares[list.count++] = 0.0;
    }
    list.shares[min(place, list.count - 1)] += rest;
}

// Volumes without borders know of no walls. There the finer fades in within its own faces: from 0 on a face of `volume`
// beyond which `other` goes on, to 1 at `widths` from all such faces.
float libprobe_impl_fade(LibprobeImplVolume volume, LibprobeImplVolume other, vec3 widths, vec3 position) {
    vec3 from_low = mix(widths, position - volume.low, lessThan(other.low, volume.low));
    vec3 from_high = mix(widths, volume.high - position, greaterThan(other.high, volume.high));
    vec3 fades = mix(vec3(1.0), min(from_low, from_high) / widths, greaterThan(widths, vec3(0.0)));
    return min(min(fades.x, fades.y), min(fades.z, 1.0));
}

float libprobe_impl_finer_share(LibprobeImplVolume fine, LibprobeImplVolume coarse, vec3 position) {
    vec3 widths = (fine.high - fine.low) / vec3(max(ivec3(LIBPROBE_ROW(fine.row + 3).xyz) - 1, 2));
    float in_fine = libprobe_impl_fade(fine, coarse, widths, position);
    float total = mix(libprobe_impl_fade(coarse, fine, widths, position), 1.0, in_fine);
    return total > 0.0 ? in_fine / total : 1.0;
}

void libprobe_impl_share_by_overlap(inout vec3 position, inout LibprobeImplShares list) {
    if (list.count == 0) {
        LibprobeImplVolume nearest = libprobe_impl_volume(libprobe_impl_nearest_volume(position));
        position = clamp(position, nearest.low, nearest.high);
        libprobe_impl_list_volumes(position, list);
    }
    for (int coarse = 0; coarse < list.count; ++coarse) {
        list.shares[coarse] = 1.0;
        for (int fine = 0; fine < coarse; ++fine) {
            float share = libprobe_impl_finer_share(libprobe_impl_volume(list.volumes[fine]),
                                                    libprobe_impl_volume(list.volumes[coarse]), position);
            list.shares[fine] *= share;
            list.shares[coarse] *= 1.0 - share;
        }
    }
    list.shares[0] = max(list.shares[0], 1e-9);
}

LibprobeImplLight libprobe_impl_sample_level(vec3 position, bool is_occlusion) {
    LibprobeImplShares list;
    list.count = int(LIBPROBE_ROW(0).x);
    list.volumes[0] = 0;
    list.shares[0] = 1.0;
    if (list.count > 1) {
        list.count = 0;
        libprobe_impl_list_volumes(position, list);
        if (LIBPROBE_ROW(1).z != 0u) {
            libprobe_impl_share_by_borders(position, list);
        } else {
            libprobe_impl_share_by_overlap(position, list);
        }
    }
    LibprobeImplLight sum = libprobe_impl_black();
    float total = 0.0;
    for (int i = 0; i < list.count; ++i) {
        float share = list.shares[i];
        if (share > 0.0) {
            LibprobeImplVolume volume = libprobe_impl_volume(list.volumes[i]);
            sum = libprobe_impl_added(sum, libprobe_impl_sample_volume(volume, position, is_occlusion), share);
        }
        total += share;
    }
    return libprobe_impl_added(libprobe_impl_black(), sum, 1.0 / max(total, 1e-9));
}

// ---------------------------------------------------------------------------------------------------------------------

// The light at a point, as ProbeSet::sample() gives it. Outside every volume the point clamps to the nearest.
// To light a wall, sample 15 cm or more in front of it: that is how near the leak guard holds.
LibprobeSh libprobe_sample(vec3 position) {
    mat3x4 sum = libprobe_impl_sample_level(position, false).floats;
    return LibprobeSh(sum[0], sum[1], sum[2]);
}

// The same with band 2, if the bake has it, as ProbeSet::sample9() gives it.
LibprobeSh9 libprobe_sample9(vec3 position) {
    LibprobeImplLight sum = libprobe_impl_sample_level(position, false);
    LibprobeSh sh = LibprobeSh(sum.floats[0], sum.floats[1], sum.floats[2]);
    // Its colour is that of band 0 plus the length of band 1.
    vec3 tint = vec3(0.0);
    float grey = dot(sh[0], vec3(1.0 / 3.0));
    if (LIBPROBE_ROW(1).w != 0u && grey > 1e-30) {
        vec3 y = sh[1] / grey, z = sh[2] / grey, x = sh[3] / grey;
        tint = sh[0] / grey + sqrt(x * x + y * y + z * z);
        tint /= dot(tint, vec3(1.0 / 3.0));
    }
    return LibprobeSh9(sh, tint, sum.band2, sum.band2_last);
}

// For each occlusion channel, the share of its light that reaches a point, as ProbeSet::occlusion() gives it.
vec4 libprobe_occlusion(vec3 position) {
    return max(1.0 - libprobe_impl_sample_level(position, true).floats[0], 0.0);
}
