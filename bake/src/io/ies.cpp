#include "io/ies.hpp"

#include <charconv>

#include "io/fail.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {
namespace {

/// A quarter of a degree from the axis, and two degrees round it: finer than luminaires are measured.
constexpr std::uint32_t ies_rows = 720, ies_columns = 180;

/// What follows the line that starts with TILT. Makers break its lines anywhere, and some put commas between numbers.
class IesNumbers {
public:
    explicit IesNumbers(std::string_view text) : rest_(text) {
        if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
        for (std::string words; !words.starts_with("TILT=");) {
            skip_gaps();
            if (rest_.empty()) fail("no line starts with TILT=, so this is not an IES file. Ask its maker for LM-63.");
            words.clear();
            for (const unsigned char c : take_until("\r\n")) {
                if (c > ' ') words += static_cast<char>(std::toupper(c));
            }
            has_tilt_table_ = words == "TILT=INCLUDE";
        }
    }

    [[nodiscard]] bool has_tilt_table() const { return has_tilt_table_; }

    double next(std::string_view what) {
        skip_gaps();
        if (rest_.empty()) refuse("the file ends where {} should be. Copy it again.", what);
        const std::string_view word = take_until(gaps);
        double value = 0;
        const auto [end, error] =
            std::from_chars(word.data() + word.starts_with('+'), word.data() + word.size(), value);
        if (error != std::errc() || end != word.data() + word.size() || !(std::abs(value) <= limits::brightness)) {
            std::string shown(word.substr(0, 20));
            std::ranges::replace_if(
                shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
            refuse("\"{}\" stands where {} should be. Mend it, or the counts before it.", shown, what);
        }
        return value;
    }

    std::size_t count(std::string_view what, std::size_t least, std::size_t most) {
        const double value = next(what);
        if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most)) || value != std::floor(value))
            refuse("{} is {}, but it must be a whole number from {} to {}.", what, value, least, most);
        return static_cast<std::size_t>(value);
    }

    double factor(std::string_view what) {
        const double value = next(what);
        if (!(value > 0)) refuse("{} is {}, which leaves no light. Make it 1 if there is none.", what, value);
        return value;
    }

    std::vector<double> angles(std::string_view what, std::size_t count, double least, double most) {
        std::vector<double> list;
        while (list.size() < count) {
            const double angle = next(what);
            if (angle < least || angle > most)
                refuse("{} is {}, but it must be from {} to {}.", what, angle, least, most);
            if (!list.empty() && angle < list.back())
                refuse("{} of {} follows one of {}, but they must rise. Check their count.", what, angle, list.back());
            list.push_back(angle);
        }
        return list;
    }

    template <class... Values>
    [[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) const {
        fail("line {}: {}", line_, fmt::format(format, std::forward<Values>(values)...));
    }

private:
    static constexpr std::string_view gaps = " \t\r\n,\x1a";  // The last ends a file under DOS.

    void skip_gaps() {
        for (; !rest_.empty() && gaps.find(rest_[0]) != std::string_view::npos; rest_.remove_prefix(1))
            line_ += rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"));
    }

    std::string_view take_until(std::string_view ends) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_of(ends));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view rest_;
    std::size_t line_ = 1;
    bool has_tilt_table_ = false;
};

/// Candela by two angles in degrees, whose meaning depends on the type.
class PhotometricWeb {
public:
    explicit PhotometricWeb(IesNumbers in) {
        if (in.has_tilt_table()) {  // How a lamp dims when it is tilted away from how it was measured.
            in.next("the geometry of the tilt");
            for (auto left = 2 * in.count("the number of tilt angles", 0, limits::ies_angles); left > 0; --left)
                in.next("a number of the tilt");
        }
        in.next("the number of lamps"), in.next("the lumens of a lamp");
        double scale = in.factor("the candela multiplier");
        const std::size_t verticals = in.count("the number of vertical angles", 2, limits::ies_angles);
        const std::size_t horizontals = in.count("the number of horizontal angles", 1, limits::ies_angles);
        type_ = static_cast<Type>(in.count("the photometric type", 1, 3));
        for (const char* unused : {"the type of units", "the width", "the length", "the height"}) in.next(unused);
        scale *= in.factor("the ballast factor");
        // The first was once a factor, and is a flag in the version of 2019.
        in.next("the field after the ballast factor"), in.next("the input watts");
        vertical_ = in.angles("a vertical angle", verticals, type_ == Type::c ? 0 : -90, type_ == Type::c ? 180 : 90);
        horizontal_ = in.angles("a horizontal angle", horizontals, -180, 360);
        while (candela_.size() < verticals * horizontals) {
            const double value = in.next("a candela value") * scale;
            if (value > limits::brightness)
                in.refuse("{:g} candela is over the limit of {:g}.", value, limits::brightness);
            candela_.push_back(static_cast<float>(std::max(0.0, value)));  // Meters leave small negative values.
        }
        if (type_ == Type::c && horizontals > 1) close_circle();
    }

    [[nodiscard]] bool is_round() const { return type_ == Type::c && horizontal_.size() == 1; }

    /// `polar` is from the lamp's axis, and `azimuth` from its right through its up, both in radians.
    [[nodiscard]] float at(double polar, double azimuth) const {
        constexpr double degree = std::numbers::pi / 180;
        if (type_ == Type::c) return between(polar / degree, folded(azimuth / degree));
        const double right = std::sin(polar) * std::cos(azimuth), up = std::sin(polar) * std::sin(azimuth);
        const double forward = std::cos(polar);
        // Type A turns about the lamp's up and then tilts. Type B tilts about its right and then turns.
        const double vertical = type_ == Type::a ? std::asin(up) : std::atan2(up, forward);
        const double horizontal = type_ == Type::a ? std::atan2(right, forward) : std::asin(right);
        // Angles that start at 0 are one half of a symmetric beam.
        const auto mirrored = [](double angle, const std::vector<double>& list) {
            return list[0] == 0 ? std::abs(angle) : angle;
        };
        return between(mirrored(vertical / degree, vertical_), mirrored(horizontal / degree, horizontal_));
    }

private:
    enum class Type { c = 1, b, a };

    /// Many files that go all round leave out the last plane, which is the first again.
    void close_circle() {
        const double span = horizontal_.back() - horizontal_[0];
        if (span == 90 || span == 180 || span >= 360) return;
        horizontal_.push_back(horizontal_[0] + 360);
        const std::vector first(candela_.begin(), candela_.begin() + std::ssize(vertical_));
        candela_.insert(candela_.end(), first.begin(), first.end());
    }

    /// Planes that span a quarter or a half of the circle are mirrored at their ends.
    [[nodiscard]] double folded(double azimuth) const {
        const double span = horizontal_.back() - horizontal_[0], turn = std::fmod(azimuth - horizontal_[0] + 720, 360);
        return horizontal_[0] + (span == 90 || span == 180 ? std::abs(std::remainder(turn, 2 * span)) : turn);
    }

    /// Bilinear, and dark beyond the angles that were measured.
    [[nodiscard]] float between(double vertical, double horizontal) const {
        const auto locate = [](const std::vector<double>& list,
                               double angle) -> std::optional<std::pair<std::size_t, float>> {
            if (list.size() == 1) return std::pair(0, 0);
            if (angle < list[0] || angle > list.back()) return std::nullopt;
            const std::size_t low = std::upper_bound(list.begin() + 1, list.end() - 1, angle) - list.begin() - 1;
            return std::pair(low, list[low + 1] > list[low] ? (angle - list[low]) / (list[low + 1] - list[low]) : 0);
        };
        const auto down = locate(vertical_, vertical), round = locate(horizontal_, horizontal);
        if (!down || !round) return 0;
        const auto in_plane = [&](std::size_t plane) {
            const float* values = &candela_[std::min(plane, horizontal_.size() - 1) * vertical_.size() + down->first];
            return std::lerp(values[0], values[1], down->second);
        };
        return std::lerp(in_plane(round->first), in_plane(round->first + 1), round->second);
    }

    Type type_;
    std::vector<double> vertical_, horizontal_;
    std::vector<float> candela_;  ///< By horizontal angle, and then by vertical.
};

}  // namespace

SkyImage decode_ies(ByteView file) {
    const PhotometricWeb web{IesNumbers(as_text(file))};
    SkyImage image{web.is_round() ? 1 : ies_columns, ies_rows};
    for (std::uint32_t row = 0; row < image.height; ++row) {
        for (std::uint32_t column = 0; column < image.width; ++column) {
            const float candela = web.at((row + 0.5) * std::numbers::pi / image.height,
                                         (column + 0.5) * 2 * std::numbers::pi / image.width);
            image.texels.push_back({candela, candela, candela});
        }
    }
    return image;
}

std::shared_ptr<const SkyImage> load_ies(const std::filesystem::path& file) {
    return within(path_text(file),
                  [&] { return std::make_shared<const SkyImage>(decode_ies(read_bytes(file, limits::ies_bytes))); });
}

}  // namespace libprobe::bake
