#include "reflections/cubemap_blocks.hpp"

#include "core/rgb9e5.hpp"
#include "encode/bc6h_fit.hpp"

namespace libprobe::bake {

CubemapBlocks encode_cubemap(const ReflectionProbe& probe, Scheduler& scheduler) {
    struct Block {
        std::array<std::uint32_t, 4> words;
        float squared_error;
    };
    // A texel that is far darker than the whole view is judged as if it had this share of that.
    constexpr double darkest_share = 0.01;
    double darkest = 0;
    const std::span roughest = probe.level_texels(probe.levels() - 1);
    for (const std::uint32_t word : roughest)
        darkest += darkest_share * to_eigen(decode_rgb9e5(word)).matrix().norm() / static_cast<double>(roughest.size());

    constexpr std::size_t blocks_per_task = 512;
    const auto blocks =
        map_items(scheduler, "encoding reflections", probe.texels.size() / 16, blocks_per_task, [&](std::size_t index) {
            int level = 0;
            while (16 * index >= probe.level_offset(level + 1)) ++level;
            std::array<Color, 16> texels;
            for (std::size_t i = 0; i < texels.size(); ++i) {
                const std::size_t texel = block_texel(probe.grid(level), index - probe.level_offset(level) / 16, i);
                texels[i] = to_eigen(decode_rgb9e5(probe.level_texels(level)[texel]));
            }
            const Bc6hBlock block = encode_bc6h(texels);
            double squares = 0;
            for (std::size_t i = 0; i < texels.size(); ++i) {
                const double scale = std::max<double>(darkest * darkest, texels[i].square().sum());
                if (scale > 0) squares += (to_eigen(block.decoded[i]) - texels[i]).square().sum() / scale;
            }
            return Block{block.words, static_cast<float>(squares / static_cast<double>(probe.grid(level).texels()) /
                                                         probe.levels())};
        });
    CubemapBlocks encoded;
    double squares = 0;
    for (const auto& [words, squared_error] : blocks) {
        encoded.words.insert(encoded.words.end(), words.begin(), words.end());
        squares += squared_error;
    }
    encoded.error = static_cast<float>(std::sqrt(squares));
    return encoded;
}

}  // namespace libprobe::bake
