#include "io/output_file.hpp"

#include <random>

#include "io/fail.hpp"
#include "libprobe/bake/bake.hpp"
#include "platform/file.hpp"

namespace libprobe::bake {
namespace {

std::filesystem::path temporary_beside(std::filesystem::path file) {
    return file += fmt::format(".{:08x}.tmp", std::random_device()());
}

const char* way_out(const std::error_code& error) {
    if (platform::is_in_use(error)) return "Close it in the program that has it open.";
    if (platform::is_out_of_room(error) || error == std::errc::file_too_large) return "Free some space there.";
    return "Choose a folder that exists and that you may write to.";
}

}  // namespace

WriteError::WriteError(const std::filesystem::path& file, const std::error_code& error)
    : Error(fmt::format("cannot write {}: {}. {}", path_text(file), error.message(), way_out(error))), reason(error) {}

Draft::Draft(const std::filesystem::path& output, std::span<const std::byte> bytes) : output_(output) {
    std::error_code ignored;
    if (is_symlink(output, ignored)) output_ = weakly_canonical(output, ignored);
    if (const auto found = status(output_, ignored); exists(found) && !is_regular_file(found))
        fail("{} is a folder or a device. Name a file to write.", path_text(output));
    draft_ = temporary_beside(output_);
    try {
        platform::File(draft_, platform::File::Mode::create).write(bytes);
    } catch (const std::system_error& error) {
        remove(draft_, ignored);
        throw WriteError(output, error.code());
    }
}

Draft::~Draft() {
    std::error_code absent;
    remove(draft_, absent);
    remove(old_, absent);
}

void Draft::commit() {
    if (const std::error_code error = platform::move_file(draft_, output_)) throw WriteError(output_, error);
    is_committed_ = true;
}

void Draft::set_old_aside() {
    const std::filesystem::path aside = temporary_beside(output_);
    const std::error_code error = platform::move_file(output_, aside);
    if (error && error != std::errc::no_such_file_or_directory) throw WriteError(output_, error);
    if (!error) old_ = aside;
}

void Draft::restore_old() noexcept {
    std::error_code ignored;
    if (is_committed_) remove(output_, ignored);
    // Even if this fails, the old file stays under its other name.
    if (!old_.empty()) ignored = platform::move_file(old_, output_);
    old_.clear();
}

void check_is_no_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    for (const std::filesystem::path& input : inputs) {
        if (std::error_code missing; equivalent(input, output, missing))
            fail("{} is an input, and would be replaced. Give the output another name or folder.", path_text(output));
    }
}

void check_output(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    check_is_no_input(output, inputs);
    const Draft trial(output, {});
}

void save_making_room(const std::filesystem::path& file, std::span<const std::byte> bytes,
                      const std::function<bool()>& make_room) {
    for (;;) {
        try {
            return Draft(file, bytes).commit();
        } catch (const WriteError& error) {
            if (!platform::is_out_of_room(error.reason) || !make_room()) throw;
        }
    }
}

void save(const std::filesystem::path& file, std::span<const std::byte> bytes) {
    Draft(file, bytes).commit();
}

}  // namespace libprobe::bake
