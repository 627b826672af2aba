#pragma once

// A header, then typed and checksummed chunks. docs/file-format.md is the specification.

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "core/baked_level.hpp"
#include "libprobe/result.hpp"

namespace libprobe {

/// The parts of a file to keep. The checksums of the others are still checked.
struct FileParts {
    bool reflections = true, leak_data = true;
};

[[nodiscard]] std::vector<std::byte> write_probe_file(const BakedLevel& level);

Result<BakedLevel> read_probe_file(std::span<const std::byte> bytes, const FileParts& parts = {});

/// The message of a failure starts with the file's name.
Result<BakedLevel> read_probe_file(const std::filesystem::path& file, const FileParts& parts = {});

}  // namespace libprobe
