#include "summary.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "progress_display.hpp"
#include "settings/print.hpp"

namespace libprobe::programs {
namespace {

using Json = nlohmann::ordered_json;

/// The double with the float's shortest decimal form, so that 0.1f prints as 0.1.
double shortest(float x) {
    return std::strtod(fmt::format("{}", x).c_str(), nullptr);
}
Json to_json(const Vec3& v) {
    return {shortest(v.x), shortest(v.y), shortest(v.z)};
}
Json to_json(const Box& box) {
    return {{"min", to_json(box.min)}, {"max", to_json(box.max)}};
}

Json to_json(const std::vector<bake::Discrepancy>& places) {
    Json list = Json::array();
    for (const bake::Discrepancy& place : places) {
        list.push_back({{"position", to_json(place.position)},
                        {"error", shortest(place.error)},
                        {"reference_lux", shortest(place.reference)},
                        {"baked_lux", shortest(place.answer)}});
    }
    return list;
}

Json to_json(const bake::Verification& result) {
    return {{"points", result.points},
            {"median", shortest(result.median)},
            {"p90", shortest(result.p90)},
            {"p95", shortest(result.p95)},
            {"reference_noise", shortest(result.reference_noise)},
            {"worst", to_json(result.worst)},
            {"noisy_points", result.noisy_points},
            {"black_points", result.black_points},
            {"black_p95_lux", shortest(result.black_p95_lux)}};
}

Json to_json(const bake::LightmapVerification& result) {
    const auto blemishes = [](const bake::Blemishes& found) {
        return Json{{"count", found.count}, {"worst", to_json(found.worst)}};
    };
    return {{"open", to_json(result.open)},
            {"creases", to_json(result.creases)},
            {"leaks", blemishes(result.leaks)},
            {"black_lines", blemishes(result.black_lines)},
            {"faint_lux", shortest(result.faint_lux)}};
}

Json to_json(const bake::Shortfall& left) {
    if (left.blocks == 0) return {{"blocks", 0}};
    return {{"blocks", left.blocks}, {"error", shortest(left.error)}, {"position", to_json(left.position)}};
}

Json to_json(const bake::AdaptiveReport& report) {
    return {{"volume", report.volume},
            {"bricks", report.bricks},
            {"probes", report.probes},
            {"bytes", report.bytes},
            {"rays", report.rays},
            {"rms_error", shortest(report.rms_error)},
            {"finest_spacing", shortest(report.finest_spacing)},
            {"left_by_max_bytes", to_json(report.left_by_max_bytes)},
            {"left_by_max_rays", to_json(report.left_by_max_rays)},
            {"left_by_min_spacing", to_json(report.left_by_min_spacing)}};
}

/// In the order of ProbeLit::Reason.
constexpr std::array probe_lit_reasons{"clutter", "opted_out", "moving", "foliage", "unlit"};

Json to_json(const bake::LightmapReport& report) {
    Json left = Json::array();
    for (const auto& [instance, name, reason, label] : report.left_to_probes)
        left.push_back({{"instance", instance},
                        {"name", name},
                        {"label", label},
                        {"reason", probe_lit_reasons.at(static_cast<int>(reason))}});
    return {{"texel_size", shortest(report.texel_size)},
            {"pages", report.pages},
            {"instances", report.instances},
            {"charts", report.charts},
            {"wall_cuts", report.wall_cuts},
            {"texels", report.texels},
            {"coverage", shortest(report.coverage)},
            {"area", shortest(report.area)},
            {"coarser_area", shortest(report.coarser_area)},
            {"rays", report.rays},
            {"bytes", report.bytes},
            {"error",
             {{"rms", shortest(report.rms_error)},
              {"gather", shortest(report.gather_error)},
              {"solve", shortest(report.solve_error)},
              {"encoding", shortest(report.encoding_error)}}},
            {"left_to_probes", left}};
}

Json to_json(const bake::LightGroupReport& group) {
    return {{"name", group.name},
            {"probes", group.probes},
            {"reflection_probes", group.reflection_probes},
            {"texels", group.texels},
            {"bytes", group.bytes},
            {"darkest_lux", shortest(group.darkest_lux)},
            {"error", shortest(group.rms_error)},
            {"lightmap_error", shortest(group.lightmap_error)},
            {"quantization_error", shortest(group.quantization_error)},
            {"seconds", group.seconds}};
}

std::string format_point(const Vec3& v) {
    return fmt::format("({:.4g}, {:.4g}, {:.4g})", v.x, v.y, v.z);
}

std::string row(std::string_view label, const std::string& text) {
    return fmt::format("{:<13}{}\n", label, text);
}

/// The first of each rule, and how many more there are.
std::string default_rows(const bake::Report& report) {
    std::map<std::string, std::vector<const bake::AppliedDefault*>> by_rule;
    for (const bake::AppliedDefault& applied : report.defaults) by_rule[applied.rule].push_back(&applied);
    std::string text;
    for (const auto& [rule, all] : by_rule) {
        const std::string others = all.size() > 1 ? fmt::format(" --json lists {} more like it.", all.size() - 1) : "";
        text += row(text.empty() ? "by default" : "", all[0]->message + others);
    }
    return text;
}

std::string plan_rows(const Summary& summary) {
    const bake::Report& report = summary.report;
    std::string scene = fmt::format("{} triangles, from {} to {}", report.triangles + summary.dropped_triangles,
                                    format_point(report.bounds.min), format_point(report.bounds.max));
    if (summary.dropped_triangles > 0) scene += fmt::format("; {} degenerate ones dropped", summary.dropped_triangles);
    std::string text = row("scene", scene);
    for (std::size_t i = 0; i < report.grids.size(); ++i) {
        const Grid& grid = report.grids[i];
        const bool is_adaptive = std::ranges::count(report.adaptive, i, &bake::AdaptiveReport::volume) > 0;
        text += row("volume",
                    fmt::format("{} x {} x {} probes, {:.3g} x {:.3g} x {:.3g} m apart", grid.counts[0], grid.counts[1],
                                grid.counts[2], grid.spacing(0), grid.spacing(1), grid.spacing(2)) +
                        (is_adaptive ? ", and bricks where it needs them" : ""));
    }
    return text + default_rows(report);
}

std::string worst_rows(std::span<const bake::Discrepancy> places) {
    std::string text;
    for (const bake::Discrepancy& place : places) {
        text += row(text.empty() ? "  worst" : "",
                    fmt::format("{:.0f}% at {}: {:.3g} lux for {:.3g}", 100 * place.error, format_point(place.position),
                                place.answer, place.reference));
    }
    return text;
}

std::string verification_rows(const Verified& verified) {
    const auto figures = [](const bake::Verification& result) {
        std::string text = result.points == 0 ? "no lit points"
                                              : fmt::format("median {:.1f}%, 90th percentile {:.1f}%, 95th {:.1f}%",
                                                            100 * result.median, 100 * result.p90, 100 * result.p95);
        if (result.black_points > 0)
            text += fmt::format("; {:.3g} lux in the dark (95th percentile)", result.black_p95_lux);
        return text;
    };
    const auto rows = [&](std::string_view label, std::string_view where, const bake::Verification& result) {
        return row(label,
                   fmt::format("{}: {} lit points ({:.1f}% noise) and {} dark ones; {} too noisy to judge", where,
                               result.points, 100 * result.reference_noise, result.black_points, result.noisy_points)) +
               row("  error", figures(result)) + worst_rows(result.worst);
    };
    std::string text = rows("verified", "where characters stand", verified.standing) +
                       rows("and", "anywhere in the volumes", verified.as_baked) +
                       (verified.unguarded ? row("  guard off", figures(*verified.unguarded)) : "");
    if (!verified.lightmaps) return text;
    const auto blemishes = [](std::string_view label, const bake::Blemishes& found) {
        return row(label, found.count == 0 ? "none" : fmt::format("at {} of those points", found.count)) +
               worst_rows(found.worst);
    };
    return text + rows("lightmaps", "as a player sees them", verified.lightmaps->open) +
           rows("and", "beside creases", verified.lightmaps->creases) + blemishes("leaks", verified.lightmaps->leaks) +
           blemishes("black lines", verified.lightmaps->black_lines);
}

std::string solve_rows(const bake::Report& report) {
    if (report.transport != bake::Transport::shared) return {};
    std::string text = row(
        "  its parts",
        fmt::format("{:.2f}% from the probes' rays; {:.2f}% noise and {:.2f}% bias from a solve of {} cells",
                    100 * report.gather_error, 100 * report.solve_noise, 100 * report.solve_bias, report.solve_cells));
    if (report.darkest_lux > 0)
        text += row("  darkest",
                    fmt::format("{:.3g} lux: errors in dimmer places are relative to that", report.darkest_lux));
    return text;
}

std::string brick_rows(const bake::Report& report) {
    const auto left_row = [](const bake::Shortfall& left, std::string_view limit) {
        if (left.blocks == 0) return std::string();
        return row("  left", fmt::format("{} more by adaptive.{}; the one that matters most is {:.0f}% off at {}",
                                         left.blocks, limit, 100 * left.error, format_point(left.position)));
    };
    std::string text;
    for (const bake::AdaptiveReport& bricks : report.adaptive) {
        text += row("bricks", bricks.bricks == 0
                                  ? "none"
                                  : fmt::format("{}, with {} probes down to {:.3g} m apart, in {} bytes", bricks.bricks,
                                                bricks.probes, bricks.finest_spacing, bricks.bytes));
        text += left_row(bricks.left_by_max_bytes, "max_bytes") + left_row(bricks.left_by_max_rays, "max_rays") +
                left_row(bricks.left_by_min_spacing, "min_spacing");
    }
    return text;
}

std::string lightmap_rows(const bake::LightmapReport& report) {
    if (report.pages.empty()) return row("lightmaps", "none");
    const auto [width, height] = report.pages[0];
    std::string text =
        row("lightmaps",
            fmt::format("{} texels of {:.3g} m, on {} x {}{}, in {} bytes", report.texels, report.texel_size, width,
                        height,
                        report.pages.size() > 1 ? fmt::format(" and {} more pages", report.pages.size() - 1) : "",
                        report.bytes)) +
        row("  atlas", fmt::format("{} charts of {} instances, {} from cuts along walls; {:.0f}% under triangles",
                                   report.charts, report.instances, report.wall_cuts, 100 * report.coverage)) +
        row("  error",
            fmt::format(
                "{:.2f}% RMS: {:.2f}% from rays, filter and seams, {:.2f}% from the solve, {:.2f}% from the format",
                100 * report.rms_error, 100 * report.gather_error, 100 * report.solve_error,
                100 * report.encoding_error));
    if (report.coarser_area > 0) {
        text += row("  coarser", fmt::format("{:.0f} of {:.0f} square metres, which are hidden or far from everything",
                                             report.coarser_area, report.area));
    }
    constexpr std::array causes{"too small for a texel", "opted out", "moving", "of foliage", "unlit"};
    std::map<bake::ProbeLit::Reason, std::vector<std::string>> names;
    for (const bake::ProbeLit& left : report.left_to_probes) names[left.reason].push_back(left.label);
    for (auto& [reason, all] : names) {
        constexpr std::size_t most_named = 3;
        std::string line = fmt::format("{} meshes {}:", all.size(), causes.at(static_cast<int>(reason)));
        all.erase(std::unique(all.begin(), all.end()), all.end());
        for (std::size_t i = 0; i < std::min(most_named, all.size()); ++i) line += (i > 0 ? ", " : " ") + all[i];
        text += row("  by probes", line + (all.size() > most_named ? ", and others that --json lists" : ""));
    }
    return text;
}

std::string group_rows(const bake::Report& report) {
    std::string text;
    for (const bake::LightGroupReport& group : report.light_groups) {
        const std::string texels =
            report.lightmaps ? fmt::format(", {} texels to {:.1f}%", group.texels, 100 * group.lightmap_error) : "";
        text += row(
            text.empty() ? "light groups" : "",
            fmt::format("{}: {} probes to {:.1f}%{}, {} reflections; {} bytes, {}",
                        group.name.empty() ? "always on" : '"' + group.name + '"', group.probes, 100 * group.rms_error,
                        texels, group.reflection_probes, group.bytes, format_duration(group.seconds)));
    }
    return text;
}

std::string result_rows(const Summary& summary, const Options& options) {
    const bake::Report& report = summary.report;
    std::string probes = fmt::format("{}: {} moved into free space, {} invalid, {} sealed from all light",
                                     report.probes, report.moved_probes, report.invalid_probes, report.unlit_probes);
    if (report.resumed_probes > 0) probes += fmt::format(", {} resumed from the checkpoint", report.resumed_probes);
    std::string noise = fmt::format("{:.2f}% RMS, {:.1f}% at worst, from {} paths", 100 * report.rms_error,
                                    100 * report.worst_error, report.paths);
    if (summary.target_error > 0) {
        noise += fmt::format("; {} probes hit max_samples short of {:.3g}%", report.capped_probes,
                             100 * summary.target_error);
    }
    std::string time =
        fmt::format("{}: load {}", format_duration(summary.total_seconds), format_duration(summary.load_seconds));
    for (const bake::StageTime& step : report.seconds)
        time += fmt::format(", {} {}", step.stage, format_duration(step.seconds));

    std::string text =
        row("probes", probes) + brick_rows(report) + row("error", noise) + solve_rows(report) +
        row("quantization", fmt::format("{:.2f}% mean, {:.2f}% at the 95th percentile",
                                        100 * report.mean_quantization_error, 100 * report.p95_quantization_error)) +
        row("reflections", fmt::format("{} probes", report.reflection_probes.size())) +
        (report.lightmaps ? lightmap_rows(*report.lightmaps) : "") + group_rows(report) + row("time", time) +
        (summary.is_written ? row("wrote", fmt::format("{}, {} bytes", options.output.string(), summary.file_bytes))
                            : "");
    if (report.is_preview) text += row("preview", "this is a rough bake. Bake without --preview before you ship it");
    if (summary.verified) text += verification_rows(*summary.verified);
    if (summary.places_reflections && !report.reflection_probes.empty()) {
        text += "\nThe reflection probes were placed here. To edit them, paste this into the settings:\n" +
                bake::to_settings_text(report.reflection_probes) + "\n";
    }
    return text;
}

}  // namespace

std::string summary_as_text(const Summary& summary, const Options& options) {
    if (summary.is_baked) return plan_rows(summary) + result_rows(summary, options);
    if (summary.is_up_to_date)
        return row("up to date", fmt::format("{} is from the same inputs", options.output.string()));
    return plan_rows(summary) + row("probes", fmt::format("{}", summary.report.probes)) +
           row("reflections", summary.places_reflections
                                  ? "to be placed by the baker"
                                  : fmt::format("{} probes", summary.report.reflection_probes.size()));
}

std::string summary_as_json(const Summary& summary, const Options& options) {
    const bake::Report& report = summary.report;
    Json volumes = Json::array(), reflections = Json::array(), seconds = {{"load", summary.load_seconds}};
    for (const Grid& grid : report.grids) volumes.emplace_back(to_json(grid.bounds))["counts"] = grid.counts;
    Json adaptive = Json::array();
    for (const bake::AdaptiveReport& bricks : report.adaptive) adaptive.push_back(to_json(bricks));
    for (const bake::ReflectionPlacement& probe : report.reflection_probes) {
        reflections.push_back({{"position", to_json(probe.position)}, {"resolution", probe.resolution}});
        if (probe.box) reflections.back()["box"] = to_json(*probe.box);
        if (const auto& room = probe.turned_box) {
            reflections.back()["turned_box"] = {
                {"center", to_json(room->center)}, {"size", to_json(room->size)}, {"rotation", room->rotation}};
        }
    }
    for (const bake::StageTime& step : report.seconds) seconds[step.stage] = step.seconds;
    seconds["serial"] = summary.serial_seconds;
    seconds["total"] = summary.total_seconds;
    Json warnings = Json::array(), diagnostics = Json::array();
    for (const auto& [code, subject, message, is_silenced] : summary.warnings) {
        if (!is_silenced) warnings.push_back(message);
        diagnostics.push_back({{"code", code}, {"subject", subject}, {"message", message}, {"silenced", is_silenced}});
    }

    Json defaults = Json::array();
    for (const auto& [rule, subject, message] : report.defaults)
        defaults.push_back({{"rule", rule}, {"subject", subject}, {"message", message}});

    Json json{{"triangles", report.triangles + summary.dropped_triangles},
              {"dropped_triangles", summary.dropped_triangles},
              {"bounds", to_json(report.bounds)},
              {"volumes", volumes},
              {"adaptive", adaptive},
              {"reflection_probes", reflections},
              {"probes", report.probes},
              {"moved_probes", report.moved_probes},
              {"invalid_probes", report.invalid_probes},
              {"unlit_probes", report.unlit_probes},
              {"resumed_probes", report.resumed_probes},
              {"capped_probes", report.capped_probes},
              {"paths", report.paths},
              {"rays", report.rays},
              {"error",
               {{"rms", shortest(report.rms_error)},
                {"worst", shortest(report.worst_error)},
                {"gather", shortest(report.gather_error)},
                {"solve_noise", shortest(report.solve_noise)},
                {"solve_bias", shortest(report.solve_bias)}}},
              {"transport", report.transport == bake::Transport::shared ? "shared" : "paths"},
              {"darkest_lux", shortest(report.darkest_lux)},
              {"solve", {{"cells", report.solve_cells}, {"rays", report.solve_rays}}},
              {"preview", report.is_preview},
              {"quantization_error",
               {{"mean", shortest(report.mean_quantization_error)}, {"p95", shortest(report.p95_quantization_error)}}},
              {"seconds", seconds},
              {"output", summary.is_written || summary.is_up_to_date ? Json(options.output.string()) : Json()},
              {"bytes", summary.file_bytes},
              {"warnings", warnings},
              {"diagnostics", diagnostics},
              {"defaults", defaults},
              {"up_to_date", summary.is_up_to_date}};
    if (report.lightmaps) json["lightmaps"] = to_json(*report.lightmaps);
    for (const bake::LightGroupReport& group : report.light_groups) json["light_groups"].push_back(to_json(group));
    if (summary.verified) {
        json["verify"] = {{"standing", to_json(summary.verified->standing)}};
        json["verify"].update(to_json(summary.verified->as_baked));
    }
    if (summary.verified && summary.verified->unguarded)
        json["verify"]["without_leak_guard"] = to_json(*summary.verified->unguarded);
    if (summary.verified && summary.verified->lightmaps)
        json["verify"]["lightmaps"] = to_json(*summary.verified->lightmaps);
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace libprobe::programs
