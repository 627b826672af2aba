#pragma once

#include <string>
#include <utility>
#include <variant>

namespace libprobe {

/// Why a baked file did not load.
struct LoadError {
    enum class Code { io, not_a_probe_file, truncated, corrupt, newer_version };
    Code code = Code::io;
    std::string message;  ///< For people: the cause, and the way out.
};

/// A value, or the reason that there is none. The runtime reports failure this way, since games often do without
/// exceptions.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : content_(std::move(value)) {}
    Result(LoadError error) : content_(std::move(error)) {}

    explicit operator bool() const noexcept { return content_.index() == 0; }

    /// Only for a result that holds a value.
    T& operator*() noexcept { return *std::get_if<T>(&content_); }
    const T& operator*() const noexcept { return *std::get_if<T>(&content_); }
    T* operator->() noexcept { return std::get_if<T>(&content_); }
    const T* operator->() const noexcept { return std::get_if<T>(&content_); }

    /// Only for a result that holds no value.
    [[nodiscard]] const LoadError& error() const noexcept { return *std::get_if<LoadError>(&content_); }

private:
    std::variant<T, LoadError> content_;
};

}  // namespace libprobe
