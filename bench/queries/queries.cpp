// bench-queries FILE: the speed of queries on one thread, with the light and the leak data of a baked file.

#include <fmt/core.h>

#include <bit>
#include <ctime>
#include <functional>
#include <random>

#include "core/baked_level.hpp"
#include "core/bricks.hpp"
#include "core/volume_border.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "libprobe/runtime/sh_lighting.hpp"
#include "libprobe/vector_math.hpp"
#include "textbook_grid.hpp"

namespace libprobe::bench {
namespace {

using runtime::ProbeSet;
using Batch = std::function<void(std::span<const Vec3>, std::span<RadianceSh>)>;

/// Enough points that no pass finds the last one's probes in the cache, in batches whose results stay there.
constexpr std::size_t point_count = 1 << 18, batch_size = 256;
constexpr int rounds = 31;

std::vector<Vec3> random_points(const Box& box, std::size_t count) {
    std::mt19937 random(1);
    std::vector<Vec3> points(count);
    for (Vec3& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] = std::uniform_real_distribution(box.min[axis], box.max[axis])(random);
        }
    }
    return points;
}

/// Nanoseconds of CPU time for each of `items`: the best of several rounds, in which the contenders take turns.
std::vector<double> race(std::size_t items, const std::vector<std::function<void()>>& contenders) {
    std::vector<double> best(contenders.size(), 1e9);
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const std::clock_t start = std::clock();
            contenders[i]();
            best[i] = std::min(best[i], 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / items);
        }
    }
    return best;
}

std::vector<double> race_queries(const std::vector<Vec3>& points, const std::vector<Batch>& batches) {
    std::vector<RadianceSh> light(batch_size);
    std::vector<std::function<void()>> contenders(batches.size());
    for (std::size_t i = 0; i < batches.size(); ++i) {
        contenders[i] = [&, i] {
            for (std::size_t at = 0; at < point_count; at += batch_size) batches[i]({&points[at], batch_size}, light);
        };
    }
    return race(point_count, contenders);
}

Batch batched(const ProbeSet& set) {
    return [set](std::span<const Vec3> points, std::span<RadianceSh> light) { set.sample(points, light); };
}

Batch one_by_one(const ProbeSet& set) {
    return [set](std::span<const Vec3> points, std::span<RadianceSh> light) {
        for (std::size_t i = 0; i < points.size(); ++i) light[i] = set.sample(points[i]);
    };
}

ProbeSet set_of(Volume volume) {
    return ProbeSet(std::make_shared<BakedLevel>(BakedLevel{{std::make_shared<Volume>(std::move(volume))}}));
}

void print_row(std::string_view name, double nanoseconds, std::string_view remark = "") {
    fmt::print("  {:24}{:7.2f} ns {:7.1f} M/s  {}\n", name, nanoseconds, 1e3 / nanoseconds, remark);
}

/// A cube of `side` probes, filled by repeating those of `source`.
void compare_with_textbook(const Volume& source, std::uint32_t side) {
    const Grid grid{{{}, Vec3{1, 1, 1} * static_cast<float>(side - 1)}, {side, side, side}};
    Volume volume{.layout{grid}, .light{std::vector<std::uint32_t>(grid.size()), source.light.codebooks}};
    TextbookGrid textbook{grid, std::vector<Coefficients>(grid.size())};
    for (std::size_t i = 0; i < grid.size(); ++i) {
        volume.light.words[i] = source.light.words[i % source.light.words.size()];
        textbook.probes[i] = std::bit_cast<Coefficients>(volume.light[i].c);
    }
    const ProbeSet set = set_of(std::move(volume));
    const std::vector<Vec3> points = random_points(grid.bounds, batch_size);
    std::vector<RadianceSh> expected(batch_size);
    textbook.sample(points, expected);
    for (std::size_t i = 0; i < batch_size; ++i) {
        if (probe_error(set.sample(points[i]), expected[i]) > 0.01f) throw std::runtime_error("the answers differ");
    }

    const Batch floats = [&](auto positions, auto light) { textbook.sample(positions, light); };
    const auto times = race_queries(random_points(grid.bounds, point_count), {floats, batched(set), one_by_one(set)});
    fmt::print("{} probes, random points\n", grid.size());
    print_row("textbook float grid", times[0]);
    print_row("batch", times[1], fmt::format("{:.2f} x the textbook's speed", times[0] / times[1]));
    print_row("one by one", times[2], fmt::format("{:.2f} x", times[0] / times[2]));
}

void compare_with_plain(Volume source) {
    source.bricks = nullptr;
    Volume unguarded = source;
    unguarded.layout.leak = nullptr;
    const ProbeSet plain = set_of(std::move(unguarded)), guarded = set_of(source);
    const auto times = race_queries(random_points(source.layout.grid.bounds, point_count),
                                    {batched(plain), batched(guarded), one_by_one(plain), one_by_one(guarded)});
    const auto& counts = source.layout.grid.counts;
    const double cells = 1.0 * std::max(1u, counts[0] - 1) * std::max(1u, counts[1] - 1) * std::max(1u, counts[2] - 1);
    const auto cut =
        std::ranges::count_if(source.layout.leak->slots, [](auto slot) { return slot & LeakData::guarded; });
    fmt::print("The file's {} probes, {:.0f}% of cells guarded, random points\n", source.layout.grid.size(),
               100 * cut / cells);
    print_row("plain, batch", times[0]);
    print_row("guarded, batch", times[1], fmt::format("{:.2f} x the plain cost", times[1] / times[0]));
    print_row("plain, one by one", times[2]);
    print_row("guarded, one by one", times[3], fmt::format("{:.2f} x", times[3] / times[2]));
}

/// Against the volume's own grid, which is guarded too: at points within the bricks, and anywhere.
void compare_bricks_with_grid(const Volume& source) {
    Volume grid = source;
    grid.bricks = nullptr;
    const ProbeSet dense = set_of(std::move(grid)), sparse = set_of(source);
    std::vector<Vec3> within = random_points({{}, {1, 1, 1}}, point_count);
    std::mt19937 random(2);
    for (Vec3& point : within) {
        const Box box = sparse.brick(0, random() % sparse.volume(0).brick_count).grid.bounds;
        point = box.min + point * (box.max.x - box.min.x);
    }
    for (const bool is_within : {true, false}) {
        const auto times = race_queries(is_within ? within : random_points(source.layout.grid.bounds, point_count),
                                        {batched(dense), batched(sparse), one_by_one(dense), one_by_one(sparse)});
        fmt::print("{} bricks, random points {}\n", sparse.volume(0).brick_count,
                   is_within ? "within them" : "anywhere");
        print_row("grid, batch", times[0]);
        print_row("bricks, batch", times[1], fmt::format("{:.2f} x the grid's cost", times[1] / times[0]));
        print_row("grid, one by one", times[2]);
        print_row("bricks, one by one", times[3], fmt::format("{:.2f} x", times[3] / times[2]));
    }
}

/// A world that no cache holds: copies of the volume's bricks side by side, each in its own memory, until they are as
/// many as those of the benchmark's city. The grid is stretched over them all.
Volume tiled(Volume volume) {
    constexpr double city_bricks = 34000;
    const Bricks& bricks = *volume.bricks;
    const int side = static_cast<int>(std::ceil(std::sqrt(city_bricks / bricks.bricks_before.back())));
    BrickLattice lattice = bricks.lattice();
    const Coordinates& period = bricks.table->counts;
    const Vec3 growth = Vec3{1.0f * period[0], 0, 1.0f * period[2]} *
                        (Brick::cells * lattice.spacing_at(lattice.region_level) * static_cast<float>(side - 1));
    lattice.bounds.max = lattice.bounds.max + growth;
    std::vector<BrickKey> keys;
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    for (int tile = 0; tile < side * side; ++tile) {
        const auto shift = [&](BrickKey& key) {
            key.at[0] += tile % side * period[0] << (lattice.region_level - key.level);
            key.at[2] += tile / side * period[2] << (lattice.region_level - key.level);
        };
        for (std::size_t i = 0; i < bricks.regions.size(); ++i) {
            const auto copy = std::make_shared<BrickRegion>(*bricks.regions[i]);
            if (copy->layout.leak) copy->layout.leak = std::make_shared<LeakData>(*copy->layout.leak);
            for (Brick& brick : copy->bricks) shift(brick.key);
            shift(keys.emplace_back(bricks.table->keys[i]));
            regions.push_back(copy);
        }
    }
    volume.bricks =
        std::make_shared<Bricks>(std::make_shared<RegionTable>(lattice, std::move(keys)), std::move(regions));
    const Grid& grid = volume.layout.grid;
    volume.layout = {{{grid.bounds.min, grid.bounds.max + growth}, grid.counts}, volume.layout.leak};
    return volume;
}

/// What band 2 holds changes no cost, so a file without it gets zeros.
Volume with_band2(Volume volume) {
    const auto add = [](VolumeLight& light) { light.has_band2 = true, light.band2_words.resize(light.words.size()); };
    add(volume.light);
    if (!volume.bricks) return volume;
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    for (const auto& region : volume.bricks->regions) {
        const auto copy = std::make_shared<BrickRegion>(*region);
        add(copy->light);
        regions.push_back(copy);
    }
    volume.bricks = std::make_shared<Bricks>(volume.bricks->table, std::move(regions));
    return volume;
}

void compare_band2(const Volume& source) {
    const ProbeSet plain = set_of(source), full = set_of(with_band2(source));
    std::vector<RadianceSh9> nine(batch_size);
    const Batch batch = [&](std::span<const Vec3> points, auto /*light*/) { full.sample9(points, nine); };
    const Batch singly = [&](std::span<const Vec3> points, auto /*light*/) {
        for (std::size_t i = 0; i < points.size(); ++i) nine[i] = full.sample9(points[i]);
    };
    const auto lit = [](const ProbeSet& set) -> Batch {
        return [set](std::span<const Vec3> points, std::span<RadianceSh> light) {
            for (std::size_t i = 0; i < points.size(); ++i) light[i].c[0] = set.irradiance(points[i], {0, 1, 0});
        };
    };
    const auto times = race_queries(random_points(source.layout.grid.bounds, point_count),
                                    {batched(plain), batch, one_by_one(plain), singly, lit(plain), lit(full)});
    fmt::print("The file's volume with band 2, random points\n");
    for (const auto& [i, name] : {std::pair(0, "batch"), {2, "one by one"}, {4, "irradiance"}})
        print_row(name, times[i + 1], fmt::format("{:.2f} x the cost without", times[i + 1] / times[i]));
}

/// Rooms of 8 m, side by side in a square.
void compare_volume_counts(const Volume& source) {
    VolumeBorder border{.fade_width = 2};
    border.distances.resize(border.face_start(6));
    fmt::print("Rooms with a volume each, random points\n");
    for (const int side : {2, 8, 32}) {
        const auto level = std::make_shared<BakedLevel>();
        for (int i = 0; i < side * side; ++i) {
            const int column = i % side, row = i / side;
            const Vec3 corner{8.0f * column, 0, 8.0f * row};
            const auto room = std::make_shared<Volume>(Volume{.layout{{{corner, corner + Vec3{8, 4, 8}}, {5, 3, 5}}}});
            room->light = {std::vector(room->layout.grid.size(), source.light.words[0]), source.light.codebooks};
            room->border = std::make_shared<VolumeBorder>(border);
            level->volumes.push_back(room);
        }
        index_volumes(*level);
        const auto points = random_points({{}, {8.0f * side, 4, 8.0f * side}}, point_count);
        print_row(fmt::format("{} volumes", side * side), race_queries(points, {one_by_one(ProbeSet(level))})[0]);
    }
}

void time_characters(const ProbeSet& set) {
    constexpr std::size_t characters = 64, normal_count = 4096;
    const std::vector<Vec3> places = random_points(set.volume(0).grid.bounds, characters);
    std::vector<Vec3> normals = random_points({{-1, -1, -1}, {1, 1, 1}}, normal_count);
    for (Vec3& normal : normals) normal = normal * (1 / length(normal));
    std::vector<Rgb> lit(normal_count);
    volatile float sink = 0;
    const auto characters_with = [&](auto prepare, auto evaluate) {
        return [&, prepare, evaluate] {
            for (const Vec3& place : places) {
                const auto light = prepare(set.sample(place));
                for (std::size_t i = 0; i < normal_count; ++i) lit[i] = evaluate(light, normals[i]);
                sink = lit[std::bit_cast<std::uint32_t>(place.x) % normal_count].g;
            }
        };
    };
    const auto linear =
        characters_with([](const RadianceSh& sh) { return sh; },
                        [](const RadianceSh& sh, const Vec3& normal) { return linear_irradiance(sh, normal); });
    const auto zh3 = characters_with(
        runtime::zh3, [](const runtime::Zh3& light, const Vec3& normal) { return irradiance(light, normal); });
    const auto times = race(characters * normal_count, {linear, zh3});
    fmt::print("A character: one sample, then {} normals. For each normal:\n", normal_count);
    print_row("linear", times[0], fmt::format("{:.1f} us a character", times[0] * normal_count / 1e3));
    print_row("ZH3", times[1], fmt::format("{:.1f} us", times[1] * normal_count / 1e3));
}

void run_benchmarks(const char* file) {
    const auto set = ProbeSet::load(file);
    if (!set) throw std::runtime_error(set.error().message);
    if (!set->volume(0).packed) throw std::runtime_error("the file's first volume must have 32-bit probes");
    const Volume& volume = *set->snapshot()->volumes[0];
    compare_with_textbook(volume, 20);
    compare_with_textbook(volume, 126);
    if (volume.layout.leak) compare_with_plain(volume);
    if (volume.bricks) {
        compare_bricks_with_grid(volume);
        compare_bricks_with_grid(tiled(volume));
    }
    compare_band2(volume);
    compare_volume_counts(volume);
    time_characters(*set);
}

}  // namespace
}  // namespace libprobe::bench

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::fputs("usage: bench-queries FILE, a file from probe-bake\n", stderr);
        return 2;
    }
    libprobe::bench::run_benchmarks(argv[1]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
