/// A JSON file that people edit: every value knows its line, so that errors can name it.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "engine/core/error.hpp"

namespace sinew {

using Json = nlohmann::ordered_json;

inline constexpr int kDeepestJson = 32;
inline constexpr int kMostJsonValues = 50'000;

class JsonValue {
public:
    using Lines = std::map<std::string, int>;  ///< by JSON pointer

    JsonValue(const Json& json, const std::string& source, const Lines& lines,
              Json::json_pointer pointer = Json::json_pointer())
        : json_(json), source_(source), lines_(lines), pointer_(std::move(pointer)) {}

    /// "file:line"
    [[nodiscard]] std::string place() const;
    [[nodiscard]] std::string key() const { return pointer_.empty() ? "" : pointer_.back(); }
    [[nodiscard]] const Json& json() const { return json_; }
    [[noreturn]] void fail(const std::string& what) const;

    // Each of these throws an Error if the value is of another kind.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string textOrNumber() const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] double number(double low, double high) const;
    [[nodiscard]] int whole(int low, int high) const;
    [[nodiscard]] std::vector<JsonValue> elements() const;
    [[nodiscard]] std::vector<JsonValue> members() const;
    [[nodiscard]] std::optional<JsonValue> find(const std::string& key) const;
    [[nodiscard]] JsonValue at(const std::string& key) const;
    void allowOnly(const std::vector<std::string>& keys) const;

private:
    const Json& json_;
    const std::string& source_;
    const Lines& lines_;
    Json::json_pointer pointer_;
};

class JsonDocument {
public:
    /// Allows comments, and refuses a key that is given twice.
    JsonDocument(std::string_view text, std::string source);

    [[nodiscard]] JsonValue root() const { return {json_, source_, lines_}; }

private:
    std::string source_;
    JsonValue::Lines lines_;
    Json json_;
};

}  // namespace sinew
