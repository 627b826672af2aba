#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "io/basis/bit_reader.hpp"

namespace libprobe::bake::basis {

/// Both numbers may come straight from the file. Throws unless the section lies within `bytes`.
inline ByteView section_of(ByteView bytes, std::uint64_t offset, std::uint64_t length) {
    require_intact(offset <= bytes.size() && length <= bytes.size() - offset);
    return bytes.subspan(offset, length);
}

/// A struct that is laid out as in the file.
template <class Record>
Record record_at(ByteView bytes, std::uint64_t offset) {
    static_assert(std::endian::native == std::endian::little && std::has_unique_object_representations_v<Record>);
    Record record;
    std::memcpy(&record, section_of(bytes, offset, sizeof record).data(), sizeof record);
    return record;
}

}  // namespace libprobe::bake::basis
