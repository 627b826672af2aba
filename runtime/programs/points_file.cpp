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
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace libprobe {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view blanks = " \t";
constexpr std::size_t absent = std::string::npos;

constexpr std::array<std::string_view, 7> value_names{"x", "y", "z", "nx", "ny", "nz", "roughness"};

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(blanks);
    return first == absent ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

/// Up to a #, unless that starts a spreadsheet's error value, whose row must not vanish.
std::string_view without_comment(std::string_view line) {
    const std::size_t at = line.find('#');
    if (at == absent) return line;
    for (const std::string_view error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}) {
        if (line.substr(at).starts_with(error)) return line;
    }
    return line.substr(0, at);
}

/// Quotes protect a separator. A space as `separator` stands for any run of blanks.
Cells split_at(std::string_view line, char separator) {
    Cells cells(1);
    bool quoted = false;
    for (const char c : separator == ' ' ? trimmed(line) : line) {
        if (c == '"') {
            quoted = !quoted;
        } else if (quoted || (c != separator && !(separator == ' ' && c == '\t'))) {
            cells.back() += c;
        } else if (separator != ' ' || !cells.back().empty()) {
            cells.emplace_back();
        }
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

std::optional<double> to_number(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    if (constexpr std::string_view minus_sign = "\xe2\x88\x92"; cell.starts_with(minus_sign))
        cell.replace(0, minus_sign.size(), "-");
    const char* const end = cell.data() + cell.size();
    double value = 0;
    const auto [stop, failure] = std::from_chars(cell.data() + cell.starts_with('+'), end, value);
    return failure == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

/// The runs of letters and digits, in lower case.
Cells words_in(std::string_view text) {
    std::string plain;
    for (const unsigned char c : text) plain += static_cast<char>(std::isalnum(c) ? std::tolower(c) : ' ');
    return split_at(plain, ' ');
}

bool is_among(const std::string& word, std::string_view list) {
    return fmt::format(" {} ", list).find(' ' + word + ' ') != absent;
}

/// "Normal X (m)" gives "normalx".
std::string plain_name(std::string_view cell) {
    const Cells words = words_in(cell.substr(0, cell.find_first_of("([")));
    return std::accumulate(words.begin(), words.end(), std::string());
}

/// The index into `value_names` of a header's cell.
std::size_t value_named(std::string_view cell) {
    std::string name = plain_name(cell);
    if (name.empty() || name.back() < 'x') return name == value_names[6] ? 6 : absent;
    const std::size_t axis = std::exchange(name.back(), '_') - 'x';
    return is_among(name, "_ p_ pos_ position_")             ? axis
           : is_among(name, "n_ d_ normal_ dir_ direction_") ? 3 + axis
                                                             : absent;
}

/// Metres in the unit that a heading names. One that follows a number, as in "steps of 50 cm", is not the table's.
double metres_in(std::string_view heading) {
    constexpr std::pair<std::string_view, double> units[]{{"mm millimetres millimeters", 0.001},
                                                          {"cm centimetres centimeters", 0.01},
                                                          {"dm", 0.1},
                                                          {"km kilometres kilometers", 1000},
                                                          {"inch inches", 0.0254},
                                                          {"ft feet", 0.3048}};
    std::string last;
    for (const std::string& word : words_in(heading)) {
        for (const auto& [names, metres] : units) {
            if (is_among(word, names) && !to_number(last)) return metres;
        }
        last = word;
    }
    return heading.find("(in)") != absent || heading.find("[in]") != absent ? 0.0254 : 1;
}

class PointsParser {
public:
    PointsParser(const std::string& name, PointColumns columns, const Vec3& normal)
        : name_(name), reflection_(columns == PointColumns::reflection), normal_(normal) {}

    void add_line(std::string_view line) {
        ++line_number_;
        if (!separator_ && metres_in(line) != 1) other_unit_ = line;
        if (trimmed(without_comment(line)).empty() || line.find_first_not_of(" \t,;|\"\x1a") == absent) return;
        if (!separator_ && !start_table(line)) return;
        const Cells cells = split_at(header_.empty() ? without_comment(line) : line, separator_);
        if (cells != header_) add_point(cells);
    }

    std::vector<QueryPoint> finish() {
        if (!separator_ && !title_.empty()) fail(fmt::format("found no points, only text such as '{:.60}'", title_));
        if (is_sum_) fail("the last point is the sum of those above. Remove a row of totals, or move this point up");
        return std::move(points_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw std::runtime_error(fmt::format("{}, line {}: {}. A line is '{}', and a header may name those columns.",
                                             name_, line_number_, cause,
                                             reflection_ ? "x y z dx dy dz roughness" : "x y z nx ny nz"));
    }

    /// Takes the separator and the columns from the header, or else from the first row. False for a title above them.
    bool start_table(std::string_view line) {
        std::size_t most = 2;
        bool is_header = false, is_spoilt_row = to_number(split_at(line, ' ').at(0)).has_value();
        for (const char separator : {';', '\t', '|', ',', ' '}) {
            const Cells cells = split_at(line, separator);
            const auto count = [&](auto test) -> std::size_t {
                const std::size_t found = std::ranges::count_if(cells, test);
                return separator != ' ' || 2 * found > cells.size() ? found : 0;
            };
            const std::size_t numbers = count([](const auto&cell) { return to_number(cell).has_value(); }),
                              names = count([](const auto&cell) { return value_named(cell) != absent; });
            is_spoilt_row |= count([](const auto& cell) { return std::isdigit(plain_name(cell)[0]) != 0; }) > 2;
            if (std::max(numbers, names) <= most) continue;
            most = std::max(numbers, names), separator_ = separator, is_header = names == most;
        }
        if (!separator_) {
            if (is_spoilt_row) fail(fmt::format("'{:.60}' is not a point. Give plain numbers, in metres", line));
            title_ = line;
            return false;
        }
        is_header ? read_header(split_at(line, separator_))
                  : read_first_row(split_at(without_comment(line), separator_));
        const bool columns_say = is_header && (units_[0] != 1 || (other_unit_ == line && separator_ != ' '));
        if (!other_unit_.empty() && !columns_say)
            fail(fmt::format("'{:.60}' names another unit than metres. Put it on each column, as in 'x(cm)'",
                             other_unit_));
        return true;
    }

    void read_header(const Cells& cells) {
        header_ = cells;
        columns_.fill(absent);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::size_t value = value_named(cells[column]);
            if (value == absent) continue;
            if (std::exchange(columns_[value], column) != absent)
                fail(fmt::format("two columns are '{}'", cells[column]));
            if (value < 3) units_[value] = metres_in(cells[column]);
        }
        // Other columns beside x, y and z may be a normal under names that we do not know.
        const bool positions_only = std::ranges::count(columns_, absent) == 4 && cells.size() < 6;
        values_ = reflection_ ? 7 : positions_only ? 3 : 6;
        for (std::size_t value = 0; value < values_; ++value) {
            if (columns_[value] == absent) fail(fmt::format("the header has no column '{}'", value_names[value]));
        }
    }

    void read_first_row(const Cells& cells) {
        if (separator_ != ' ' && split_at(title_, separator_).size() == cells.size()) {
            fail(fmt::format("the header above, '{:.60}', does not name the columns x, y and z", title_));
        }
        values_ = reflection_ ? 7 : cells.size() == 3 ? 3 : 6;
    }

    void add_point(const Cells& cells) {
        const std::size_t expected = header_.empty() ? values_ : header_.size();
        if (cells.size() > expected || (header_.empty() && cells.size() < expected)) {
            fail(fmt::format("found {} values in place of {}", cells.size(), expected));
        }
        const auto sums_up = [](const std::string& cell) {
            return !to_number(cell) &&
                   is_among(plain_name(cell),
                            "total totals subtotal grandtotal sum summe gesamt somme average avg mean");
        };
        if (std::ranges::any_of(cells, sums_up)) fail("this row holds totals, and is no point. Remove it");
        std::array<float, 7> values{0, 0, 0, normal_.x, normal_.y, normal_.z, 0};
        for (std::size_t value = 0; value < values_; ++value) {
            values[value] = number(columns_[value] < cells.size() ? cells[columns_[value]] : "", value);
        }
        const float length = std::hypot(values[3], values[4], values[5]);
        if (!std::isfinite(values[3] + values[4] + values[5] + length)) fail("the direction is not finite");
        const float scale = length > 0 ? length : 1;
        note_position({values[0], values[1], values[2]}, std::ranges::count(cells, "") + expected - cells.size());
        points_.push_back(
            {{values[0], values[1], values[2]}, {values[3] / scale, values[4] / scale, values[5] / scale}, values[6]});
    }

    /// A few points may well add up to the next, as a square's corners do. Then only a missing label tells.
    void note_position(const std::array<double, 3>& position, std::size_t blank_cells) {
        const bool lost_label = blank_cells > std::exchange(blank_cells_, blank_cells);
        is_sum_ = points_.size() >= (lost_label ? 2 : 4);
        for (int axis = 0; axis < 3; ++axis) {
            is_sum_ &= std::abs(position[axis] - sums_[axis]) < 1e-5 * (std::abs(sums_[axis]) + (lost_label ? 1 : 0));
            sums_[axis] += position[axis];
        }
    }

    float number(const std::string& cell, std::size_t value) {
        const auto result = to_number(cell);
        if (!result) fail(fmt::format("{} is '{:.40}', which is not a number", value_names[value], cell));
        if (const std::size_t at = cell.find_first_of(".,"); at != absent) {
            if (decimal_mark_ && decimal_mark_ != cell[at]) {
                fail(
                    fmt::format("'{}' has another decimal mark than the numbers before it; use one mark, and no "
                                "thousands separator",
                                cell));
            }
            decimal_mark_ = cell[at];
        }
        return static_cast<float>(*result * units_[value]);
    }

    const std::string& name_;
    bool reflection_;
    Vec3 normal_;
    std::size_t line_number_ = 0, values_ = 0, blank_cells_ = 0;
    char separator_ = 0, decimal_mark_ = 0;
    std::string title_, other_unit_;  ///< The last line above the table, and the last that names a unit.
    std::array<double, 7> units_{1, 1, 1, 1, 1, 1, 1};
    std::array<double, 3> sums_{};
    bool is_sum_ = false;
    Cells header_;
    std::array<std::size_t, 7> columns_{0, 1, 2, 3, 4, 5, 6};
    std::vector<QueryPoint> points_;
};

}  // namespace

std::vector<QueryPoint> parse_points(std::string_view text, const std::string& name, PointColumns columns,
                                     const Vec3& normal) {
    if (text.find('\0') != absent) {
        throw std::runtime_error(fmt::format("{}: this is UTF-16, or not text. Save it as UTF-8 text or CSV.", name));
    }
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    PointsParser parser(name, columns, normal);
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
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
            fmt::format("{}: cannot read the points: {}.", file.string(), std::strerror(stream ? EISDIR : errno)));
    }
    std::ostringstream text;
    text << stream.rdbuf();
    return parse_points(text.view(), file.string(), columns, normal);
}

}  // namespace libprobe
