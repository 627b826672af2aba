// The picture format of Ward's "Radiance File Formats".

#include "io/radiance_image.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>
#include <string>
#include <utility>

#include "io/fail.hpp"
#include "io/images.hpp"
#include "io/memory.hpp"
#include "io/primaries.hpp"

namespace libprobe::bake {
namespace {

using Rgbe = std::array<unsigned char, 4>;

class RadianceReader {
public:
    explicit RadianceReader(ByteView file) : rest_(file) {}

    SkyImage read() && {
        for (std::string line = take_line(); !line.empty(); line = take_line()) read_variable(line);
        SkyImage image = read_resolution(take_line());
        std::vector<Rgbe> row(image.width);
        for (std::uint32_t y = 0; y < image.height; ++y) {
            read_row(row);
            for (const auto& [r, g, b, exponent] : row) {
                const double unit = exponent == 0 ? 0 : std::ldexp(1.0, exponent - 136);
                const auto restored = [&](double value, int channel) {
                    return static_cast<float>(std::min(value * unit / exposure_[channel], 1e38));
                };
                image.texels.push_back({restored(r, 0), restored(g, 1), restored(b, 2)});
            }
        }
        // Photoshop writes eight zeros where it knows no primaries.
        if (primaries_ != Primaries{}) convert_to_rec709(image.texels, primaries_);
        return image;
    }

private:
    [[noreturn]] static void fail_damaged() { fail("is a truncated or damaged Radiance image"); }

    ByteView take(std::size_t count) {
        if (count > rest_.size()) fail_damaged();
        return std::exchange(rest_, rest_.subspan(count)).first(count);
    }

    std::string take_line() {
        std::string line(as_text(take(as_text(rest_).find('\n'))));
        take(1);
        line.erase(line.find_last_not_of(" \r") + 1);
        return line;
    }

    static std::istringstream words_of(const std::string& text) {
        std::istringstream words(text);
        words.imbue(std::locale::classic());
        return words;
    }

    /// EXPOSURE and COLORCORR say what the values have been multiplied by, and each line adds to those before it.
    void read_variable(const std::string& line) {
        std::istringstream values = words_of(line.substr(line.find('=') + 1));
        const auto number = [&](bool is_factor) {
            double value = 0;
            if (!(values >> value) || (is_factor && !(value > 0)))
                fail("has '{:.60}' in its header, which cannot be applied. Mend or remove that line.", line);
            return value;
        };
        if (line.starts_with("EXPOSURE=")) {
            const double exposure = number(true);
            for (double& channel : exposure_) channel *= exposure;
        } else if (line.starts_with("COLORCORR=")) {
            for (double& channel : exposure_) channel *= number(true);
        } else if (line.starts_with("PRIMARIES=")) {
            for (double& coordinate : primaries_) coordinate = number(false);
        } else if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
            fail("is of the {:.60}. Save it as RGBE, or as OpenEXR.", line);
        }
    }

    /// With room for its texels.
    static SkyImage read_resolution(const std::string& line) {
        std::string slow_axis, fast_axis;
        ImageSize size;
        if (!(words_of(line) >> slow_axis >> size.height >> fast_axis >> size.width) || size.width == 0 ||
            size.height == 0)
            fail_damaged();
        if (slow_axis != "-Y" || fast_axis != "+X")
            fail("is stored in the order '{:.40}'. Save it top row first, from the left: -Y and +X.", line);
        check_image_size(size);
        require_memory(sizeof(Rgb) * size.width * size.height, "the image", "Scale it down.");
        SkyImage image{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
        image.texels.reserve(size.width * size.height);
        return image;
    }

    void read_row(std::span<Rgbe> row) {
        constexpr std::size_t narrowest_in_runs = 8;
        if (row.size() < narrowest_in_runs || rest_.size() < 4 || rest_[0] != 2 || rest_[1] != 2 || rest_[2] >= 128)
            return read_plain_row(row);
        const ByteView start = take(4);
        if (start[2] * std::size_t{256} + start[3] != row.size()) fail_damaged();
        for (int channel = 0; channel < 4; ++channel) {
            for (std::size_t x = 0; x < row.size();) {
                const unsigned code = take(1)[0], count = code > 128 ? code - 128 : code;
                if (count == 0 || count > row.size() - x) fail_damaged();
                const ByteView values = take(code > 128 ? 1 : count);
                for (unsigned i = 0; i < count; ++i) row[x++][channel] = values[code > 128 ? 0 : i];
            }
        }
    }

    void read_plain_row(std::span<Rgbe> row) {
        for (Rgbe& texel : row) std::ranges::copy(take(4), texel.begin());
    }

    ByteView rest_;
    std::array<double, 3> exposure_{1, 1, 1};
    Primaries primaries_{};
};

}  // namespace

SkyImage decode_radiance(ByteView file) {
    return RadianceReader(file).read();
}

}  // namespace libprobe::bake
