#include "baker/files.hpp"

#include "io/fail.hpp"
#include "io/files.hpp"
#include "io/output_file.hpp"
#include "io/warnings.hpp"
#include "settings/parse.hpp"

namespace libprobe::viewer {

std::string SettingsReader::checked_text(const std::filesystem::path& file) {
    return bake::within(file.string(), [&] {
        std::string text(bake::as_text(bake::read_bytes(file, bake::limits::settings_bytes)));
        (void)parse(text, file);
        return text;
    });
}

bake::Settings SettingsReader::parse(std::string_view text, const std::filesystem::path& file) {
    return bake::parse_settings(text, file, images_);
}

void check_output(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    bake::check_is_no_input(output, inputs);
    bake::check_writable(output);
}

bool is_silenced(const bake::Warning& warning, const bake::Settings& settings) {
    return bake::is_silenced(warning, settings.silence);
}

}  // namespace libprobe::viewer
