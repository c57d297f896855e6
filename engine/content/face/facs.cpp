#include "engine/content/face/facs.hpp"

#include <numeric>

#include "engine/content/face/shape_names.hpp"
#include "engine/core/json_document.hpp"
#include "engine/core/text.hpp"

namespace sinew {

std::string_view facsAsset();

namespace {

const Json& facsTable() {
    static const Json kTable = Json::parse(facsAsset());
    return kTable;
}

UnitWeights weightsFrom(const Json& byUnit) {
    UnitWeights weights = neutralUnits();
    for (const auto& item : byUnit.items()) parseUnit(item.key()).set(weights, item.value().get<float>());
    return weights;
}

}  // namespace

std::span<const ActionUnit> actionUnits() {
    static const std::vector<ActionUnit> kUnits = [] {
        constexpr std::array kControls{"width", "opening", "corners", "pucker", "upper", "lower"};
        std::vector<ActionUnit> units;
        for (const Json& row : facsTable()["units"]) {
            ActionUnit& unit = units.emplace_back();
            unit.id = row["id"];
            unit.name = row["name"];
            unit.region = row["region"];
            unit.partsLips = row.value("parts_lips", 0.0F);
            unit.arkit = row["arkit"];
            unit.ict = row.value("ict", unit.arkit);
            unit.like = row.value("like", Recipe());
            for (int c = 0; c < kLipControlCount; ++c) unit.lips[c] = row.value("lips", Recipe())[kControls[c]];
        }
        return units;
    }();
    return kUnits;
}

std::span<const Emotion> emotions() {
    static const std::vector<Emotion> kEmotions = [] {
        std::vector<Emotion> all;
        for (const auto& item : facsTable()["emotions"].items()) {
            all.push_back({item.key(), {}});
            for (const Json& variant : item.value()) all.back().variants.push_back(weightsFrom(variant));
        }
        return all;
    }();
    return kEmotions;
}

std::span<const Viseme> visemes() {
    static const std::vector<Viseme> kVisemes = [] {
        std::vector<Viseme> all;
        for (const auto& item : facsTable()["visemes"].items())
            all.push_back({item.key(), weightsFrom(item.value()), item.key() == "PP"});
        return all;
    }();
    return kVisemes;
}

std::span<const MouthSet> mouthSets() {
    static const std::vector<MouthSet> kSets = [] {
        std::vector<MouthSet> sets;
        for (const Json& row : facsTable()["mouth_sets"]) {
            MouthSet& set = sets.emplace_back();
            for (const auto& item : row.items())
                for (const std::string_view name : split(item.value().get_ref<const std::string&>(), " "))
                    set[lowerCase(name)] = &visemeNamed(item.key());
        }
        return sets;
    }();
    return kSets;
}

UnitWeights neutralUnits() { return UnitWeights::Zero(2, count(actionUnits())); }

std::string unitList(std::vector<int> units) {
    std::ranges::sort(units, {}, [](int unit) { return std::stoi(actionUnits()[unit].id); });
    std::vector<std::string> ids;
    ids.reserve(units.size());
    for (const int unit : units) ids.push_back(actionUnits()[unit].id);
    return joined(ids, ", ");
}

std::string UnitSide::key() const { return actionUnits()[unit].id + (!side ? "" : side == kLeft ? "L" : "R"); }

void UnitSide::set(UnitWeights& weights, float weight) const {
    for (const Side each : kSides)
        if (side.value_or(each) == each) weights(each, unit) = weight;
}

std::optional<UnitSide> findUnit(std::string_view text) {
    std::vector<std::string> words = nameWords(text);
    std::erase_if(words, [](const std::string& word) { return word == "au" || sideOfName(word); });
    if (words.size() != 1) return std::nullopt;
    for (int u = 0; u < count(actionUnits()); ++u)
        if (words[0] == actionUnits()[u].id || words[0] == lowerCase(actionUnits()[u].name))
            return UnitSide{u, sideOfName(text)};
    return std::nullopt;
}

UnitSide parseUnit(std::string_view text) {
    if (const std::optional<UnitSide> unit = findUnit(text)) return *unit;
    std::vector<int> all(actionUnits().size());
    std::iota(all.begin(), all.end(), 0);
    throw Error("\"{}\" is not an action unit. Give one of {}, with L or R after it for one side.", excerpt(text),
                unitList(all));
}

const Emotion& emotionNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const Emotion& emotion : emotions()) {
        if (emotion.name == lowerCase(trimmed(name))) return emotion;
        names.push_back(emotion.name);
    }
    throw Error("\"{}\" is not an expression.{} Give one of {}.", excerpt(name), didYouMean(name, names),
                joined(names, ", "));
}

const Viseme& visemeNamed(std::string_view name) { return *std::ranges::find(visemes(), name, &Viseme::name); }

UnitWeights nearestVariant(const Emotion& emotion, float intensity, const UnitWeights& current) {
    constexpr float kNearNeutral = 0.2F;  // no unit is stronger than this
    if (current.maxCoeff() <= kNearNeutral) return intensity * emotion.variants[0];
    return intensity * *std::ranges::min_element(emotion.variants, {}, [&](const UnitWeights& variant) {
               return (intensity * variant - current).square().sum();
           });
}

}  // namespace sinew
