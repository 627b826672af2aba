// The files in data/ are formula_texel() at 45 x 38, encoded by `basisu -ktx2` 1.16.4 with these options:
//   etc1s-rgba          -q 255 -mipmap
//   etc1s-layers        -q 255 -tex_type 2darray            without alpha; the second layer is its green
//   etc1s-grey                                              its green alone
//   uastc               -uastc -ktx2_no_zstandard
//   uastc-zstd-layers   -uastc -mipmap -tex_type 2darray    the second layer is its negative
// The hashes are of the texels that Basis Universal's own transcoder gives for the same bytes.

#include <cmath>
#include <cstring>
#include <random>

#include "bake/gltf/gltf_builder.hpp"
#include "io/images.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

using Texel8 = std::array<std::uint8_t, 4>;

/// Ramps under diagonal stripes, above a flat part that makes the encoder write runs.
std::array<int, 4> formula_texel(int x, int y) {
    if (y >= 24) return {200, 60, 30, 128};
    const int stripe = 40 * ((x + y) / 5 % 2);
    return {40 + 3 * x + stripe, 30 + 4 * y + stripe, 160 - 2 * x + stripe, 250 - 3 * x - 2 * y};
}

std::string ktx2_sample(const std::string& name) {
    return read_file(source_path("tests/bake/io/data/" + name + ".ktx2"));
}

bake::Image decode_copy_of(const std::string& file) {
    return bake::decode_image(bake::FileBytes(file.begin(), file.end()));  // Of the exact size, for AddressSanitizer.
}

std::string ktx2_refusal(const std::string& file) {
    return refusal_of([&] { decode_copy_of(file); });
}

/// FNV-1a.
std::uint32_t hash_of_texels(const bake::Image& image) {
    std::uint32_t hash = 2166136261;
    for (const Texel8& texel : image.texels) {
        for (const std::uint8_t channel : texel) hash = (hash ^ channel) * 16777619;
    }
    return hash;
}

/// Where the words are in a KTX2 file.
enum class Ktx2Word {
    format = 12,
    width = 20,
    height = 24,
    scheme = 44,
    descriptor = 48,
    level = 80,
    length = 88,
    inflated = 96
};

std::uint32_t word_of(const std::string& file, Ktx2Word word) {
    std::uint32_t value = 0;
    std::memcpy(&value, &file.at(static_cast<std::size_t>(word)), sizeof value);
    return value;
}

std::string with_word(std::string file, Ktx2Word word, std::uint32_t value) {
    std::memcpy(&file.at(static_cast<std::size_t>(word)), &value, sizeof value);
    return file;
}

/// The bare UASTC sample, with another level.
std::string ktx2_holding(const std::string& level, std::uint32_t width, std::uint32_t height) {
    std::string file = ktx2_sample("uastc");
    file = file.substr(0, word_of(file, Ktx2Word::level)) + level;
    file = with_word(with_word(file, Ktx2Word::width, width), Ktx2Word::height, height);
    return with_word(with_word(file, Ktx2Word::length, level.size()), Ktx2Word::inflated, level.size());
}

}  // namespace

TEST_CASE("KTX2 gives the picture that was encoded") {
    constexpr int opaque = -1;
    using Sources = std::array<int, 4>;
    const auto [name, sources, hash] = GENERATE_COPY(table<std::string, Sources, std::uint32_t>({
        {"etc1s-rgba", Sources{0, 1, 2, 3}, 0x22EB857D},
        {"etc1s-layers", Sources{0, 1, 2, opaque}, 0xFA01C117},
        {"etc1s-grey", Sources{1, 1, 1, opaque}, 0xA2199F39},
        {"uastc", Sources{0, 1, 2, 3}, 0xA710476C},
        {"uastc-zstd-layers", Sources{0, 1, 2, 3}, 0xA710476C},
    }));
    CAPTURE(name);
    const bake::Image image = decode_copy_of(ktx2_sample(name));
    REQUIRE((image.width == 45 && image.height == 38 && image.texels.size() == 45 * 38));
    for (int c = 0; c < 4; ++c) {
        double squares = 0;
        for (int i = 0; i < 45 * 38; ++i) {
            const int expected = sources[c] == opaque ? 255 : formula_texel(i % 45, i / 45)[sources[c]];
            squares += std::pow(image.texels[i][c] - expected, 2);
        }
        // The encoder loses up to 4.2. Losing the stripes would cost 22.
        CHECK(std::sqrt(squares / (45 * 38)) < 5);
    }
    CHECK(hash_of_texels(image) == hash);
}

TEST_CASE("every mode and partition of UASTC decodes as in Basis Universal") {
    struct Mode {
        std::uint32_t code, code_bits, pattern_at = 0, pattern_bits = 0, patterns = 1;
    };
    constexpr Mode modes[]{{0x01, 4},
                           {0x35, 6},
                           {0x1D, 5, 20, 5, 30},
                           {0x03, 5, 20, 4, 11},
                           {0x13, 5, 20, 5, 30},
                           {0x0B, 5},
                           {0x1B, 5},
                           {0x07, 5, 20, 5, 19},
                           {0x17, 5},
                           {0x0F, 5, 28, 5, 30},
                           {0x02, 3},
                           {0x00, 2},
                           {0x06, 3},
                           {0x1F, 5},
                           {0x0D, 5},
                           {0x05, 7},
                           {0x15, 6, 29, 5, 30},
                           {0x25, 6},
                           {0x09, 4}};
    // A row of blocks for each mode. Any bits are valid but those of the pattern.
    constexpr std::uint32_t columns = 256;
    std::mt19937_64 random(1);
    std::vector<std::uint64_t> words;
    for (const Mode& mode : modes) {
        for (std::uint64_t i = 0; i < columns; ++i) {
            const std::uint64_t pattern_mask = ((std::uint64_t{1} << mode.pattern_bits) - 1) << mode.pattern_at;
            words.push_back((random() << mode.code_bits & ~pattern_mask) | i % mode.patterns << mode.pattern_at |
                            mode.code);
            words.push_back(random());
        }
    }
    CHECK(hash_of_texels(decode_copy_of(ktx2_holding(bytes_of(words), 4 * columns, 4 * std::size(modes)))) ==
          0xA12EF242);

    const std::uint64_t reserved_mode = 0x45, twelfth_pattern_of_mode_3 = 0x03 | 11 << 20;
    for (const std::uint64_t start : {reserved_mode, twelfth_pattern_of_mode_3}) {
        CHECK(ktx2_refusal(ktx2_holding(bytes_of<std::uint64_t>({start, 0}), 4, 4)) == "is a damaged KTX2 image");
    }
}

TEST_CASE("the descriptor of a KTX2 file says what its channels are") {
    const auto first_texel = [](std::string file, std::size_t sample, char channel) {
        file.at(word_of(file, Ktx2Word::descriptor) + 31 + 16 * sample) = channel;
        return decode_copy_of(file).texels.at(0);
    };
    const std::uint64_t solid = 0x17 | std::uint64_t{0x04030201} << 5;
    const std::string uastc = ktx2_holding(bytes_of<std::uint64_t>({solid, 0}), 1, 1);
    CHECK(first_texel(uastc, 0, 0) == Texel8{1, 2, 3, 255});  // RGB
    CHECK(first_texel(uastc, 0, 3) == Texel8{1, 2, 3, 4});    // RGBA
    CHECK(first_texel(uastc, 0, 4) == Texel8{1, 1, 1, 255});  // RRR
    CHECK(first_texel(uastc, 0, 5) == Texel8{1, 4, 0, 255});  // RRRG
    CHECK(first_texel(uastc, 0, 6) == Texel8{1, 2, 0, 255});  // RG

    const auto [r, g, b, a] = decode_copy_of(ktx2_sample("etc1s-rgba")).texels.at(0);
    CHECK(first_texel(ktx2_sample("etc1s-rgba"), 1, 4) == Texel8{r, a, 0, 255});  // GGG
    const std::uint8_t red = decode_copy_of(ktx2_sample("etc1s-layers")).texels.at(0)[0];
    CHECK(first_texel(ktx2_sample("etc1s-layers"), 0, 3) == Texel8{red, red, red, 255});  // RRR
}

TEST_CASE("KTX2 of plain RGB and RGBA is read") {
    const auto texels = [](std::uint32_t format, const std::string& level) {
        return decode_copy_of(with_word(ktx2_holding(level, 1, 2), Ktx2Word::format, format)).texels;
    };
    CHECK(texels(29, "\1\2\3\4\5\6") == std::vector<Texel8>{{1, 2, 3, 255}, {4, 5, 6, 255}});
    CHECK(texels(37, "\1\2\3\4\5\6\7\10") == std::vector<Texel8>{{1, 2, 3, 4}, {5, 6, 7, 8}});
}

TEST_CASE("KTX2 that cannot be read is refused with the reason") {
    std::string file = ktx2_sample("uastc");
    CHECK_THAT(ktx2_refusal(with_word(file, Ktx2Word::width, 1u << 31)), ContainsSubstring("over the limit"));
    CHECK_THAT(ktx2_refusal(with_word(file, Ktx2Word::height, 41)), ContainsSubstring("damaged"));
    CHECK_THAT(ktx2_refusal(with_word(file, Ktx2Word::scheme, 3)), ContainsSubstring("supercompression scheme 3"));
    file.at(word_of(file, Ktx2Word::descriptor) + 12) = static_cast<char>(134);  // BC7.
    CHECK_THAT(ktx2_refusal(with_word(file, Ktx2Word::format, 145)), ContainsSubstring("Vulkan format 145"));
    CHECK_THAT(ktx2_refusal(file.replace(5, 2, "11")), ContainsSubstring("KTX 1"));
}

TEST_CASE("every truncation of a KTX2 file is refused, and no changed bit does worse") {
    const std::string name = GENERATE("etc1s-rgba", "etc1s-grey", "uastc", "uastc-zstd-layers");
    const std::string file = ktx2_sample(name);
    for (std::size_t at = 0; at < file.size(); ++at) {
        if (ktx2_refusal(file.substr(0, at)) == "accepted") FAIL(name << " is accepted with " << at << " bytes");
        std::string changed = file;
        changed[at] ^= 1 << at % 8;
        ktx2_refusal(changed);  // It may be another valid picture. Any exception but a refusal fails the test.
    }
}

TEST_CASE("a glTF texture may be KTX2") {
    const std::string file = ktx2_sample(GENERATE("etc1s-rgba", "uastc", "uastc-zstd-layers"));
    GltfBuilder gltf;
    gltf.set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", gltf.add_texture(file));
    if (const bool by_extension = GENERATE(false, true); by_extension) {
        gltf.set("/textures/0", R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})")
            .set("/extensionsUsed", R"(["KHR_texture_basisu"])")
            .set("/extensionsRequired", R"(["KHR_texture_basisu"])");
    }
    const bake::LoadedScene loaded = gltf.load();
    CHECK(loaded.warnings.empty());
    CHECK(loaded.scene.images.at(0).texels == decode_copy_of(file).texels);
}
