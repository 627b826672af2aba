#pragma once

// Plain values to and from the bytes of a baked file.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace libprobe {

static_assert(std::endian::native == std::endian::little, "values are copied to the file as they lie in memory");

/// A type given to the writer has no padding, whose bytes would differ from run to run.
class ByteWriter {
public:
    template <class T>
    void write(const T& value) {
        write_array(std::span<const T>(&value, 1));
    }

    /// The items of a contiguous range, without their count.
    template <class Range>
    void write_array(const Range& items) {
        static_assert(std::is_trivially_copyable_v<typename Range::value_type>);
        const auto source = std::as_bytes(std::span(items));
        if (source.empty()) return;
        const std::size_t at = bytes_.size();
        bytes_.resize(at + source.size());
        std::memcpy(&bytes_[at], source.data(), source.size());
    }

    /// After its length.
    void write_text(const std::string& text) {
        write(static_cast<std::uint32_t>(text.size()));
        write_array(text);
    }

    /// Adds zeros up to a multiple of `alignment`.
    void align(std::size_t alignment) { bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment); }

    [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }
    [[nodiscard]] std::vector<std::byte> take() { return std::move(bytes_); }

private:
    std::vector<std::byte> bytes_;
};

/// Reading past the end gives zeros or nothing and makes ok() false, so that a parser checks once, at its end.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

    template <class T>
    T read() {
        static_assert(std::is_trivially_copyable_v<T>);
        T value{};
        if (has(1, sizeof(T))) std::memcpy(&value, advance(sizeof(T)), sizeof(T));
        return value;
    }

    /// Allocates only if the bytes are there, so `count` may come straight from the file.
    template <class T>
    std::vector<T> read_array(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        if (!has(count, sizeof(T)) || count == 0) return {};
        std::vector<T> items(count);
        std::memcpy(items.data(), advance(count * sizeof(T)), count * sizeof(T));
        return items;
    }

    std::string read_text() {
        const std::vector<char> text = read_array<char>(read<std::uint32_t>());
        return {text.begin(), text.end()};
    }

    [[nodiscard]] std::size_t remaining() const { return rest_.size(); }
    [[nodiscard]] bool ok() const { return ok_; }
    /// Every byte was read, and none beyond.
    [[nodiscard]] bool finished() const { return ok_ && rest_.empty(); }

private:
    bool has(std::size_t count, std::size_t size) { return ok_ = ok_ && count <= rest_.size() / size; }

    const std::byte* advance(std::size_t size) { return std::exchange(rest_, rest_.subspan(size)).data(); }

    std::span<const std::byte> rest_;
    bool ok_ = true;
};

}  // namespace libprobe
