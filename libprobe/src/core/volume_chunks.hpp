#pragma once

// The payloads of the two chunks that hold a volume. The readers accept only what a query can use without a check.

#include <optional>

#include "core/bytes.hpp"
#include "core/volume.hpp"

namespace libprobe {

void write_volume(const Volume& volume, ByteWriter& out);
void write_leak_data(const LeakData& leak, ByteWriter& out);

/// Empty if malformed.
[[nodiscard]] std::optional<Volume> read_volume(ByteReader& in);
[[nodiscard]] std::optional<LeakData> read_leak_data(ByteReader& in, const Volume& volume);

}  // namespace libprobe
