#pragma once

// What lit a bake, as its file keeps it: enough to load the level as the bake did, to draw its lamps and its sky, and
// to tell whether any of them has changed since. The settings are kept in their own syntax, which every later version
// reads.

#include <optional>
#include <string>

#include "core/bytes.hpp"
#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

class LightRecord {
public:
    /// Equal inputs give equal bytes, however their files were written or named.
    LightRecord(const Scene& scene, const Settings& settings);
    /// Check `in` afterwards.
    explicit LightRecord(ByteReader& in);
    void write(ByteWriter& out) const;

    /// Those for the light and for loading the level. A sky's image is a small copy. Throws Error.
    [[nodiscard]] Settings settings() const;

    /// As BakedFile::changed_setting().
    [[nodiscard]] std::optional<std::string> changed_setting(const Settings& settings) const;
    /// Whether the scene's own lamps are as they were. It was loaded with settings().
    [[nodiscard]] bool has_lamps_of(const Scene& scene) const;

private:
    std::string settings_, lamps_;   ///< JSON.
    SettingsReader::Images images_;  ///< By a hash of the whole image.
};

}  // namespace libprobe::bake
