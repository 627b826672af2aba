#include "schedule/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string_view>

#include "io/fail.hpp"
#include "io/output_file.hpp"
#include "io/warnings.hpp"

namespace libprobe::bake {
namespace {

constexpr std::string_view checkpoint_magic = "libprobe checkpoint\n";

// Results are saved early once they fill this much, which bounds the memory that they take.
constexpr std::size_t most_pending_bytes = 8 << 20;

struct stat status_of(int descriptor) {
    struct stat status {};
    fstat(descriptor, &status);
    return status;
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path file, double seconds) : file_(std::move(file)), interval_(seconds) {
    for (;;) {
        descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        if (descriptor_ < 0) throw write_error(file_, errno);
        // Some network file systems have no locks at all, which is no reason to refuse the bake.
        if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(descriptor_);
            fail("{}: another bake is using this checkpoint. Wait for it, or bake to another output.", file_.string());
        }
        if (status_of(descriptor_).st_nlink > 0) return;
        close(descriptor_);  // The bake that held the lock has just finished and removed the file.
    }
}

Checkpoint::~Checkpoint() {
    if (descriptor_ < 0) return;
    save();
    if (status_of(descriptor_).st_size == 0) unlink(file_.c_str());
    close(descriptor_);
}

Bytes Checkpoint::resume(const Fingerprint& fingerprint) {
    for (const auto part : {std::as_bytes(std::span(checkpoint_magic)), std::as_bytes(std::span(&fingerprint, 1))}) {
        header_.insert(header_.end(), part.begin(), part.end());
    }
    std::ifstream stream(file_, std::ios::binary);
    const auto read = [&](std::size_t size) {
        Bytes bytes(size);
        stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
        bytes.resize(stream.gcount());
        return bytes;
    };
    const auto size = static_cast<std::size_t>(status_of(descriptor_).st_size);
    if (size <= header_.size()) return {};
    if (read(header_.size()) != header_) {
        warnings_.push_back(
            make_warning("checkpoint-stale", "",
                         "{} is from another scene, other settings or another version, so the bake started afresh.",
                         file_.string()));
        return {};
    }
    Bytes records = read(size - header_.size());
    records.resize(read_records(records, [](const Record&) {}));
    good_size_ = header_.size() + records.size();
    return records;
}

void Checkpoint::save_if_due() {
    if (pending_.size() > most_pending_bytes || std::chrono::steady_clock::now() - last_save_ >= interval_) save();
}

void Checkpoint::save() {
    if (pending_.empty()) return;
    if (good_size_ == 0) pending_.insert(pending_.begin(), header_.begin(), header_.end());
    // Cutting the file first drops a torn tail, or another bake's work.
    if (ftruncate(descriptor_, static_cast<off_t>(good_size_)) == 0 && write_durably(descriptor_, pending_)) {
        good_size_ += pending_.size();
    } else if (!std::exchange(has_failed_, true)) {
        warnings_.push_back(make_warning("checkpoint-unwritten", "",
                                         "{} Until then, a crash loses the work since the last checkpoint.",
                                         write_error(file_, errno).what()));
    }
    pending_.clear();
    last_save_ = std::chrono::steady_clock::now();
}

bool Checkpoint::give_way(std::size_t bytes) {
    const auto size = static_cast<std::size_t>(status_of(descriptor_).st_size);
    struct statvfs disk {};
    // Work is not thrown away for an output that would not fit even then.
    if (size == 0 || (fstatvfs(descriptor_, &disk) == 0 && size + disk.f_bavail * disk.f_frsize < bytes)) return false;
    pending_.clear();
    constexpr std::size_t least_step = 1 << 16;  // Room comes back in whole blocks.
    good_size_ = std::min(good_size_, size - std::min(size, std::max(bytes, least_step)));
    if (good_size_ < header_.size()) good_size_ = 0;
    return ftruncate(descriptor_, static_cast<off_t>(good_size_)) == 0 && fsync(descriptor_) == 0;
}

void Checkpoint::remove() {
    unlink(file_.c_str());
    close(std::exchange(descriptor_, -1));
}

}  // namespace libprobe::bake
