// Keeps bake/settings.schema.json and docs/settings.md in step with the reader, by trying all that the schema says.

#include <nlohmann/json.hpp>
#include <set>

#include "bake/brdf/merl_files.hpp"
#include "bake/settings/settings_files.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

using Json = nlohmann::json;

class SchemaWalk : public SettingsFiles {
protected:
    const Json root = Json::parse(read_file(source_path("bake/settings.schema.json")));

    /// `file` is valid settings, whose value at `place` is one that `schema` describes.
    void check(const Json& schema, const Json& file, const Json::json_pointer& place) const {
        CAPTURE(place.to_string());
        REQUIRE(refusal(file.dump()) == "accepted");
        const auto refusal_with = [&](const Json& value) { return refusal(replaced(file, place, value).dump()); };

        if (schema.contains("$ref"))
            check(root[Json::json_pointer(schema["$ref"].get<std::string>().substr(1))], file, place);
        if (schema.contains("anyOf")) check(schema["anyOf"].back(), file, place);
        if (schema.contains("properties")) check_object(schema, file, place);
        if (schema.contains("items")) {
            const Json& items = schema["items"];
            const Json filled = items.contains("examples") ? replaced(file, place / 0, items["examples"][0]) : file;
            check(items, filled, place / 0);
            if (schema.contains("maxItems")) {
                CHECK(refusal_with(Json(schema["maxItems"].get<std::size_t>() + 1, filled[place / 0])) != "accepted");
            }
        }
        if (schema.contains("enum")) {
            for (const Json& value : schema["enum"]) CHECK(refusal_with(value) == "accepted");
            if (schema["enum"][0].is_string())
                CHECK(choices_in(refusal_with("?")) == schema["enum"].get<std::set<std::string>>());
        }
        for (const auto& [bound, outward] : {std::pair{"minimum", -1}, std::pair{"maximum", 1}}) {
            if (!schema.contains(bound)) continue;
            CHECK(refusal_with(schema[bound]) == "accepted");
            const Json beyond = schema[bound].is_number_float() ? Json(schema[bound].get<double>() * 1.01 + outward)
                                                                : Json(schema[bound].get<std::int64_t>() + outward);
            CHECK(refusal_with(beyond) != "accepted");
        }
        for (const char* bound : {"exclusiveMinimum", "exclusiveMaximum"}) {
            if (schema.contains(bound)) CHECK(refusal_with(schema[bound]) != "accepted");
        }
    }

private:
    void check_object(const Json& schema, const Json& file, const Json::json_pointer& place) const {
        std::set<std::string> keys;
        for (const auto& member : schema["properties"].items()) {
            const std::string& key = *keys.insert(member.key()).first;
            const Json& property = member.value();
            CAPTURE(key);
            CHECK(manual_.find('`' + key + '`') != std::string::npos);

            // Of the examples that have the key, the one with the least else to get in its way.
            Json example;
            for (const Json& candidate : schema["examples"]) {
                if (candidate.contains(key) && (example.is_null() || candidate.size() < example.size()))
                    example = candidate;
            }
            REQUIRE(example.is_object());
            if (key == "type" || key == "range") example = {{key, example[key]}};  // The other keys depend on these.
            check(property, replaced(file, place, example), place / key);

            example.erase(key);
            const Json without = replaced(file, place, example), required = schema.value("required", Json::array());
            if (std::count(required.begin(), required.end(), key) > 0) {
                CHECK_THAT(refusal(without.dump()), ContainsSubstring(key + " is missing"));
            } else if (property.contains("default")) {
                CHECK(describe(load(replaced(without, place / key, property["default"]).dump())) ==
                      describe(load(without.dump())));
            }
        }
        CHECK(choices_in(refusal(replaced(file, place / "?", 0).dump())) == keys);
    }

    static Json replaced(Json file, const Json::json_pointer& place, const Json& value) {
        file[place] = value;
        return file;
    }

    static std::set<std::string> choices_in(const std::string& message) {
        std::set<std::string> choices;
        std::istringstream words(message.substr(message.rfind(':') + 1));
        for (std::string word; words >> word;) choices.insert(word.substr(0, word.size() - 1));
        return choices;
    }

    std::string manual_ = read_file(source_path("docs/settings.md"));
};

}  // namespace

TEST_CASE_METHOD(SchemaWalk, "the schema has the reader's keys, choices, ranges and defaults", "[schema]") {
    folder.write("gold.binary",
                 merl_file([](const auto& /*wo*/, const auto& /*wi*/) { return bake::Color(0.3f, 0.2f, 0); }));
    check(root, Json::object(), Json::json_pointer());
}
