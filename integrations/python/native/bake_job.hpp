#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace libprobe::python {

/// One bake. One thread runs it, and another watches it and may cancel it, so the baker's threads never need the GIL.
class BakeJob {
public:
    struct Request {
        std::filesystem::path scene;
        std::filesystem::path settings, output;  ///< Each may be empty.
        unsigned threads = 0;
        bool preview = false, dry_run = false;
    };

    /// The stage, its finished tasks, and all its tasks.
    using Progress = std::tuple<std::string, std::size_t, std::size_t>;

    explicit BakeJob(Request request) : request_(std::move(request)) {}

    /// Returns the report as JSON. Throws bake::Error.
    std::string run();
    /// Once run() has returned.
    [[nodiscard]] const std::vector<std::byte>& file() const { return file_; }

    /// The latest, unless it has been taken.
    std::optional<Progress> take_progress();
    void cancel() { is_cancelled_ = true; }

private:
    Request request_;
    std::vector<std::byte> file_;
    std::atomic<bool> is_cancelled_ = false;
    std::mutex mutex_;
    std::optional<Progress> progress_;
};

}  // namespace libprobe::python
