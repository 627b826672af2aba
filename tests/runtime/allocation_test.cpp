#include <cstdlib>
#include <new>

#include "core/random_bricks.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {
thread_local std::size_t allocations = 0;
}

// Not inlined, or GCC takes the pairing of new with free() for a mistake.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
    throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}

TEST_CASE("no query allocates") {
    std::mt19937 random(1);
    const Box box{{0, 0, 0}, {3, 3, 3}};
    const std::size_t at_start = allocations;
    std::vector<Volume> volumes{random_volume(random, {box, {4, 4, 4}}, true, true)};
    if (GENERATE(false, true)) volumes[0] = with_random_bricks(random, volumes[0], {.guarded = true});
    if (GENERATE(false, true))
        volumes.push_back(random_volume(random, {{{1, 1, 1}, {4, 2, 2}}, {7, 3, 3}}, false, true));
    const Snapshot snapshot = std::make_shared<BakedLevel>(level_of(volumes));
    std::vector<Vec3> points(500);
    for (Vec3& point : points) point = point_in(random, box, 1);
    std::vector<RadianceSh> light(points.size());
    std::array<runtime::Influence, 48> influences;

    const std::size_t before = allocations;
    const runtime::ProbeSet set(snapshot);
    set.sample(points, light);
    for (const Vec3& point : points) {
        light[0].c[0] = set.irradiance(point, {0, 1, 0});
        set.influences(point, influences);
        light[1] = set.probe(influences[0].volume, influences[0].probe).sh;
    }
    const std::size_t after = allocations;
    CHECK(before > at_start);
    CHECK(after == before);
}
