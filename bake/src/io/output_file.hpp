#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <system_error>

#include "libprobe/bake/error.hpp"

namespace libprobe::bake {

/// A failure to write, which names the file, the system's reason and the way out.
class WriteError : public Error {
public:
    WriteError(const std::filesystem::path& file, const std::error_code& error);

    std::error_code reason;
};

/// The next content of an output, safe on the disk beside it. It is removed unless it takes the output's place.
/// Everything throws Error.
class Draft {
public:
    Draft(const std::filesystem::path& output, std::span<const std::byte> bytes);
    ~Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    /// Replaces the output in one step.
    void commit();

    /// For a set of files, which cannot be replaced in one step: takes the old output away, but keeps it until the
    /// draft ends.
    void set_old_aside();
    /// Undoes set_old_aside() and commit(), as far as the disk allows.
    void restore_old() noexcept;

private:
    std::filesystem::path output_, draft_, old_;
    bool is_committed_ = false;
};

/// Throws Error if `output` is one of `inputs`, under any name or link.
void check_is_no_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// As save(), but tries again for as long as the disk is full and `make_room` returns true.
void save_making_room(const std::filesystem::path& file, std::span<const std::byte> bytes,
                      const std::function<bool()>& make_room);

}  // namespace libprobe::bake
