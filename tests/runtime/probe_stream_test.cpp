#include "libprobe/runtime/probe_stream.hpp"

#include <atomic>
#include <thread>

#include "core/file_format.hpp"
#include "core/random_bricks.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

/// A street of 40 m, in regions of 2 m.
struct Street {
    std::mt19937 random{1};
    Box box{{0, 0, 0.2f}, {40, 1.9f, 2.1f}};
    Volume grid = random_volume(random, {box, {11, 2, 2}}, true, true);
    Volume whole = with_random_bricks(random, grid, {.guarded = true});
    std::vector<std::byte> file = write_probe_file(level_of({whole}));
    std::size_t bytes_read = 0;
    bool is_readable = true;

    runtime::ProbeStream open() {
        auto stream = runtime::ProbeStream::open(
            [this](std::uint64_t offset, std::span<std::byte> bytes) {
                std::ranges::copy(std::span(file).subspan(offset, bytes.size()), bytes.begin());
                bytes_read += bytes.size();
                return is_readable;
            },
            file.size());
        REQUIRE(stream);
        return std::move(*stream);
    }

    /// Whether `probes` gives the light of `volume` from x = `from` to `to`.
    bool agree(const runtime::ProbeSet& probes, const Volume& volume, float from, float to) {
        for (int i = 0; i < 300; ++i) {
            const Vec3 point = point_in(random, {{from, box.min.y, box.min.z}, {to, box.max.y, box.max.z}});
            if (probe_error(probes.sample(point), sample_volume(volume, point)) > 2e-3f) return false;
        }
        return true;
    }
};

}  // namespace

TEST_CASE_METHOD(Street, "a stream has the bricks round a position, and the grid answers elsewhere") {
    runtime::ProbeStream stream = open();
    CHECK(bytes_read < file.size() / 8);
    CHECK(agree(stream.probes(), grid, 0, 40));
    CHECK_FALSE(agree(stream.probes(), whole, 0, 10));

    REQUIRE(stream.update({.position{5, 1, 1}, .radius = 5})->loaded > 0);
    const runtime::ProbeSet near_start = stream.probes();
    CHECK(agree(near_start, whole, 0, 10));
    CHECK(agree(near_start, grid, 13, 40));
    const auto again = stream.update({.position{5.3f, 1, 1}, .radius = 4.7f});
    CHECK(again->loaded + again->dropped == 0);

    CHECK(stream.update({.position{35, 1, 1}, .radius = 5})->dropped > 0);
    CHECK(agree(stream.probes(), whole, 30, 40));
    CHECK(agree(stream.probes(), grid, 0, 27));
    CHECK(agree(near_start, whole, 0, 10));
}

TEST_CASE_METHOD(Street, "a stream keeps to its memory and to its loads a call") {
    runtime::ProbeStream stream = open();
    const auto first = stream.update({.max_loads = 2});
    CHECK(first->loaded == 2);
    CHECK(first->pending == whole.bricks->regions.size() - 2);
    const std::size_t all = stream.update({})->resident_bytes;
    for (int x = 0; x <= 40; x += 5) {
        const auto status = stream.update({.position{static_cast<float>(x), 1, 1}, .max_bytes = all / 3});
        CHECK(status->resident_bytes <= all / 3);
        CHECK(agree(stream.probes(), whole, x - 0.5f, x + 0.5f));
    }
}

TEST_CASE_METHOD(Street, "a region that cannot be read is reported, and tried again") {
    runtime::ProbeStream stream = open();
    is_readable = false;
    CHECK(stream.update({}).error().code == LoadError::Code::io);
    CHECK(agree(stream.probes(), grid, 0, 40));
    is_readable = true;
    file[file.size() - 40] ^= std::byte{1};
    CHECK(stream.update({}).error().code == LoadError::Code::corrupt);
    CHECK(agree(stream.probes(), whole, 0, 20));
    file[file.size() - 40] ^= std::byte{1};
    CHECK(stream.update({})->loaded == 1);

    file.pop_back();
    const auto cut = runtime::ProbeStream::open(
        [&](std::uint64_t offset, std::span<std::byte> bytes) {
            std::ranges::copy(std::span(file).subspan(offset, bytes.size()), bytes.begin());
            return true;
        },
        file.size());
    CHECK(cut.error().code == LoadError::Code::truncated);
}

TEST_CASE_METHOD(Street, "a mirror of a stream changes only the rows that it names") {
    runtime::ProbeStream stream = open();
    runtime::GpuMirror mirror;
    std::vector<runtime::GpuRow> uploaded;
    std::size_t rows_sent = 0, rows_held = 0;
    for (int x = 0; x <= 40; ++x) {
        REQUIRE(stream.update({.position{static_cast<float>(x), 1, 1}, .radius = 8}));
        const auto ranges = mirror.update(stream.probes());
        uploaded.resize(mirror.rows().size());
        for (const auto& [first, count] : ranges) {
            std::ranges::copy(mirror.rows().subspan(first, count),
                              uploaded.begin() + static_cast<std::ptrdiff_t>(first));
            rows_sent += count;
        }
        rows_held += uploaded.size();
        REQUIRE(std::ranges::equal(uploaded, mirror.rows()));
    }
    CHECK(rows_sent < rows_held / 8);
}

TEST_CASE_METHOD(Street, "other threads query a stream while it loads and drops", "[threads]") {
    runtime::ProbeStream stream = open();
    std::atomic<bool> is_done = false;
    std::atomic<int> queries = 0, wrong = 0;
    std::thread reader([&] {
        for (std::mt19937 own(2); !is_done; ++queries) {
            const Vec3 point = point_in(own, box);
            const RadianceSh light = stream.probes().sample(point);
            wrong += std::min(probe_error(light, sample_volume(grid, point)),
                              probe_error(light, sample_volume(whole, point))) > 2e-3f;
        }
    });
    for (int step = 0; step < 60 || queries < 1000; ++step)
        CHECK(stream.update({.position{static_cast<float>(step * 7 % 40), 1, 1}, .radius = 4}));
    is_done = true;
    reader.join();
    CHECK(wrong == 0);
}
