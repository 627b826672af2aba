#include <windows.h>

#include <algorithm>
#include <bit>

#include "platform/file.hpp"

namespace libprobe::bake::platform {
namespace {

constexpr DWORD share_with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD disk_quota_exceeded = 1295;  // MinGW's headers have no name for it.

/// In the words that the other systems use, where they have some.
std::error_code error_of(DWORD code) {
    if (code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION)
        return std::make_error_code(std::errc::device_or_resource_busy);
    if (code == ERROR_HANDLE_DISK_FULL || code == disk_quota_exceeded)
        return std::make_error_code(std::errc::no_space_on_device);
    const std::error_condition condition = std::system_category().default_error_condition(static_cast<int>(code));
    return {condition.value(), condition.category()};
}

void require(BOOL has_succeeded) {
    if (has_succeeded == FALSE) throw std::system_error(error_of(GetLastError()));
}

/// Virus scanners and indexers hold each new file for a moment, and so does an editor while it saves. So a call that
/// finds a file in use is tried again for two seconds. It returns a code of Windows.
template <class Call>
std::error_code once_released(const Call& call) {
    DWORD code = call();
    for (int tries = 0; code == ERROR_SHARING_VIOLATION && tries < 40; ++tries) {
        Sleep(50);
        code = call();
    }
    return code == ERROR_SUCCESS ? std::error_code() : error_of(code);
}

HANDLE open_file(const std::filesystem::path& path, File::Mode mode) {
    using enum File::Mode;
    const DWORD access = mode == read ? GENERIC_READ : mode == create ? GENERIC_WRITE : GENERIC_READ | GENERIC_WRITE;
    const DWORD disposition = mode == read ? OPEN_EXISTING : mode == create ? CREATE_NEW : OPEN_ALWAYS;
    HANDLE handle = INVALID_HANDLE_VALUE;
    const std::error_code error = once_released([&]() -> DWORD {
        handle =
            CreateFileW(path.c_str(), access, share_with_all, nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
        return handle != INVALID_HANDLE_VALUE ? ERROR_SUCCESS : GetLastError();
    });
    if (!error) return handle;
    std::error_code unknown;
    throw std::system_error(is_directory(path, unknown) ? std::make_error_code(std::errc::is_a_directory) : error);
}

HANDLE native(std::intptr_t handle) {
    return std::bit_cast<HANDLE>(handle);
}

/// One call takes a count of 32 bits.
DWORD next_count(std::size_t bytes) {
    return static_cast<DWORD>(std::min<std::size_t>(bytes, 1 << 30));
}

OVERLAPPED at_offset(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

}  // namespace

File::File(const std::filesystem::path& path, Mode mode)
    : handle_(reinterpret_cast<std::intptr_t>(open_file(path, mode))) {}

File::~File() {
    CloseHandle(native(handle_));
}

std::size_t File::read(std::span<std::byte> bytes) {
    std::span rest = bytes;
    while (!rest.empty()) {
        DWORD count = 0;
        // A pipe ends by breaking.
        require(ReadFile(native(handle_), rest.data(), next_count(rest.size()), &count, nullptr) ||
                GetLastError() == ERROR_BROKEN_PIPE);
        if (count == 0) break;
        rest = rest.subspan(count);
    }
    return bytes.size() - rest.size();
}

void File::write(std::span<const std::byte> bytes) {
    require(SetFilePointerEx(native(handle_), {}, nullptr, FILE_END));
    while (!bytes.empty()) {
        DWORD count = 0;
        require(WriteFile(native(handle_), bytes.data(), next_count(bytes.size()), &count, nullptr));
        bytes = bytes.subspan(count);
    }
    require(FlushFileBuffers(native(handle_)));
}

void File::truncate(std::uint64_t size) {
    LARGE_INTEGER end{};
    end.QuadPart = static_cast<LONGLONG>(size);
    require(SetFilePointerEx(native(handle_), end, nullptr, FILE_BEGIN) && SetEndOfFile(native(handle_)));
    write({});
}

std::optional<std::uint64_t> File::size() const {
    LARGE_INTEGER bytes{};
    if (GetFileType(native(handle_)) != FILE_TYPE_DISK || !GetFileSizeEx(native(handle_), &bytes)) return std::nullopt;
    return bytes.QuadPart;
}

bool File::try_lock() {
    // Windows lets no one else read what is locked, such as a backup. So the lock is on a byte that no file reaches.
    OVERLAPPED place = at_offset(std::uint64_t{1} << 62);
    return LockFileEx(native(handle_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

bool File::is_removed() const {
    FILE_STANDARD_INFO state{};
    return GetFileInformationByHandleEx(native(handle_), FileStandardInfo, &state, sizeof state) && state.DeletePending;
}

std::error_code move_file(const std::filesystem::path& file, const std::filesystem::path& target) {
    return once_released([&]() -> DWORD {
        if (MoveFileExW(file.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING)) return ERROR_SUCCESS;
        // A target that is open is refused in the same words as one that may not be written.
        const DWORD code = GetLastError();
        const bool is_plain =
            (GetFileAttributesW(target.c_str()) & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) == 0;
        return code == ERROR_ACCESS_DENIED && is_plain ? ERROR_SHARING_VIOLATION : code;
    });
}

// MinGW's std::filesystem keeps only whole seconds, in which a file can be saved twice.
std::int64_t write_time(const std::filesystem::path& file) {
    WIN32_FILE_ATTRIBUTE_DATA state{};
    if (!GetFileAttributesExW(file.c_str(), GetFileExInfoStandard, &state)) return 0;
    return std::int64_t{state.ftLastWriteTime.dwHighDateTime} << 32 | state.ftLastWriteTime.dwLowDateTime;
}

bool is_in_use(const std::error_code& error) {
    return error == std::errc::device_or_resource_busy;
}

bool is_out_of_room(const std::error_code& error) {
    return error == std::errc::no_space_on_device;
}

}  // namespace libprobe::bake::platform
