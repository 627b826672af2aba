#include "points_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

#define CSV_IO_NO_THREAD
#include <csv.h>

#include "libprobe/path_text.hpp"

namespace libprobe {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t absent = std::string::npos;
constexpr std::array<std::string_view, 7> value_names{"x", "y", "z", "nx", "ny", "nz", "roughness"};

/// io::CSVReader fixes its columns when it is compiled, so its policies are called here instead. A space as `separator`
/// stands for any run of blanks. Empty if a quote is not closed.
template <char separator>
Cells split_cells(std::string line) try {
    using Quoting = io::double_quote_escape<separator, '"'>;
    if (separator == ' ') std::ranges::replace(line, '\t', ' ');
    Cells cells;
    for (std::size_t at = 0; at < line.size();) {
        char *begin = &line[at], *end = begin + (Quoting::find_next_column_end(begin) - begin);
        at += end - begin + 1;
        io::trim_chars<' ', '\t'>::trim(begin, end);
        Quoting::unescape(begin, end);
        io::trim_chars<' ', '\t'>::trim(begin, end);
        if (separator != ' ' || begin != end) cells.emplace_back(begin, end);
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
} catch (const io::error::escaped_string_not_closed&) {
    return {};
}

using Splitter = Cells (*)(std::string);
constexpr std::array<Splitter, 5> splitters{split_cells<';'>, split_cells<'\t'>, split_cells<'|'>, split_cells<','>,
                                            split_cells<' '>};

/// Up to a #, unless that starts a spreadsheet's error value, whose row must not vanish.
std::string without_comment(const std::string& line) {
    const std::size_t at = std::min(line.find('#'), line.size());
    for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}) {
        if (std::string_view(line).substr(at).starts_with(error)) return line;
    }
    return line.substr(0, at);
}

std::optional<double> to_number(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    if (constexpr std::string_view minus = "\xe2\x88\x92"; cell.starts_with(minus)) cell.replace(0, minus.size(), "-");
    const char* const end = cell.data() + cell.size();
    double value = 0;
    const auto [stop, failure] = std::from_chars(cell.data() + cell.starts_with('+'), end, value);
    return failure == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

/// "Normal X (m)" gives "normalx".
std::string plain_name(std::string_view cell) {
    std::string name;
    for (const unsigned char c : cell.substr(0, cell.find_first_of("(["))) {
        if (std::isalnum(c)) name += static_cast<char>(std::tolower(c));
    }
    return name;
}

bool is_among(std::string_view word, std::string_view list) {
    return fmt::format(" {} ", list).find(fmt::format(" {} ", word)) != absent;
}

/// The index into `value_names` of a header's cell.
std::size_t value_named(std::string_view cell) {
    std::string name = plain_name(cell);
    if (name.empty() || name.back() < 'x') return name == value_names[6] ? 6 : absent;
    const std::size_t axis = std::exchange(name.back(), '_') - 'x';
    if (is_among(name, "_ p_ pos_ position_")) return axis;
    return is_among(name, "n_ d_ normal_ dir_ direction_") ? 3 + axis : absent;
}

/// Metres in the unit of that name, or 0.
double metres_in(std::string_view unit) {
    constexpr std::pair<std::string_view, double> units[]{{"m metre metres meter meters", 1},
                                                          {"mm millimetres millimeters", 0.001},
                                                          {"cm centimetres centimeters", 0.01},
                                                          {"dm", 0.1},
                                                          {"km kilometres kilometers", 1000},
                                                          {"in inch inches", 0.0254},
                                                          {"ft feet", 0.3048}};
    const auto* found = std::ranges::find_if(units, [&](const auto& each) { return is_among(unit, each.first); });
    return found == std::end(units) ? 0 : found->second;
}

/// A unit that follows a number, as in "steps of 50 cm", is not the table's, and a bare "in" is the preposition.
bool names_other_unit(const std::string& line) {
    std::string plain, last;
    for (const unsigned char c : line) plain += static_cast<char>(std::isalnum(c) ? std::tolower(c) : ' ');
    for (const std::string& word : split_cells<' '>(plain)) {
        if (word != "in" && metres_in(word) != 0 && metres_in(word) != 1 && !to_number(last)) return true;
        last = word;
    }
    return line.find("(in)") != absent || line.find("[in]") != absent;
}

class PointsParser {
public:
    PointsParser(const std::string& name, PointColumns columns, const Vec3& normal)
        : name_(name), reflection_(columns == PointColumns::reflection), normal_(normal) {}

    void add_line(const std::string& line) {
        ++line_number_;
        const bool is_blank = without_comment(line).find_first_not_of(" \t,;|\"\x1a") == absent;
        if (!split_ && names_other_unit(line)) other_unit_ = line;
        if (!split_ && !is_blank) start_table(line);
        if (!split_ || is_blank) return;
        const Cells cells = split_(header_.empty() ? without_comment(line) : line);
        if (cells.empty()) fail("a quote is not closed. A cell may not span lines");
        if (cells != header_) add_point(cells);
    }

    std::vector<QueryPoint> finish() {
        if (!split_ && !titles_.empty())
            fail(fmt::format("found no points, only text such as '{:.60}'", titles_[0].first));
        if (is_sum_) fail("the last point is the sum of those above. Remove a row of totals, or move this point up");
        return std::move(points_);
    }

private:
    [[noreturn]] void fail(const std::string& cause, std::size_t line = 0) const {
        throw std::runtime_error(fmt::format("{}, line {}: {}. A line is '{}', and a header may name those columns.",
                                             name_, line ? line : line_number_, cause,
                                             reflection_ ? "x y z dx dy dz roughness" : "x y z nx ny nz"));
    }

    /// The table starts at a line with three numbers or names of columns, and has the separator that shows the most.
    void start_table(const std::string& line) {
        std::ptrdiff_t most = 2;
        for (const Splitter split : splitters) {
            const Cells row = split(without_comment(line)), header = split(line);
            const auto numbers = std::ranges::count_if(row, [](const auto& c) { return to_number(c).has_value(); });
            const auto names = std::ranges::count_if(header, [](const auto& c) { return value_named(c) != absent; });
            const auto found = numbers > 2 ? numbers : names;
            const bool is_prose = split == splitters.back() && 2 * found <= std::ssize(row);
            if (found > most && !is_prose) most = found, split_ = split, header_ = numbers > 2 ? Cells{} : header;
        }
        if (!split_) {
            titles_.emplace_back(line, line_number_);
            return;
        }
        values_ = reflection_ ? 7 : split_(without_comment(line)).size() == 3 ? 3 : 6;
        if (!header_.empty()) read_header();
        const bool columns_say =
            !header_.empty() && (units_[0] != 1 || (other_unit_ == line && split_ != splitters.back()));
        if (!other_unit_.empty() && !columns_say)
            fail(fmt::format("'{:.60}' names another unit than metres. Put it on each column, as in 'x(cm)'",
                             other_unit_));
        if (!header_.empty()) return;
        // With no header below it, such a line may be a spoilt point, or name the columns in another order.
        for (const auto& [title, at] : titles_) {
            if (std::isdigit(plain_name(title)[0]) || split_(title).size() > 2)
                fail(fmt::format("'{:.60}' is not a point, and does not name x, y and z. Start a title with #", title),
                     at);
        }
    }

    void read_header() {
        columns_.fill(absent);
        for (std::size_t column = 0; column < header_.size(); ++column) {
            const std::string& cell = header_[column];
            const std::size_t value = value_named(cell), bracket = cell.find_first_of("([");
            if (value == absent) continue;
            if (std::exchange(columns_[value], column) != absent) fail(fmt::format("two columns are '{}'", cell));
            if (value < 3 && bracket != absent) units_[value] = metres_in(plain_name(cell.substr(bracket + 1)));
            if (units_[value] == 0) fail(fmt::format("the unit of '{}' is none of m, mm, cm, dm, km, in and ft", cell));
        }
        // Other columns beside x, y and z may be a normal under names that we do not know.
        const bool positions_only = std::ranges::count(columns_, absent) == 4 && header_.size() < 6;
        values_ = reflection_ ? 7 : positions_only ? 3 : 6;
        for (std::size_t value = 0; value < values_; ++value) {
            if (columns_[value] == absent) fail(fmt::format("the header has no column '{}'", value_names[value]));
            const std::string& cell = header_[columns_[value]];
            if (value < 3 && units_[0] * units_[1] * units_[2] != 1 && cell.find_first_of("([") == absent)
                fail(fmt::format("'{}' has no unit, though another coordinate has", cell));
        }
    }

    void add_point(Cells cells) {
        const std::size_t expected = header_.empty() ? values_ : header_.size();
        if (cells.size() > expected || (header_.empty() && cells.size() < expected))
            fail(fmt::format("found {} values in place of {}", cells.size(), expected));
        cells.resize(expected);
        for (const std::string& cell : cells) {
            if (!to_number(cell) &&
                is_among(plain_name(cell), "total totals subtotal grandtotal sum summe gesamt somme average avg mean"))
                fail("this row holds totals, and is no point. Remove it");
        }
        std::array<float, 7> v{0, 0, 0, normal_.x, normal_.y, normal_.z, 0};
        for (std::size_t value = 0; value < values_; ++value) v[value] = number(cells[columns_[value]], value);
        const float length = std::hypot(v[3], v[4], v[5]), scale = length > 0 ? length : 1;
        if (!std::isfinite(v[3] + v[4] + v[5] + length)) fail("the direction is not finite");

        // A few points may well add up to the next, as a square's corners do. Then only a missing label tells.
        const auto blank_cells = std::ranges::count(cells, "");
        const bool lost_label = blank_cells > std::exchange(blank_cells_, blank_cells);
        is_sum_ = points_.size() >= (lost_label ? 2 : 4);
        for (int axis = 0; axis < 3; ++axis) {
            is_sum_ &= std::abs(v[axis] - sums_[axis]) < 1e-5 * (std::abs(sums_[axis]) + (lost_label ? 1 : 0));
            sums_[axis] += v[axis];
        }
        points_.push_back({{v[0], v[1], v[2]}, {v[3] / scale, v[4] / scale, v[5] / scale}, v[6]});
    }

    float number(const std::string& cell, std::size_t value) {
        const auto result = to_number(cell);
        if (!result) fail(fmt::format("{} is '{:.40}', which is not a number", value_names[value], cell));
        const std::size_t at = cell.find_first_of(".,");
        if (at != absent && std::exchange(decimal_mark_, cell[at]) == (cell[at] == '.' ? ',' : '.'))
            fail(fmt::format("'{}' has another decimal mark than the numbers before it. Use no thousands separator",
                             cell));
        return static_cast<float>(*result * units_[value]);
    }

    const std::string& name_;
    bool reflection_;
    Vec3 normal_;
    std::size_t line_number_ = 0;
    Splitter split_ = nullptr;                                 ///< Null above the table.
    std::vector<std::pair<std::string, std::size_t>> titles_;  ///< The text above the table, with its line numbers.
    std::string other_unit_;  ///< The last line up to the table's first that names a unit.
    Cells header_;
    std::size_t values_ = 0;  ///< How many of `value_names` a row gives.
    std::array<std::size_t, 7> columns_{0, 1, 2, 3, 4, 5, 6};
    std::array<double, 7> units_{1, 1, 1, 1, 1, 1, 1};
    char decimal_mark_ = 0;
    std::array<double, 3> sums_{};
    std::ptrdiff_t blank_cells_ = 0;
    bool is_sum_ = false;
    std::vector<QueryPoint> points_;
};

}  // namespace

std::vector<QueryPoint> parse_points(std::string_view text, const std::string& name, PointColumns columns,
                                     const Vec3& normal) {
    if (text.find('\0') != absent)
        throw std::runtime_error(fmt::format("{}: this is UTF-16, or not text. Save it as UTF-8 text or CSV.", name));
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    PointsParser parser(name, columns, normal);
    // io::LineReader would end no line at a lone CR, which Excel for the Mac writes.
    while (!text.empty()) {
        const std::string line(text.substr(0, text.find_first_of("\r\n")));
        parser.add_line(line);
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
    }
    return parser.finish();
}

std::vector<QueryPoint> read_points_file(const std::filesystem::path& file, PointColumns columns, const Vec3& normal) {
    const std::ifstream stream(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file)) {
        throw std::runtime_error(
            fmt::format("{}: cannot read the points: {}.", path_text(file), std::strerror(stream ? EISDIR : errno)));
    }
    std::ostringstream text;
    text << stream.rdbuf();
    return parse_points(text.view(), path_text(file), columns, normal);
}

}  // namespace libprobe
