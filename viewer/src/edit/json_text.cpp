#include "edit/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

namespace libprobe::viewer {
namespace {

constexpr std::string_view json_spaces = " \t\r\n", byte_order_mark = "\xef\xbb\xbf";

bool starts_comment(std::string_view text, std::size_t at) {
    return text[at] == '/';
}

/// Past the comment, the string or the single character at `at`.
std::size_t past_token(std::string_view text, std::size_t at) {
    if (text.substr(at, 2) == "//") return std::min(text.find_first_of("\r\n", at), text.size());
    if (text.substr(at, 2) == "/*") return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    if (text[at] != '"') return at + 1;
    for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\';
    return std::min(at + 1, text.size());
}

std::size_t past_blanks(std::string_view text, std::size_t at) {
    while (at < text.size() && (starts_comment(text, at) || json_spaces.find(text[at]) != text.npos))
        at = past_token(text, at);
    return at;
}

std::string without_blanks(std::string_view text) {
    std::string bare;
    for (std::size_t at = past_blanks(text, 0); at < text.size(); at = past_blanks(text, past_token(text, at)))
        bare += text.substr(at, past_token(text, at) - at);
    return bare;
}

bool is_same_value(std::string_view a, std::string_view b) {
    const auto number = [](std::string_view text) {
        double value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
    };
    return a == b || (number(a) && number(a) == number(b));
}

/// Takes the first name off `path`.
std::string_view next_name(std::string_view& path) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    return name;
}

std::string_view container_for(std::string_view path) {
    return path[0] >= '0' && path[0] <= '9' ? "[]" : "{}";
}

std::size_t line_start(std::string_view text, std::size_t at) {
    return text.substr(0, at).rfind('\n') + 1;
}

}  // namespace

const JsonText::Node* JsonText::Node::child(std::string_view wanted) const {
    const auto found = std::ranges::find(children, wanted, &Node::name);
    return found == children.end() ? nullptr : &*found;
}

JsonText::JsonText(std::string text) : text_(std::move(text)) {
    reparse();
}

void JsonText::reparse() {
    root_ = parse(past_blanks(text_, text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

bool JsonText::is_container(const Node& node) const {
    return text_[node.value] == '{' || text_[node.value] == '[';
}

JsonText::Node JsonText::parse(std::size_t at) const {
    Node node{.start = at, .value = at};
    if (!is_container(node)) {
        node.end = text_[at] == '"' ? past_token(text_, at)
                                    : std::min(text_.find_first_of(" \t\r\n,]}/", at + 1), text_.size());
        return node;
    }
    const bool is_object = text_[at] == '{';
    for (at = past_blanks(text_, at + 1); at < text_.size() && text_[at] != '}' && text_[at] != ']';) {
        const std::size_t key_end = past_token(text_, at);
        Node child = parse(is_object ? past_blanks(text_, past_blanks(text_, key_end) + 1) : at);
        child.name = is_object ? text_.substr(at + 1, key_end - at - 2) : std::to_string(node.children.size());
        child.start = at;
        at = past_blanks(text_, child.end);
        if (text_[at] == ',') child.comma = at, at = past_blanks(text_, at + 1);
        node.children.push_back(std::move(child));
    }
    node.end = at + 1;
    return node;
}

const JsonText::Node* JsonText::find(std::string_view path) const {
    const Node* node = &root_;
    while (node && !path.empty()) node = node->child(next_name(path));
    return node;
}

std::string_view JsonText::at(std::string_view path) const {
    const Node* node = find(path);
    return node ? std::string_view(text_).substr(node->value, node->end - node->value) : "";
}

std::size_t JsonText::size(std::string_view path) const {
    const Node* node = find(path);
    return node ? node->children.size() : 0;
}

std::string JsonText::bare() const {
    return without_blanks(at(""));
}

std::string JsonText::line_break(std::size_t indented_as) const {
    const std::size_t start = line_start(text_, indented_as);
    return (text_.find("\r\n") == text_.npos ? "\n" : "\r\n") +
           text_.substr(start, text_.find_first_not_of(" \t", start) - start);
}

/// Those that `except` lacks, in a form that can go before a value.
std::string JsonText::comments(std::size_t from, std::size_t to, std::string_view except) const {
    std::string found;
    for (std::size_t at = from; at < to; at = past_token(text_, at)) {
        if (!starts_comment(text_, at)) continue;
        const std::string comment = text_.substr(at, past_token(text_, at) - at);
        if (except.find(comment) == except.npos) found += comment + (comment[1] == '/' ? line_break(from) : " ");
    }
    return found;
}

void JsonText::replace(const Node& node, std::string_view value) {
    const JsonText next{std::string(value)};
    const std::vector<Node>&items = node.children, &next_items = next.root_.children;
    const auto is_flat = [](const JsonText& json, const Node& list) {
        return json.text_[list.value] == '[' &&
               std::ranges::none_of(list.children, [&](const Node& item) { return json.is_container(item); });
    };
    const auto put = [&](const Node& old, std::string_view fresh) {
        if (is_same_value(std::string_view(text_).substr(old.value, old.end - old.value), fresh)) return;
        text_.replace(old.value, old.end - old.value, comments(old.value, old.end, fresh).append(fresh));
    };
    if (items.size() == next_items.size() && is_flat(*this, node) && is_flat(next, next.root_)) {
        for (std::size_t i = items.size(); i-- > 0;) put(items[i], next.at(next_items[i].name));
    } else {
        put(node, value);
    }
    reparse();
}

void JsonText::insert(const Node& parent, std::string_view name, std::string_view value) {
    const bool is_object = text_[parent.value] == '{';
    const std::string item = is_object ? fmt::format("{}: {}", json_string(name), value) : std::string(value);
    const Node* last = parent.children.empty() ? nullptr : &parent.children.back();
    const auto starts_line = [&](std::size_t at) { return past_blanks(text_, line_start(text_, at)) == at; };
    const bool follows_line = last && line_start(text_, last->start) > parent.value && starts_line(last->start);
    if (follows_line || &parent == &root_ || (!last && !is_object && value.starts_with('{'))) {
        // It goes after any comment on the last item, which is about that one.
        const std::size_t close = parent.end - 1, after = text_.find_last_not_of(json_spaces, close - 1) + 1;
        const std::string ending = line_start(text_, close) > after ? "" : line_break(parent.start);
        text_.insert(after, (follows_line ? line_break(last->start) : line_break(parent.start) + "  ") + item + ending);
        if (last) text_.insert(last->end, ",");
    } else {
        text_.insert(last ? last->end : parent.value + 1, (last ? ", " : "") + item);
    }
    reparse();
}

void JsonText::set(std::string_view path, std::string_view value) {
    const std::string own(value);  // It may be a part of this text.
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view parent = path.substr(0, path.size() - rest.size());
        if (!is_container(*find(parent))) replace(*find(parent), container_for(rest));
        const std::string_view name = next_name(rest);
        if (!find(parent)->child(name)) insert(*find(parent), name, rest.empty() ? own : container_for(rest));
    }
    if (const Node* node = find(path)) replace(*node, own);
}

void JsonText::append(std::string_view list, std::string_view value) {
    set(fmt::format("{}/{}", list, size(list)), value);
}

void JsonText::remove(std::string_view path) {
    const Node* node = find(path);
    if (!node || node == &root_) return;
    const std::size_t slash = path.rfind('/');
    const std::vector<Node>& siblings = find(slash == path.npos ? "" : path.substr(0, slash))->children;
    const bool is_last_of_many = node->comma == 0 && siblings.size() > 1;
    const std::string kept = comments(node->start, node->end, "");
    if (node->comma != 0) text_.erase(node->comma, 1);
    text_.replace(node->start, text_.find_first_not_of(" \t", node->end) - node->start, kept);

    const std::size_t gap = node->start + kept.size(), before = text_.find_last_not_of(" \t", gap - 1);
    if (text_[before] == '\n' && (text_[gap] == '\r' || text_[gap] == '\n')) {
        text_.erase(before + 1, text_.find('\n', gap) - before);
    } else if (is_last_of_many && text_[before] == ',') {
        text_.erase(before + 1, gap - before - 1);
    }
    if (is_last_of_many) text_.erase(siblings[siblings.size() - 2].comma, 1);
    reparse();
}

std::vector<std::string> JsonText::take_changes(const JsonText& base, const JsonText& edited) {
    std::vector<std::string> conflicts;
    take_changes(base, edited, "", conflicts);
    return conflicts;
}

void JsonText::take_changes(const JsonText& base, const JsonText& edited, const std::string& path,
                            std::vector<std::string>& conflicts) {
    const std::string before = without_blanks(base.at(path)), after = without_blanks(edited.at(path)),
                      own = without_blanks(at(path));
    if (after == before || after == own) return;
    const auto all_are = [&](char kind) {
        return before.starts_with(kind) && after.starts_with(kind) && own.starts_with(kind);
    };
    // An index names the same item in all three lists only while none has grown or shrunk.
    if (all_are('{') || (all_are('[') && base.size(path) == size(path) && edited.size(path) == size(path))) {
        const std::string prefix = path.empty() ? "" : path + '/';
        for (const Node& child : edited.find(path)->children)
            take_changes(base, edited, prefix + child.name, conflicts);
        for (const Node& child : base.find(path)->children) {
            if (!edited.has(prefix + child.name)) take_changes(base, edited, prefix + child.name, conflicts);
        }
    } else if (own != before) {
        conflicts.push_back(path);
    } else if (after.empty()) {
        remove(path);
    } else {
        set(path, edited.at(path));
    }
}

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += static_cast<unsigned char>(c) < 0x20 ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
    }
    return quoted + '"';
}

std::string json_text_of(std::string_view value) {
    const auto parsed = nlohmann::json::parse(value, nullptr, false);
    return parsed.is_string() ? parsed.get<std::string>() : "";
}

std::string json_number(float number) {
    return fmt::format("{}", number == 0 ? 0 : number);  // Never -0.
}

float json_number_of(std::string_view value) {
    const auto parsed = nlohmann::json::parse(value, nullptr, false);
    return parsed.is_number() ? parsed.get<float>() : 0;
}

std::string json_numbers(float x, float y, float z) {
    return fmt::format("[{}, {}, {}]", json_number(x), json_number(y), json_number(z));
}

}  // namespace libprobe::viewer
