#include "io/json.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "io/fail.hpp"
#include "io/spelling.hpp"

namespace libprobe::bake {
namespace {

/// The parser does not recurse, but whatever copies or prints its result does.
void tidy_json(nlohmann::json& value, int depth) {
    if (value.is_structured()) {
        if (depth > limits::json_depth) fail("the JSON is nested deeper than the limit of {}", limits::json_depth);
        for (nlohmann::json& item : value) tidy_json(item, depth + 1);
    } else if (value.is_number_float()) {
        const auto number = value.get<double>();
        if (number != std::trunc(number) || std::abs(number) > 0x1p53) return;
        value = number < 0 ? nlohmann::json(static_cast<std::int64_t>(number))
                           : nlohmann::json(static_cast<std::uint64_t>(number));
    }
}

nlohmann::json::parser_callback_t repeated_key_check() {
    using Event = nlohmann::json::parse_event_t;
    return [open = std::vector<std::set<std::string>>()](int, Event event, nlohmann::json& parsed) mutable {
        if (event == Event::object_start) open.emplace_back();
        if (event == Event::object_end) open.pop_back();
        if (event == Event::key && !open.back().insert(parsed.get<std::string>()).second) {
            fail("the key {} appears twice in one object. Remove one.", parsed.dump());
        }
        return true;
    };
}

/// Names the slips that the parser's own words do not make plain.
std::string_view syntax_hint(std::string_view message) {
    const auto says = [&](std::string_view words) { return message.find(words) != std::string_view::npos; };
    if (says("unexpected '}'; expected string") || says("unexpected ']'; expected '['")) {
        return " Remove the comma before it.";
    }
    if (says("ill-formed UTF-8")) return " Save the file as UTF-8.";
    if (says("after backslash") || says("must be followed by 4 hex")) return " Write a path with / or \\\\.";
    if (says("invalid literal"))
        return " Text takes straight double quotes, numbers are finite, and comments start with //.";
    return "";
}

}  // namespace

std::shared_ptr<nlohmann::json> parse_json(ByteView text, RepeatedKeys repeated_keys) {
    if (text.empty()) fail("the file is empty");
    if (as_text(text).substr(0, 4).find('\0') != std::string_view::npos) {
        fail("this is UTF-16 or binary data, not UTF-8 text. Save it as UTF-8.");
    }
    try {
        auto document = std::make_shared<nlohmann::json>(nlohmann::json::parse(
            as_text(text), repeated_keys == RepeatedKeys::refused ? repeated_key_check() : nullptr, true, true));
        tidy_json(*document, 1);
        return document;
    } catch (const nlohmann::json::exception& error) {
        std::string_view message = error.what();
        message.remove_prefix(message.find("] ") + 2);
        // The message quotes the last token, which may be megabytes of an embedded buffer.
        fail("not valid JSON: {}.{}", message.substr(0, 240), syntax_hint(message));
    }
}

bool JsonField::is_text() const {
    return value_->is_string();
}

bool JsonField::is_boolean() const {
    return value_->is_boolean();
}

bool JsonField::is_number() const {
    return value_->is_number();
}

bool JsonField::is_object() const {
    return value_->is_object();
}

void JsonField::refuse(std::string_view expected) const {
    const std::string shown = value_->dump();
    fail("{} = {:.60}{}, but it must be {}", path_.empty() ? "the whole file" : path_, shown,
         shown.size() > 60 ? "..." : "", expected);
}

std::string JsonField::path_to(std::string_view key) const {
    return fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key);
}

std::vector<std::string> JsonField::keys() const {
    if (!is_object()) refuse("an object, in { }");
    std::vector<std::string> names;
    for (auto member = value_->begin(); member != value_->end(); ++member) names.push_back(member.key());
    return names;
}

void JsonField::allow_keys(std::span<const std::string_view> allowed) const {
    for (const std::string& key : keys()) {
        if (std::ranges::find(allowed, key) == allowed.end()) {
            fail("unknown key \"{}\". {}", path_to(key), suggest(key, allowed));
        }
    }
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
    if (!is_object()) refuse("an object, in { }");
    const auto member = value_->find(std::string(key));
    if (member == value_->end()) return std::nullopt;
    return JsonField(*member, path_to(key));
}

JsonField JsonField::at(std::string_view key) const {
    if (auto member = find(key)) return *member;
    fail("{} is missing", path_to(key));
}

std::vector<JsonField> JsonField::items() const {
    if (!value_->is_array()) refuse("a list, in [ ]");
    std::vector<JsonField> fields;
    fields.reserve(value_->size());
    for (const nlohmann::json& item : *value_) fields.emplace_back(item, fmt::format("{}[{}]", path_, fields.size()));
    return fields;
}

std::vector<JsonField> JsonField::items(std::size_t count) const {
    if (!value_->is_array() || value_->size() != count) refuse(fmt::format("a list of {} numbers", count));
    return items();
}

JsonField JsonField::item(std::size_t index) const {
    return JsonField(value_->at(index), fmt::format("{}[{}]", path_, index));
}

bool JsonField::boolean() const {
    if (!value_->is_boolean()) refuse("true or false, without quotes");
    return value_->get<bool>();
}

float JsonField::number() const {
    if (!value_->is_number()) refuse(is_text() ? "a number, without quotes or a unit" : "a number");
    const auto value = value_->get<double>();
    if (std::abs(value) > FLT_MAX) refuse("a number that a 32-bit float can hold");
    return static_cast<float>(value);
}

std::uint64_t JsonField::whole(std::uint64_t max) const {
    if (!value_->is_number_unsigned() || value_->get<std::uint64_t>() > max) {
        refuse(fmt::format("a whole number, not negative and at most {}{}", max, is_text() ? ", without quotes" : ""));
    }
    return value_->get<std::uint64_t>();
}

const std::string& JsonField::text() const {
    if (!is_text()) refuse("text, in double quotes");
    return value_->get_ref<const std::string&>();
}

std::size_t JsonField::choice(std::initializer_list<std::string_view> names) const {
    const std::string word = is_text() ? text() : "";
    const auto* match = std::ranges::find(names, word);
    if (match == names.end()) fail("{} = {:.60} is unknown. {}", path_, value_->dump(), suggest(word, names));
    return match - names.begin();
}

std::size_t JsonField::index_into(const JsonField& owner, std::string_view key) const {
    const auto list = owner.find(key);
    const std::size_t length = list && list->value_->is_array() ? list->value_->size() : 0;
    if (!value_->is_number_unsigned() || value_->get<std::uint64_t>() >= length) {
        refuse(fmt::format("the index of one of the {} {}", length, key));
    }
    return value_->get<std::size_t>();
}

float JsonField::number_or(std::string_view key, float absent) const {
    const auto member = find(key);
    return member ? member->number() : absent;
}

}  // namespace libprobe::bake
