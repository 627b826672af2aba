#pragma once

#include <cstddef>
#include <cstdint>

#include "io/fail.hpp"
#include "io/files.hpp"

namespace libprobe::bake::basis {

/// The one failure of everything that reads the inside of a KTX2 file.
inline void require_intact(bool condition) {
    if (!condition) fail("is a damaged KTX2 image");
}

/// Reads from the lowest bit of each byte upwards, as both BasisLZ and UASTC are written. Throws past the end.
class BitReader {
public:
    explicit BitReader(ByteView bytes) : bytes_(bytes) {}

    /// `count` is 0 to 32.
    std::uint32_t read(unsigned count) {
        for (; held_ < count; held_ += 8) {
            require_intact(next_ < bytes_.size());
            window_ |= std::uint64_t{bytes_[next_++]} << held_;
        }
        const auto value = static_cast<std::uint32_t>(window_ & ((std::uint64_t{1} << count) - 1));
        window_ >>= count;
        held_ -= count;
        return value;
    }

private:
    ByteView bytes_;
    std::size_t next_ = 0;
    std::uint64_t window_ = 0;
    unsigned held_ = 0;
};

}  // namespace libprobe::bake::basis
