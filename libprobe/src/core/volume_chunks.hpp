#pragma once

// The payloads of the two chunks that hold a volume. The readers accept only what a query can use without a check.

#include <optional>

#include "core/bytes.hpp"
#include "core/volume.hpp"

namespace libprobe {

enum class ProbeEncoding : std::uint32_t { floats = 0, packed = 1 };

void write_codebooks(const Codebooks& codebooks, ByteWriter& out);
/// Null if malformed.
[[nodiscard]] std::shared_ptr<const Codebooks> read_codebooks(ByteReader& in);
/// `count` probes: words if `light` has codebooks, else floats. False if one is of no use to a query.
[[nodiscard]] bool read_light(ByteReader& in, std::size_t count, VolumeLight& light);

void write_volume(const Volume& volume, ByteWriter& out);
void write_leak_data(const LeakData& leak, ByteWriter& out);

/// Empty if malformed.
[[nodiscard]] std::optional<Volume> read_volume(ByteReader& in);
[[nodiscard]] std::optional<LeakData> read_leak_data(ByteReader& in, const Volume& volume);

}  // namespace libprobe
