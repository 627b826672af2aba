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

namespace libprobe {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view blanks = " \t";
constexpr std::size_t absent = std::string::npos;

/// For each value of a point, its name in a header. The first name is the usual one.
constexpr std::array<std::array<std::string_view, 6>, 7> column_names{{
    {"x", "px", "posx", "positionx"},
    {"y", "py", "posy", "positiony"},
    {"z", "pz", "posz", "positionz"},
    {"nx", "dx", "normalx", "dirx", "directionx"},
    {"ny", "dy", "normaly", "diry", "directiony"},
    {"nz", "dz", "normalz", "dirz", "directionz"},
    {"roughness"},
}};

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

std::optional<float> to_number(std::string cell) {
    std::replace(cell.begin(), cell.end(), ',', '.');
    if (constexpr std::string_view minus_sign = "\xe2\x88\x92"; cell.starts_with(minus_sign))
        cell.replace(0, minus_sign.size(), "-");
    const char* const end = cell.data() + cell.size();
    double value = 0;
    const auto [stop, failure] = std::from_chars(cell.data() + cell.starts_with('+'), end, value);
    if (failure != std::errc{} || stop != end) return {};
    return static_cast<float>(value);
}

std::size_t count_numbers(const Cells& cells) {
    return std::count_if(cells.begin(), cells.end(), [](const std::string& cell) { return to_number(cell); });
}

/// "Normal X (m)" gives "normalx".
std::string plain_name(std::string_view cell) {
    std::string name;
    for (const unsigned char c : cell.substr(0, cell.find_first_of("(["))) {
        if (std::isalnum(c)) name += static_cast<char>(std::tolower(c));
    }
    return name;
}

bool names_value(std::string_view cell, std::size_t value) {
    const std::string name = plain_name(cell);
    return !name.empty() && std::count(column_names[value].begin(), column_names[value].end(), name) > 0;
}

std::size_t count_names(const Cells& cells) {
    std::size_t count = 0;
    for (std::size_t value = 0; value < column_names.size(); ++value) {
        count += std::any_of(cells.begin(), cells.end(), [&](const auto& cell) { return names_value(cell, value); });
    }
    return count;
}

class PointsParser {
public:
    PointsParser(const std::string& name, PointColumns columns, const Vec3& normal)
        : name_(name), reflection_(columns == PointColumns::reflection), normal_(normal) {}

    void add_line(std::string_view line) {
        ++line_number_;
        if (trimmed(without_comment(line)).empty() || line.find_first_not_of(" \t,;|\"\x1a") == absent) return;
        if (!separator_ && !start_table(line)) return;
        const Cells cells = split_at(header_.empty() ? without_comment(line) : line, separator_);
        if (cells != header_) add_point(cells);
    }

    std::vector<QueryPoint> finish() {
        if (!separator_ && !title_.empty()) fail(fmt::format("found no points, only text such as '{:.60}'", title_));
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
        char best = 0;
        std::size_t most = 2;
        for (const char separator : {';', '\t', '|', ',', ' '}) {
            const Cells cells = split_at(line, separator);
            const std::size_t known = std::max(count_numbers(cells), count_names(cells));
            if (known > most && (separator != ' ' || 2 * known > cells.size())) {
                most = known;
                best = separator;
            }
        }
        if (!best) {
            if (to_number(split_at(line, ' ').at(0))) fail(fmt::format("'{:.60}' is not a point", line));
            title_ = line;
            return false;
        }
        separator_ = best;
        const Cells cells = split_at(line, best);
        count_names(cells) == most ? read_header(cells) : read_first_row(split_at(without_comment(line), best));
        return true;
    }

    void read_header(const Cells& cells) {
        header_ = cells;
        for (std::size_t value = 0; value < columns_.size(); ++value) {
            const auto names_it = [&](const std::string& cell) { return names_value(cell, value); };
            const auto found = std::find_if(cells.begin(), cells.end(), names_it);
            if (std::count_if(found, cells.end(), names_it) > 1) fail(fmt::format("two columns are '{}'", *found));
            columns_[value] = found == cells.end() ? absent : found - cells.begin();
        }
        // Other columns beside x, y and z may be a normal under names that we do not know.
        const bool positions_only = count_names(cells) == 3 && cells.size() < 6;
        values_ = reflection_ ? 7 : positions_only ? 3 : 6;
        for (std::size_t value = 0; value < values_; ++value) {
            if (columns_[value] == absent) fail(fmt::format("the header has no column '{}'", column_names[value][0]));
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
        std::array<float, 7> values{0, 0, 0, normal_.x, normal_.y, normal_.z, 0};
        for (std::size_t value = 0; value < values_; ++value) {
            values[value] = number(columns_[value] < cells.size() ? cells[columns_[value]] : "", value);
        }
        const float length = std::hypot(values[3], values[4], values[5]);
        if (!std::isfinite(values[3] + values[4] + values[5] + length)) fail("the direction is not finite");
        const float scale = length > 0 ? length : 1;
        points_.push_back(
            {{values[0], values[1], values[2]}, {values[3] / scale, values[4] / scale, values[5] / scale}, values[6]});
    }

    float number(const std::string& cell, std::size_t value) {
        const auto result = to_number(cell);
        if (!result) fail(fmt::format("{} is '{:.40}', which is not a number", column_names[value][0], cell));
        if (const std::size_t at = cell.find_first_of(".,"); at != absent) {
            if (decimal_mark_ && decimal_mark_ != cell[at]) {
                fail(
                    fmt::format("'{}' has another decimal mark than the numbers before it; use one mark, and no "
                                "thousands separator",
                                cell));
            }
            decimal_mark_ = cell[at];
        }
        return *result;
    }

    const std::string& name_;
    bool reflection_;
    Vec3 normal_;
    std::size_t line_number_ = 0, values_ = 0;
    char separator_ = 0, decimal_mark_ = 0;
    std::string title_;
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
