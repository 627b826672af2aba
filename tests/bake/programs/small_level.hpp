#pragma once

#include <thread>

#include "support/programs.hpp"

namespace libprobe::test {

/// A folder with a floor under a sky, for the programs to bake.
struct SmallLevel : TemporaryFolder {
    Path scene = source_path("tests/package/floor.gltf"), settings, output = *this / "out.probes";
    Path checkpoint = *this / "out.probes.checkpoint", cache = *this / "out.probes.cache";

    /// The default takes about a second.
    explicit SmallLevel(int samples = 8192) {
        settings =
            write("level.json", R"({"volumes": [{"min": [-1, -0.5, -1], "max": [1, 1.5, 1], "counts": [6, 5, 6]}],
            "reflection_probes": [{"position": [0, 1, 0], "resolution": 16}, {"position": [1, 2, 0], "resolution": 16}],
            "lights": [{"type": "point", "position": [0.1, 1, 0.3]}], "sky": {"color": [0.1, 0.2, 0.3]},
            "samples": )" + std::to_string(samples) +
                                    "}");
    }

    [[nodiscard]] std::vector<std::string> command(const std::vector<std::string>& flags = {},
                                                   const std::string& program = "probe-bake") const {
        std::vector<std::string> words{program_path(program), scene, "-c", settings, "-o", output};
        words.insert(words.end(), flags.begin(), flags.end());
        return words;
    }

    [[nodiscard]] Outcome bake(const std::vector<std::string>& flags = {}) const {
        return Process(command(flags)).wait();
    }

    /// The bytes of an undisturbed bake. It leaves no output behind.
    [[nodiscard]] std::string reference() const {
        (void)bake();
        std::string bytes = read_file(output);
        std::filesystem::remove(output);
        return bytes;
    }

    /// Waits until a running bake has saved `bytes`, or has finished, or two minutes have passed.
    void wait_for_checkpoint(std::uintmax_t bytes) const {
        for (int look = 0; look < 120'000 && !std::filesystem::exists(output); ++look) {
            std::error_code missing;
            if (const auto size = std::filesystem::file_size(checkpoint, missing); !missing && size >= bytes) return;
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
};

}  // namespace libprobe::test
