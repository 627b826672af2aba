#pragma once

// JSON as people write it, and errors that name the field. The JSON library's own header is slow to compile, so this
// one only declares it.

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"

namespace libprobe::bake {

enum class RepeatedKeys { last_wins, refused };

/// Takes a byte-order mark and comments, and reads 64.0 as the integer 64. Throws Error, with the line.
[[nodiscard]] std::shared_ptr<nlohmann::json> parse_json(ByteView text, RepeatedKeys repeated_keys);

/// A value in a parsed document, which must outlive it. Asking for the wrong type throws an Error that names the path.
class JsonField {
public:
    explicit JsonField(const nlohmann::json& value, std::string path = "") : value_(&value), path_(std::move(path)) {}

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool is_text() const;
    [[nodiscard]] bool is_boolean() const;
    [[nodiscard]] bool is_number() const;
    [[nodiscard]] bool is_object() const;
    /// Throws "PATH = VALUE, but it must be `expected`".
    [[noreturn]] void refuse(std::string_view expected) const;

    [[nodiscard]] std::vector<std::string> keys() const;
    /// Throws if this object has any other key.
    void allow_keys(std::span<const std::string_view> allowed) const;
    void allow_keys(std::initializer_list<std::string_view> allowed) const {
        allow_keys({allowed.begin(), allowed.end()});
    }
    [[nodiscard]] std::optional<JsonField> find(std::string_view key) const;
    [[nodiscard]] JsonField at(std::string_view key) const;

    [[nodiscard]] std::vector<JsonField> items() const;
    [[nodiscard]] std::vector<JsonField> items(std::size_t count) const;
    /// `index` is known to be in range.
    [[nodiscard]] JsonField item(std::size_t index) const;

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] float number() const;
    [[nodiscard]] std::uint64_t whole(std::uint64_t max = UINT32_MAX) const;
    [[nodiscard]] const std::string& text() const;
    /// The position of this text among `names`.
    [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> names) const;
    /// This number, as an index into the list that `owner` has under `key`.
    [[nodiscard]] std::size_t index_into(const JsonField& owner, std::string_view key) const;

    /// The member `key`, or `absent`.
    [[nodiscard]] float number_or(std::string_view key, float absent) const;
    template <std::size_t N>
    [[nodiscard]] std::array<float, N> numbers_or(std::string_view key, std::array<float, N> absent) const {
        if (const auto member = find(key)) {
            const auto values = member->items(N);
            for (std::size_t i = 0; i < N; ++i) absent[i] = values[i].number();
        }
        return absent;
    }

private:
    [[nodiscard]] std::string path_to(std::string_view key) const;

    const nlohmann::json* value_;
    std::string path_;
};

}  // namespace libprobe::bake
