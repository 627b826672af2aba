#pragma once

// This folder is all that the baker and its programs ask of the operating system beyond standard C++. A port gives
// its three headers other sources.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>

namespace libprobe::bake::platform {

/// An open file or pipe. A failure throws std::system_error, which names no file.
class File {
public:
    enum class Mode {
        read,
        create,  ///< For writing a file that is not there yet.
        append,  ///< For reading from the start and writing at the end. It is made if it is not there.
    };

    File(const std::filesystem::path& path, Mode mode);
    ~File();
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    /// Returns how many bytes it read, which are fewer than asked only at the end.
    std::size_t read(std::span<std::byte> bytes);
    /// Returns once the bytes are on the disk.
    void write(std::span<const std::byte> bytes);
    /// Returns once the room is free on the disk.
    void truncate(std::uint64_t size);
    /// Unset for a pipe or a device.
    [[nodiscard]] std::optional<std::uint64_t> size() const;

    /// Locks it until it is closed. False if another holds the lock. A file system without locks gives true.
    [[nodiscard]] bool try_lock();
    /// Whether it has lost its name since it was opened.
    [[nodiscard]] bool is_removed() const;

private:
    std::intptr_t handle_;
};

/// Gives `file` the name `target` in one step, in place of any file that has it.
[[nodiscard]] std::error_code move_file(const std::filesystem::path& file, const std::filesystem::path& target);

/// When a file was last written, in ticks as fine as the system keeps. 0 if it is not there.
[[nodiscard]] std::int64_t write_time(const std::filesystem::path& file);

/// Whether another program has the file open, and keeps others from it.
[[nodiscard]] bool is_in_use(const std::error_code& error);
/// Whether a write failed for a full disk or a quota, so that deleting something would help.
[[nodiscard]] bool is_out_of_room(const std::error_code& error);

}  // namespace libprobe::bake::platform
