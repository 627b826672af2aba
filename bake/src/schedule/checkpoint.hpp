#pragma once

#include <chrono>
#include <filesystem>
#include <utility>

#include "libprobe/bake/warning.hpp"
#include "platform/file.hpp"
#include "schedule/fingerprint.hpp"
#include "schedule/records.hpp"

namespace libprobe::bake {

/// The file in which a bake saves finished tasks: a magic number, the bake's fingerprint, then records.
/// It only ever grows at the end, so a crash can tear nothing but the last write.
class Checkpoint {
public:
    /// Opens or creates `file`, and locks it against other bakes. Throws Error.
    Checkpoint(std::filesystem::path file, double seconds);
    /// Saves what is pending, and removes a file that holds nothing.
    ~Checkpoint();
    Checkpoint(const Checkpoint&) = delete;
    Checkpoint& operator=(const Checkpoint&) = delete;

    /// The records that an earlier run of this very bake saved. Call it once, before add().
    [[nodiscard]] Bytes resume(const Fingerprint& fingerprint);

    void add(const Record& record) { append_record(pending_, record); }
    void save_if_due();
    /// A failure is a warning, as the bake itself can go on.
    void save();
    /// Drops its latest work, to make room on a full disk for an output of `bytes`. False if that would not help.
    [[nodiscard]] bool give_way(std::size_t bytes);
    void remove();

    /// Those since the last call.
    [[nodiscard]] std::vector<Warning> take_warnings();

private:
    std::filesystem::path file_;
    std::chrono::duration<double> interval_;
    std::chrono::steady_clock::time_point last_save_ = std::chrono::steady_clock::now();
    std::optional<platform::File> open_;
    Bytes header_, pending_;
    std::size_t good_size_ = 0;  ///< Bytes of the file that belong to this bake and are whole.
    bool has_failed_ = false;
    std::error_code untold_failure_;
    std::vector<Warning> warnings_;
};

}  // namespace libprobe::bake
