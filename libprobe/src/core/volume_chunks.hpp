#pragma once

// The payloads of the two chunks that hold a volume. The readers accept only what a query can use without a check.

#include <optional>

#include "core/bytes.hpp"
#include "core/volume.hpp"

namespace libprobe {

/// How a file holds some probes.
struct ProbeEncoding {
    static constexpr std::uint32_t packed_bit = 1, band2_bit = 2;
    std::uint32_t bits = 0;

    [[nodiscard]] static ProbeEncoding of(bool is_packed, bool has_band2) {
        return {(is_packed ? packed_bit : 0) | (has_band2 ? band2_bit : 0)};
    }
    [[nodiscard]] bool is_known() const { return bits <= (packed_bit | band2_bit); }
    [[nodiscard]] bool is_packed() const { return (bits & packed_bit) != 0; }
    [[nodiscard]] bool has_band2() const { return (bits & band2_bit) != 0; }
};

void write_codebooks(const Codebooks& codebooks, ByteWriter& out);
/// Null if malformed.
[[nodiscard]] std::shared_ptr<const Codebooks> read_codebooks(ByteReader& in);
void write_light(const VolumeLight& light, ByteWriter& out);
/// `count` probes, in the encoding that `light` has. False if one is of no use to a query.
[[nodiscard]] bool read_light(ByteReader& in, std::size_t count, VolumeLight& light);

void write_volume(const Volume& volume, ByteWriter& out);
void write_leak_data(const LeakData& leak, ByteWriter& out);

/// Empty if malformed.
[[nodiscard]] std::optional<Volume> read_volume(ByteReader& in);
[[nodiscard]] std::optional<LeakData> read_leak_data(ByteReader& in, const Volume& volume);

}  // namespace libprobe
