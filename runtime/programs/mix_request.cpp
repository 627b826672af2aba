#include "mix_request.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <stdexcept>

namespace libprobe {
namespace {

/// Without the spaces around each.
std::vector<std::string_view> split_at(std::string_view text, char mark) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = text.find(mark, start);
        std::string_view& part = parts.emplace_back(text.substr(start, end - start));
        part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
        part = part.substr(0, part.find_last_not_of(' ') + 1);
    }
    return parts;
}

std::optional<Rgb> read_weight(std::string_view text) {
    std::vector<float> values;
    for (const std::string_view part : split_at(text, ':')) {
        float& value = values.emplace_back();
        const auto [end, failure] = std::from_chars(part.data(), part.data() + part.size(), value);
        if (failure != std::errc() || end != part.data() + part.size() || !(value >= 0) || std::isinf(value)) return {};
    }
    if (values.size() != 1 && values.size() != 3) return {};
    return Rgb{values.front(), values[values.size() / 2], values.back()};
}

[[noreturn]] void refuse_name(const runtime::LightMix& mix, std::string_view name, std::string_view file) {
    std::vector<std::string_view> names(mix.size());
    for (std::size_t i = 0; i < mix.size(); ++i) names[i] = mix.name(i);
    throw std::runtime_error(fmt::format(
        "--groups: {} has no light group \"{}\". {}", file, name,
        names.empty() ? "Bake it with \"light_groups\"." : fmt::format("It has: {}.", fmt::join(names, ", "))));
}

}  // namespace

void MixRequest::apply(runtime::LightMix& mix, std::string_view file) const {
    if (hour && !(*hour >= 0 && *hour <= 24))
        throw std::runtime_error(fmt::format("--hour {} must be from 0 to 24. Half past six is 6.5.", *hour));
    if (hour && !mix.set_hour(*hour))
        throw std::runtime_error(
            fmt::format("--hour: {} has no time of day. Bake it with \"time_of_day\": true.", file));
    if (groups.empty()) return;
    for (const std::string_view item : split_at(groups, ',')) {
        const std::vector<std::string_view> sides = split_at(item, '=');
        const std::optional<Rgb> weight = sides.size() == 2 ? read_weight(sides[1]) : std::nullopt;
        if (!weight) {
            throw std::runtime_error(fmt::format(
                "--groups: \"{}\" must be NAME=WEIGHT or NAME=R:G:B, with numbers of 0 or more, such as 0.5.", item));
        }
        const std::string_view name = sides[0];
        const bool is_prefix = name.ends_with('*') && !mix.find(name);
        bool is_found = false;
        for (std::size_t i = 0; i < mix.size(); ++i) {
            if (is_prefix ? !mix.name(i).starts_with(name.substr(0, name.size() - 1)) : mix.name(i) != name) continue;
            mix.set(i, *weight);
            is_found = true;
        }
        if (!is_found) refuse_name(mix, name, file);
    }
}

runtime::ProbeSet MixRequest::applied(const runtime::ProbeSet& baked, std::string_view file) const {
    runtime::LightMix mix(baked);
    apply(mix, file);
    return empty() ? baked : runtime::mixed(baked, mix);
}

}  // namespace libprobe
