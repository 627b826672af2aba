#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/programs.hpp"

/// A KTX 2.0 file, checked against the specification's rules for sizes, order and alignment as it is read.
class Ktx2 {
public:
    explicit Ktx2(const std::filesystem::path& file) : bytes_(libprobe::test::read_file(file)) {
        REQUIRE(bytes_.substr(0, 12) == "\xabKTX 20\xbb\r\n\x1a\n");
        format = word(12), size = {word(20), word(24), word(28)}, faces = word(36), levels = word(40);
        const std::size_t texel_bytes = format == 97 ? 8 : 4;
        CHECK((word(32) == 0 && word(44) == 0));  // No layers, no supercompression.
        CHECK(word(48) == 80 + 24 * levels);
        CHECK(word(word(48)) == word(52));
        CHECK(word(word(48) + 20) == texel_bytes);
        CHECK(word(56) == word(48) + word(52));

        std::size_t end = word(56) + word(60);
        for (std::uint32_t level = levels; level-- > 0;) {
            std::size_t expected = texel_bytes * faces;
            for (const std::uint32_t extent : size) expected *= std::max(1u, extent >> level);
            CHECK(offset(level) == (end + texel_bytes - 1) / texel_bytes * texel_bytes);
            CHECK((word(88 + 24 * level) == expected && word(96 + 24 * level) == expected));
            end = offset(level) + expected;
        }
        REQUIRE(end == bytes_.size());
    }

    template <class Texel>
    [[nodiscard]] Texel texel(std::size_t index, std::uint32_t level = 0) const {
        return at<Texel>(offset(level) + index * sizeof(Texel));
    }

    std::uint32_t format = 0, faces = 0, levels = 0;
    std::array<std::uint32_t, 3> size{};

private:
    template <class T>
    [[nodiscard]] T at(std::size_t position) const {
        T value;
        if (position + sizeof value > bytes_.size()) FAIL("read past the end of the file");
        std::memcpy(&value, &bytes_[position], sizeof value);
        return value;
    }
    [[nodiscard]] std::uint32_t word(std::size_t position) const { return at<std::uint32_t>(position); }
    [[nodiscard]] std::size_t offset(std::uint32_t level) const { return at<std::uint64_t>(80 + 24 * level); }

    std::string bytes_;
};
