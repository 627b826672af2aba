#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace libprobe::viewer {

/// JSON with comments, edited as text. A JSON library would write all of it anew; here the order, the layout, the
/// spelling of numbers and every comment stay as their author left them.
///
/// A path is keys and indices with slashes between them, such as "lights/0/color". A value is JSON text.
class JsonText {
public:
    /// `text` is known to be valid.
    explicit JsonText(std::string text = "{}\n");

    [[nodiscard]] const std::string& text() const { return text_; }
    /// Empty if there is nothing at `path`.
    [[nodiscard]] std::string_view at(std::string_view path) const;
    [[nodiscard]] bool has(std::string_view path) const { return find(path) != nullptr; }
    /// The items of a list, or the members of an object.
    [[nodiscard]] std::size_t size(std::string_view path) const;
    /// Without comments and spaces, for telling whether two texts say the same.
    [[nodiscard]] std::string bare() const;

    /// Makes the objects and lists on the way. An index past the end adds an item.
    void set(std::string_view path, std::string_view value);
    void append(std::string_view list, std::string_view value);
    /// The comments within it stay.
    void remove(std::string_view path);

    /// Takes over what differs between `base` and `edited`. Returns the paths where this has a change of its own, which
    /// it keeps.
    std::vector<std::string> take_changes(const JsonText& base, const JsonText& edited);

private:
    /// Offsets into the text.
    struct Node {
        std::string name;       ///< Its key, or its index.
        std::size_t start = 0;  ///< Of its key, if it has one.
        std::size_t value = 0, end = 0;
        std::size_t comma = 0;  ///< The one after it, or 0.
        std::vector<Node> children;

        [[nodiscard]] const Node* child(std::string_view wanted) const;
    };

    [[nodiscard]] Node parse(std::size_t at) const;
    [[nodiscard]] const Node* find(std::string_view path) const;
    [[nodiscard]] std::string line_break(std::size_t indented_as) const;
    [[nodiscard]] std::string comments(std::size_t from, std::size_t to, std::string_view except) const;
    [[nodiscard]] bool is_container(const Node& node) const;
    void replace(const Node& node, std::string_view value);
    void insert(const Node& parent, std::string_view name, std::string_view value);
    void take_changes(const JsonText& base, const JsonText& edited, const std::string& path,
                      std::vector<std::string>& conflicts);
    void reparse();

    std::string text_;
    Node root_;
};

[[nodiscard]] std::string json_string(std::string_view text);
/// The reverse. Empty if `value` is not a string.
[[nodiscard]] std::string json_text_of(std::string_view value);
/// The shortest that reads back as the same float.
[[nodiscard]] std::string json_number(float number);
/// The reverse. 0 if `value` is not a number.
[[nodiscard]] float json_number_of(std::string_view value);
[[nodiscard]] std::string json_numbers(float x, float y, float z);

}  // namespace libprobe::viewer
