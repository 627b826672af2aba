#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "platform/file.hpp"

namespace libprobe::bake::platform {
namespace {

/// Repeats a call that a signal has interrupted, and throws for any other failure.
template <class Call>
auto system_call(const Call& call) {
    for (;;) {
        if (const auto result = call(); result >= 0) return result;
        if (errno != EINTR) throw std::system_error(errno, std::generic_category());
    }
}

int open_flags(File::Mode mode) {
    if (mode == File::Mode::read) return O_RDONLY;
    return mode == File::Mode::create ? O_WRONLY | O_CREAT | O_EXCL : O_RDWR | O_CREAT | O_APPEND;
}

struct stat status_of(std::intptr_t handle) {
    struct stat status {};
    fstat(static_cast<int>(handle), &status);
    return status;
}

}  // namespace

File::File(const std::filesystem::path& path, Mode mode)
    : handle_(system_call([&] { return open(path.c_str(), open_flags(mode) | O_CLOEXEC, 0666); })) {}

File::~File() {
    close(static_cast<int>(handle_));
}

std::size_t File::read(std::span<std::byte> bytes) {
    std::span rest = bytes;
    while (!rest.empty()) {
        const auto count = system_call([&] { return ::read(static_cast<int>(handle_), rest.data(), rest.size()); });
        if (count == 0) break;
        rest = rest.subspan(count);
    }
    return bytes.size() - rest.size();
}

void File::write(std::span<const std::byte> bytes) {
    const auto descriptor = static_cast<int>(handle_);
    while (!bytes.empty())
        bytes = bytes.subspan(system_call([&] { return ::write(descriptor, bytes.data(), bytes.size()); }));
    system_call([&] { return fsync(descriptor); });
}

void File::truncate(std::uint64_t size) {
    system_call([&] { return ftruncate(static_cast<int>(handle_), static_cast<off_t>(size)); });
    write({});
}

std::optional<std::uint64_t> File::size() const {
    const struct stat status = status_of(handle_);
    return S_ISREG(status.st_mode) ? std::optional<std::uint64_t>(status.st_size) : std::nullopt;
}

bool File::try_lock() {
    return flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool File::is_removed() const {
    return status_of(handle_).st_nlink == 0;
}

std::error_code move_file(const std::filesystem::path& file, const std::filesystem::path& target) {
    std::error_code error;
    std::filesystem::rename(file, target, error);
    return error;
}

std::int64_t write_time(const std::filesystem::path& file) {
    std::error_code missing;
    const std::filesystem::file_time_type time = last_write_time(file, missing);
    return missing ? 0 : static_cast<std::int64_t>(time.time_since_epoch().count());
}

bool is_in_use(const std::error_code& error) {
    return error.value() == ETXTBSY;
}

bool is_out_of_room(const std::error_code& error) {
    return error.value() == ENOSPC || error.value() == EDQUOT;
}

}  // namespace libprobe::bake::platform
