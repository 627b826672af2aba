#pragma once

// This folder is the one part of the viewer that reaches into the baker and its programs, so that the viewer reads,
// bakes, verifies and exports with their code, and gets their bytes. All of it throws bake::Error.

#include <map>
#include <span>
#include <string>

#include "libprobe/bake/settings.hpp"
#include "libprobe/bake/warning.hpp"

namespace libprobe::viewer {

/// Reads settings from text, and each sky image only once.
class SettingsReader {
public:
    /// The text of `file`, once it is known to be good settings.
    [[nodiscard]] std::string checked_text(const std::filesystem::path& file);
    /// As if `file` held `text`.
    [[nodiscard]] bake::Settings parse(std::string_view text, const std::filesystem::path& file);

private:
    std::map<std::filesystem::path, std::shared_ptr<const bake::SkyImage>> images_;
};

/// Refuses an `output` that cannot be written, or that is one of `inputs`.
void check_output(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

[[nodiscard]] bool is_silenced(const bake::Warning& warning, const bake::Settings& settings);

}  // namespace libprobe::viewer
