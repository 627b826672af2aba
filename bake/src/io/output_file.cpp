#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <random>
#include <system_error>

#include "io/fail.hpp"
#include "libprobe/bake/bake.hpp"

namespace libprobe::bake {
namespace {

/// A new file beside an output, which is removed unless it takes the output's place.
class DraftFile {
public:
    explicit DraftFile(const std::filesystem::path& output) : output_(output) {
        std::error_code ignored;
        if (std::filesystem::is_symlink(output, ignored)) output_ = std::filesystem::weakly_canonical(output, ignored);
        const auto status = std::filesystem::status(output_, ignored);
        if (exists(status) && !is_regular_file(status)) {
            fail("{} is a folder or a device. Name a file to write.", output.string());
        }
        draft_ = fmt::format("{}.{:08x}.tmp", output_.string(), std::random_device()());
        descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor_ < 0) throw write_error(output, errno);
    }
    ~DraftFile() {
        close(descriptor_);
        unlink(draft_.c_str());
    }
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;

    /// Returns 0, or the number of the system's error.
    [[nodiscard]] int commit(std::span<const std::byte> bytes) const {
        return write_durably(descriptor_, bytes) && rename(draft_.c_str(), output_.c_str()) == 0 ? 0 : errno;
    }

private:
    std::filesystem::path output_, draft_;
    int descriptor_ = -1;
};

}  // namespace

Error write_error(const std::filesystem::path& file, int error_number) {
    const bool is_full = error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG;
    return Error(
        fmt::format("cannot write {}: {}. {}", file.string(), std::generic_category().message(error_number),
                    is_full ? "Free some space there." : "Choose a folder that exists and that you may write to."));
}

bool write_durably(int descriptor, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes = bytes.subspan(written);
    }
    return fsync(descriptor) == 0;
}

void check_writable(const std::filesystem::path& file) {
    const DraftFile draft(file);
}

void check_is_no_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    for (const std::filesystem::path& input : inputs) {
        if (std::error_code missing; std::filesystem::equivalent(input, output, missing))
            fail("{} is an input, and would be replaced. Give the output another name or folder.", output.string());
    }
}

void save_making_room(const std::filesystem::path& file, std::span<const std::byte> bytes,
                      const std::function<bool()>& make_room) {
    for (;;) {
        const int failure = DraftFile(file).commit(bytes);
        if (failure == 0) return;
        if ((failure != ENOSPC && failure != EDQUOT) || !make_room()) throw write_error(file, failure);
    }
}

void save(const std::filesystem::path& file, std::span<const std::byte> bytes) {
    save_making_room(file, bytes, [] { return false; });
}

}  // namespace libprobe::bake
