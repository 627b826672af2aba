#include "schedule/checkpoint.hpp"

#include <algorithm>
#include <string_view>

#include "io/fail.hpp"
#include "io/output_file.hpp"
#include "io/warnings.hpp"

namespace libprobe::bake {
namespace {

constexpr std::string_view checkpoint_magic = "libprobe checkpoint\n";

// Results are saved early once they fill this much, which bounds the memory that they take.
constexpr std::size_t most_pending_bytes = 8 << 20;

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path file, double seconds) : file_(std::move(file)), interval_(seconds) {
    // The bake that held the lock may just have finished, and removed the file.
    while (!open_ || open_->is_removed()) {
        try {
            open_.emplace(file_, platform::File::Mode::append);
        } catch (const std::system_error& error) {
            throw WriteError(file_, error.code());
        }
        if (!open_->try_lock())
            fail("{}: another bake is using this checkpoint. Wait for it, or bake to another output.",
                 path_text(file_));
    }
}

Checkpoint::~Checkpoint() {
    if (!open_) return;
    save();
    if (open_->size() == 0) remove();
}

Bytes Checkpoint::resume(const Fingerprint& fingerprint) {
    for (const auto part : {std::as_bytes(std::span(checkpoint_magic)), std::as_bytes(std::span(&fingerprint, 1))}) {
        header_.insert(header_.end(), part.begin(), part.end());
    }
    const auto read = [&](std::size_t size) {
        Bytes bytes(size);
        try {
            bytes.resize(open_->read(bytes));
        } catch (const std::system_error&) {
            bytes.clear();  // As good as damaged.
        }
        return bytes;
    };
    const std::size_t size = open_->size().value_or(0);
    if (size <= header_.size()) return {};
    if (read(header_.size()) != header_) {
        warnings_.push_back(
            make_warning("checkpoint-stale", "",
                         "{} is from another scene, other settings or another version, so the bake started afresh.",
                         path_text(file_)));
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
    try {
        if (open_->size() != good_size_) open_->truncate(good_size_);  // Drops a torn tail, or another bake's work.
        open_->write(pending_);
        good_size_ += pending_.size();
    } catch (const std::system_error& error) {
        if (!std::exchange(has_failed_, true)) untold_failure_ = error.code();
    }
    pending_.clear();
    last_save_ = std::chrono::steady_clock::now();
}

std::vector<Warning> Checkpoint::take_warnings() {
    if (const std::error_code failure = std::exchange(untold_failure_, {})) {
        warnings_.push_back(make_warning("checkpoint-unwritten", "",
                                         "{} Until then, a crash loses the work since the last checkpoint.",
                                         WriteError(file_, failure).what()));
    }
    return std::exchange(warnings_, {});
}

bool Checkpoint::give_way(std::size_t bytes) {
    const std::size_t size = open_->size().value_or(0);
    std::error_code unknown;
    const std::uintmax_t available = space(file_, unknown).available;
    // Work is not thrown away for an output that would not fit even then.
    if (size == 0 || (!unknown && size + available < bytes)) return false;
    pending_.clear();
    constexpr std::size_t least_step = 1 << 16;  // Room comes back in whole blocks.
    good_size_ = std::min(good_size_, size - std::min(size, std::max(bytes, least_step)));
    if (good_size_ < header_.size()) good_size_ = 0;
    try {
        open_->truncate(good_size_);
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

void Checkpoint::remove() {
    std::error_code absent;
    std::filesystem::remove(file_, absent);
    open_.reset();
}

}  // namespace libprobe::bake
