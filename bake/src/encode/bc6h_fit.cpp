// A block is a line between two ends, in the bits of half floats and so nearly in logarithms, with 16 places on it.
// Light changes smoothly and has one hue within a block, so this uses only the four modes with one line. They trade the
// bits of the first end against those of the step to the second, and the finest that holds the step wins: a faint
// gradient thus gets ends that are exact to a few bits of a half float, and shows no bands.

#include "encode/bc6h_fit.hpp"

#include "core/rgb9e5.hpp"

namespace libprobe::bake {
namespace {

using Codes = Eigen::Array3i;
using Line = std::array<Color, 2>;  ///< Before the decoder's last factor of 31 / 64.

float to_line_space(float value) {
    return Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(std::clamp(value, 0.0f, rgb9e5_max))) * (64.0f / 31);
}

struct BlockCode {
    Bc6hMode mode{};
    std::array<Codes, 2> ends;
    std::array<int, 16> places{};
    std::array<Rgb, 16> palette;
    float error = infinity;
};

class BlockFit {
public:
    explicit BlockFit(const std::array<Color, 16>& texels) {
        float brightest = 0, dimmest = infinity;
        for (const Color& texel : texels) {
            brightest = std::max(brightest, texel.maxCoeff());
            if (texel.maxCoeff() > 0) dimmest = std::min(dimmest, texel.maxCoeff());
        }
        // Black is infinitely far off in logarithms, and would use up the whole line.
        const float black = std::min(dimmest, brightest / 256);
        for (int i = 0; i < 16; ++i) {
            const Color lit = texels[i].max(texels[i].maxCoeff() > 0 ? texels[i].maxCoeff() / 512 : black);
            points_[i] = lit.unaryExpr(&to_line_space);
            for (int c = 0; c < 3; ++c) channels_[c][i] = texels[i][c];
            weights_[i] = 1 / std::max(lit.matrix().squaredNorm(), 1e-20f);
        }
    }

    /// Along the direction in which the texels spread most.
    [[nodiscard]] Line principal_line() const {
        Color middle = Color::Zero();
        for (const Color& point : points_) middle += point / 16;
        Eigen::Matrix3f spread = Eigen::Matrix3f::Identity();
        for (const Color& point : points_) spread += (point - middle).matrix() * (point - middle).matrix().transpose();
        Vector3 axis(1, 0.9f, 0.7f);
        for (int i = 0; i < 6; ++i) axis = (spread * axis).normalized();
        const auto along = [&](const Color& point) { return axis.dot((point - middle).matrix()); };
        const auto [low, high] = std::ranges::minmax(points_, {}, along);
        return {middle + along(low) * axis.array(), middle + along(high) * axis.array()};
    }

    /// By least squares, for texels that keep their places.
    [[nodiscard]] Line refitted(const BlockCode& code) const {
        Eigen::Matrix2f products = 1e-4f * Eigen::Matrix2f::Identity();
        Eigen::Matrix<float, 3, 2> sums = 1e-4f * points_[0].matrix().replicate<1, 2>();
        for (int i = 0; i < 16; ++i) {
            const Vector2 shares = Vector2(64 - bc6h_weights[code.places[i]], bc6h_weights[code.places[i]]) / 64;
            products += shares * shares.transpose();
            sums += points_[i].matrix() * shares.transpose();
        }
        sums = sums * products.inverse();
        return {sums.col(0), sums.col(1)};
    }

    /// Its error is infinite if the mode cannot hold the line.
    [[nodiscard]] BlockCode code(const Line& line, const Bc6hMode& mode) const {
        BlockCode made{mode};
        for (int end = 0; end < 2; ++end)
            made.ends[end] = (line[end] / (1 << (16 - mode.end_bits))).max(0).min((1 << mode.end_bits) - 1).cast<int>();
        if (mode.step_bits < mode.end_bits &&
            (made.ends[1] - made.ends[0]).abs().maxCoeff() >= 1 << (mode.step_bits - 1))
            return made;
        made.palette = bc6h_palette({made.ends[0][0], made.ends[0][1], made.ends[0][2]},
                                    {made.ends[1][0], made.ends[1][1], made.ends[1][2]}, mode.end_bits);
        // All texels at once, against each place in turn.
        ByTexel least = ByTexel::Constant(infinity), places = ByTexel::Zero();
        for (int place = 0; place < 16; ++place) {
            const auto& [r, g, b] = made.palette[place];
            const ByTexel distances =
                (channels_[0] - r).square() + (channels_[1] - g).square() + (channels_[2] - b).square();
            // With no branch: the sign is 1 where this place is nearer, and places only rise.
            places = places.max((least - distances).sign() * static_cast<float>(place));
            least = least.min(distances);
        }
        Eigen::Array<int, 16, 1>::Map(made.places.data()) = places.cast<int>();
        made.error = (weights_ * least).sum();
        return made;
    }

private:
    using ByTexel = Eigen::Array<float, 16, 1>;

    std::array<ByTexel, 3> channels_;
    std::array<Color, 16> points_;
    ByTexel weights_;
};

std::array<std::uint32_t, 4> pack_block(BlockCode code) {
    // The first place has no top bit.
    if (code.places[0] >= 8) {
        std::swap(code.ends[0], code.ends[1]);
        for (int& place : code.places) place = 15 - place;
    }
    std::array<std::uint32_t, 4> words{};
    auto append = [&words, at = 0](std::uint32_t value, int bits) mutable {
        for (int bit = 0; bit < bits; ++bit, ++at) words[at / 32] |= (value >> bit & 1) << at % 32;
    };
    const auto [number, end_bits, step_bits] = code.mode;
    append(number, 5);
    for (int c = 0; c < 3; ++c) append(code.ends[0][c], 10);
    for (int c = 0; c < 3; ++c) {
        append(code.ends[1][c] - (step_bits < end_bits ? code.ends[0][c] : 0), step_bits);
        for (int bit = end_bits - 1; bit >= 10; --bit) append(code.ends[0][c] >> bit, 1);
    }
    for (int i = 0; i < 16; ++i) append(code.places[i], i == 0 ? 3 : 4);
    return words;
}

}  // namespace

Bc6hBlock encode_bc6h(const std::array<Color, 16>& texels) {
    const BlockFit fit(texels);
    BlockCode best;
    Line line = fit.principal_line();
    for (int pass = 0; pass < 3; ++pass, line = fit.refitted(best)) {
        for (const Bc6hMode& mode : bc6h_modes) {
            const BlockCode code = fit.code(line, mode);
            if (code.error < best.error) best = code;
            if (code.error < infinity) break;
        }
    }
    Bc6hBlock block{pack_block(best)};
    for (int i = 0; i < 16; ++i) block.decoded[i] = best.palette[best.places[i]];
    return block;
}

}  // namespace libprobe::bake
