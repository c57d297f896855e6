#include "engine/core/json_document.hpp"

#include <sstream>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Follows the parser's events, and notes the line on which each value begins.
class LineRecorder {
public:
    LineRecorder(std::string_view text, std::istream& stream, const std::string& source, JsonValue::Lines& lines)
        : text_(text), stream_(stream), source_(source), lines_(lines) {}

    bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
        using Event = Json::parse_event_t;
        if (event == Event::object_end || event == Event::array_end) return true;
        if (depth > kDeepestJson)
            throw Error("{}:{}: is nested over {} deep. Check that it is the right file.", source_, line(),
                        kDeepestJson);
        open_.resize(depth);
        Json::json_pointer pointer = open_.empty() ? Json::json_pointer() : open_.back().pointer;
        if (event == Event::key) open_.back().key = parsed.get<std::string>();
        if (!open_.empty())
            pointer /= open_.back().isArray ? std::to_string(open_.back().elements++) : open_.back().key;
        if (!lines_.try_emplace(pointer.to_string(), line()).second && event == Event::key)
            throw Error("{}:{}: \"{}\" is given twice. Keep one.", source_, line(), excerpt(open_.back().key));
        if (lines_.size() > kMostJsonValues)
            throw Error("{}: has over {} values. Check that it is the right file.", source_, kMostJsonValues);
        if (event == Event::object_start || event == Event::array_start)
            open_.push_back({pointer, event == Event::array_start, 0, {}});
        return true;
    }

    int line() {
        const auto read = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (; counted_ + 1 < read; ++counted_)
            if (text_[counted_] == '\n' || (text_[counted_] == '\r' && text_[counted_ + 1] != '\n')) ++line_;
        return line_;
    }

private:
    struct Container {
        Json::json_pointer pointer;
        bool isArray = false;
        int elements = 0;
        std::string key;
    };
    std::string_view text_;
    std::istream& stream_;
    const std::string& source_;
    JsonValue::Lines& lines_;
    std::vector<Container> open_;
    std::size_t counted_ = 0;
    int line_ = 1;
};

}  // namespace

JsonDocument::JsonDocument(std::string_view text, std::string source) : source_(std::move(source)) {
    std::istringstream stream{std::string(text)};
    LineRecorder recorder(text, stream, source_, lines_);
    try {
        json_ = Json::parse(stream, std::ref(recorder), true, true);
    } catch (const Json::exception& error) {
        std::string_view what = error.what();
        what.remove_prefix(what.find(what.find(" - ") != std::string_view::npos ? "- " : "] ") + 2);
        what = what.substr(0, what.find("; last read"));  // that quotes all the text since the last string
        throw Error("{}:{}: is not valid JSON: {}. Check the commas, quotes and brackets there.", source_,
                    recorder.line(), what.substr(0, 200));
    }
}

std::string JsonValue::place() const { return fmt::format("{}:{}", source_, lines_.at(pointer_.to_string())); }

void JsonValue::fail(const std::string& what) const {
    throw Error("{}: {}{}{}", place(), pointer_.empty() ? "" : pointer_.to_string().substr(1, 200),
                pointer_.empty() ? "" : ": ", what);
}

std::string JsonValue::text() const {
    if (!json_.is_string()) fail("give text, in quotes.");
    return json_.get<std::string>();
}

std::string JsonValue::textOrNumber() const {
    if (!json_.is_number() && !json_.is_string()) fail("give a number, or text in quotes.");
    return json_.is_number() ? json_.dump() : text();
}

bool JsonValue::flag() const {
    if (!json_.is_boolean()) fail("give true or false.");
    return json_.get<bool>();
}

double JsonValue::number(double low, double high) const {
    if (!json_.is_number()) fail("give a number, without quotes.");
    const auto value = json_.get<double>();
    if (value < low || value > high) fail(fmt::format("{} is out of range. Give {} to {}.", value, low, high));
    return value;
}

int JsonValue::whole(int low, int high) const {
    const double value = number(low, high);
    if (value != std::round(value)) fail("give a whole number.");
    return static_cast<int>(value);
}

std::vector<JsonValue> JsonValue::elements() const {
    if (!json_.is_array()) fail("give a list, in [ ].");
    std::vector<JsonValue> values;
    for (const Json& element : json_) values.emplace_back(element, source_, lines_, pointer_ / values.size());
    return values;
}

std::vector<JsonValue> JsonValue::members() const {
    if (!json_.is_object()) fail("give keys and values, in { }.");
    std::vector<JsonValue> values;
    for (const auto& item : json_.items()) values.emplace_back(item.value(), source_, lines_, pointer_ / item.key());
    return values;
}

std::optional<JsonValue> JsonValue::find(const std::string& key) const {
    for (const JsonValue& member : members())
        if (member.key() == key) return member;
    return std::nullopt;
}

JsonValue JsonValue::at(const std::string& key) const {
    const std::optional<JsonValue> member = find(key);
    if (!member) fail(fmt::format("\"{}\" is missing. Add it.", key));
    return *member;
}

void JsonValue::allowOnly(const std::vector<std::string>& keys) const {
    for (const JsonValue& member : members())
        if (std::ranges::find(keys, member.key()) == keys.end())
            member.fail(fmt::format("unknown key.{} The keys here are {}.", didYouMean(member.key(), keys),
                                    joined(keys, ", ")));
}

}  // namespace sinew
