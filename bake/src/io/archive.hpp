#pragma once

#include <optional>
#include <ranges>

#include "core/bytes.hpp"

namespace libprobe::bake {

/// For a `transfer(archive, value)` that serves both ways.
template <class T, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

/// Takes values to a ByteWriter, or from a ByteReader, as they lie in memory. So only the same build can read them.
/// A struct that holds containers lists its members in a `transfer(archive, value)`, as a static member or beside it.
template <class Stream>
class Archive {
public:
    static constexpr bool is_reading = std::is_same_v<Stream, ByteReader>;

    explicit Archive(Stream& stream) : stream_(stream) {}

    template <class... Values>
    void operator()(Values&... values) {
        (take(values), ...);
    }

private:
    template <class T>
    void take(T& value) {
        using Plain = std::remove_const_t<T>;
        if constexpr (std::is_trivially_copyable_v<Plain>) {
            if constexpr (is_reading) {
                value = stream_.template read<Plain>();
            } else {
                stream_.write(value);
            }
        } else if constexpr (requires { Plain::transfer(*this, value); }) {
            Plain::transfer(*this, value);
        } else if constexpr (requires { typename Plain::mapped_type; }) {
            take_map(value);
        } else if constexpr (requires { value.has_value(); }) {
            take_optional(value);
        } else if constexpr (std::ranges::contiguous_range<Plain>) {
            take_list(value);
        } else {
            transfer(*this, value);
        }
    }

    /// Every item takes a byte at least, which bounds what a damaged count could allocate.
    std::size_t take_count(std::size_t count) {
        take(count);
        if constexpr (is_reading) return std::min(count, stream_.remaining());
        return count;
    }

    template <class List>
    void take_list(List& list) {
        using Item = std::ranges::range_value_t<List>;
        const std::size_t count = take_count(list.size());
        if constexpr (!std::is_trivially_copyable_v<Item>) {
            if constexpr (is_reading) list.resize(count);
            for (auto& item : list) take(item);
        } else if constexpr (!is_reading) {
            stream_.write_array(list);
        } else if constexpr (std::is_same_v<List, std::vector<Item>>) {
            list = stream_.template read_array<Item>(count);
        } else {
            const std::vector<Item> items = stream_.template read_array<Item>(count);
            list.assign(items.begin(), items.end());
        }
    }

    template <class Optional>
    void take_optional(Optional& optional) {
        bool has_value = optional.has_value();
        take(has_value);
        if constexpr (is_reading) optional = has_value ? Optional(std::in_place) : std::nullopt;
        if (optional) take(*optional);
    }

    template <class Map>
    void take_map(Map& map) {
        [[maybe_unused]] const std::size_t count = take_count(map.size());
        if constexpr (is_reading) {
            for (std::size_t i = 0; i < count; ++i) {
                typename Map::key_type key{};
                take(key);
                take(map[key]);
            }
        } else {
            for (const auto& [key, item] : map) (*this)(key, item);
        }
    }

    Stream& stream_;
};

}  // namespace libprobe::bake
