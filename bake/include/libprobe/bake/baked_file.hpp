#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"
#include "libprobe/bake/warning.hpp"
#include "libprobe/snapshot.hpp"

namespace libprobe::bake {

/// How a level differs from the one that was baked.
struct LevelChange {
    std::string what;             ///< Such as `node "door" has moved or changed`.
    bool is_other_level = false;  ///< Not one of its meshes is as it was.
};

/// A whole .probes file in memory, for tools. It knows what it was baked from. Immutable and cheap to copy.
class BakedFile {
public:
    /// Each throws Error for a file that is damaged, or no bake. Messages call it `name`.
    explicit BakedFile(std::vector<std::byte> bytes, std::filesystem::path name = {});
    [[nodiscard]] static BakedFile open(const std::filesystem::path& file);

    [[nodiscard]] std::span<const std::byte> bytes() const;
    /// Empty if it has none.
    [[nodiscard]] const std::filesystem::path& name() const;
    /// For runtime::ProbeSet, with its lightmaps too. It is decoded on the first call, which may throw Error.
    [[nodiscard]] const Snapshot& light() const;
    /// Those that only baking finds.
    [[nodiscard]] const std::vector<Warning>& warnings() const;

    /// Unset if the meshes of `scene` are the baked ones, each in its place. With lightmaps, load it for a bake that
    /// has them. A file of version 0.2 without lightmaps does not know its level, and fits any.
    [[nodiscard]] std::optional<LevelChange> compare(const Scene& scene) const;
    /// The key of a setting for the lights, the sky, the groups or the units that is not as it was in the bake, if
    /// there is one. A file of version 0.2 does not know them.
    [[nodiscard]] std::optional<std::string> changed_setting(const Settings& settings) const;

    /// Replaces `file` in one step. Throws Error, also if that is another kind of file.
    void save(const std::filesystem::path& file) const;

    struct Content;
    /// For libprobe itself.
    [[nodiscard]] const Content& content() const { return *content_; }

private:
    std::shared_ptr<Content> content_;
};

}  // namespace libprobe::bake
