#pragma once

// Task results in a row, as a checkpoint file holds them and as the machines of a farm send them.

#include <cstdint>

#include "schedule/scheduler.hpp"

namespace libprobe::bake {

struct Record {
    std::uint32_t stage = 0;  ///< Counted from the start of the bake.
    std::uint64_t task = 0;
    std::span<const std::byte> result;
};

void append_record(Bytes& records, const Record& record);

/// Visits the records up to the first that is cut short or fails its checksum, and returns the bytes that they fill.
std::size_t read_records(std::span<const std::byte> records, const std::function<void(const Record&)>& visit);

}  // namespace libprobe::bake
