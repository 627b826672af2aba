#include "lightmaps/page_encoding.hpp"

#include "core/rgb9e5.hpp"
#include "encode/bc6h_fit.hpp"
#include "receiver/occlusion.hpp"

namespace libprobe::bake {
namespace {

/// Both formats lose precision below 2^-14. So a page that has any such light is scaled up as far as it goes.
float page_scale(const Canvas& canvas) {
    const Eigen::ArrayXf peaks = canvas.values.topRows<3>().colwise().maxCoeff();
    const float largest = peaks.maxCoeff(), scale = storage_scale(largest);
    if (!(peaks > 0 && peaks < 0x1p-12f * scale).any()) return scale;
    return std::max(1 / max_storage_scale, std::exp2(std::ceil(std::log2(largest / rgb9e5_max))));
}

std::vector<std::uint32_t> encode_slopes(const Canvas& canvas) {
    std::vector<std::uint32_t> words;
    for (Eigen::Index axis = 1; axis <= 3; ++axis) {
        for (int i = 0; i < canvas.values.cols(); ++i) {
            const Color slope =
                canvas.values.col(i).segment<3>(3 * axis) / canvas.lux(i).max(1e-30f) / lightmap_slope_range;
            const Eigen::Array3i codes = (127 * slope.max(-1).min(1)).round().cast<int>();
            words.push_back((codes[0] & 255) | (codes[1] & 255) << 8 | (codes[2] & 255) << 16);
        }
    }
    return words;
}

/// Four rows of a level.
struct Strip {
    double darkest = 0;  ///< Dimmer texels do not count in the error.
    std::vector<std::uint32_t> words;
    double squared_error = 0, texels = 0;

    void measure(const Color& wanted, const Rgb& stored) {
        const double squared = wanted.matrix().cast<double>().squaredNorm();
        if (squared > 0 && squared >= darkest * darkest)
            squared_error += (to_eigen(stored) - wanted).matrix().cast<double>().squaredNorm() / squared, ++texels;
    }
};

Strip encode_strip(const Canvas& canvas, int first_row, LightmapFormat format, float scale, float darkest_lux) {
    Strip strip{darkest_lux / scale};
    if (format == LightmapFormat::rgb9e5) {
        for (int i = canvas.index(0, first_row); i < canvas.index(0, std::min(first_row + 4, canvas.height)); ++i) {
            const Color texel = canvas.lux(i) / scale;
            strip.measure(texel, decode_rgb9e5(strip.words.emplace_back(encode_rgb9e5(to_rgb(texel)))));
        }
        return strip;
    }
    for (int x = 0; x < canvas.width; x += 4) {
        std::array<Color, 16> texels;
        for (int i = 0; i < 16; ++i)
            texels[i] = canvas.lux(canvas.index(std::min(x + i % 4, canvas.width - 1),
                                                std::min(first_row + i / 4, canvas.height - 1))) /
                        scale;
        const Bc6hBlock block = encode_bc6h(texels);
        strip.words.insert(strip.words.end(), block.words.begin(), block.words.end());
        for (int i = 0; i < 16; ++i) strip.measure(texels[i], block.decoded[i]);
    }
    return strip;
}

}  // namespace

EncodedPage encode_page(Canvas canvas, const LightmapSettings& settings, float darkest_lux, Scheduler& scheduler) {
    EncodedPage encoded{{static_cast<std::uint32_t>(canvas.width), static_cast<std::uint32_t>(canvas.height),
                         settings.format, page_scale(canvas)}};
    LightmapPage& page = encoded.page;
    for (std::uint32_t level = 0; level <= settings.mips; ++level) {
        if (level > 0) canvas = halved(canvas);
        std::vector<Bytes> strips;
        scheduler.run(list_stage("encoding lightmaps", strips, (canvas.height + 3) / 4, [&](std::size_t task) {
            const Strip strip = encode_strip(canvas, 4 * static_cast<int>(task), page.format, page.scale, darkest_lux);
            ByteWriter out;
            out.write(std::array{strip.squared_error, strip.texels});
            out.write_array(strip.words);
            return out.take();
        }));
        std::vector<std::uint32_t>& words = page.levels.emplace_back();
        for (const Bytes& strip : strips) {
            ByteReader in(strip);
            const auto [squared_error, texels] = in.read<std::array<double, 2>>();
            if (level == 0) encoded.squared_error += squared_error, encoded.texels += texels;
            std::ranges::copy(in.read_array<std::uint32_t>(in.remaining() / 4), std::back_inserter(words));
        }
        if (settings.directional) page.slopes.push_back(encode_slopes(canvas));
    }
    return encoded;
}

std::size_t add_page_layers(const LightmapPage& page, std::uint32_t source, std::vector<Layers>& levels) {
    std::size_t bytes = 0;
    for (std::size_t level = 0; level < page.levels.size(); ++level) {
        const std::vector<std::uint32_t>& texels = page.levels[level];
        Layer layer{
            source, page.slopes.empty() ? 1 : Layer::directional_texel_words, 0, {page.scale, page.scale, page.scale}};
        for (std::uint32_t i = 0; i < texels.size(); ++i) {
            const float peak = to_eigen(decode_rgb9e5(texels[i])).maxCoeff() * page.scale;
            if (peak == 0) continue;
            layer.peak = std::max(layer.peak, peak);
            std::array<std::uint32_t, Layer::directional_texel_words> words{texels[i]};
            for (std::size_t axis = 0; axis + 1 < layer.stride; ++axis)
                words[1 + axis] = page.slopes[level][axis * texels.size() + i];
            layer.append(i, std::span(words).first(layer.stride));
        }
        if (layer.runs.empty()) continue;
        bytes += layer.stored_bytes();
        levels[level].insert(std::ranges::lower_bound(levels[level], source, {}, &Layer::source), std::move(layer));
    }
    return bytes;
}

std::vector<std::vector<std::uint32_t>> encode_occlusion(Canvas canvas, std::uint32_t mips) {
    std::vector<std::vector<std::uint32_t>> levels(mips + 1);
    for (std::uint32_t level = 0; level <= mips; ++level) {
        if (level > 0) canvas = halved(canvas);
        for (const auto& shares : canvas.values.colwise()) levels[level].push_back(pack_occlusion(shares));
    }
    return levels;
}

std::vector<Rgb> decode_page(const LightmapPage& page) {
    const std::vector<std::uint32_t>& words = page.levels[0];
    std::vector<Rgb> texels(std::size_t{page.width} * page.height);
    if (page.format == LightmapFormat::rgb9e5) {
        std::ranges::transform(words, texels.begin(), decode_rgb9e5);
    } else {
        for (std::size_t block = 0, across = page.width / 4; block < words.size() / 4; ++block) {
            const std::array<Rgb, 16> decoded = decode_bc6h(std::span(words).subspan(4 * block).first<4>());
            for (std::size_t i = 0; i < 16; ++i)
                texels[(block / across * 4 + i / 4) * page.width + block % across * 4 + i % 4] = decoded[i];
        }
    }
    for (Rgb& texel : texels) texel = texel * page.scale;
    return texels;
}

}  // namespace libprobe::bake
