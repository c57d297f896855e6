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

int controlCount() {
    static const int kCount =
        count(facsTable()["units"]) + count(facsTable()["visemes"]) + count(facsTable()["emotions"]);
    return kCount;
}

UnitWeights weightsFrom(const Json& byUnit) {
    UnitWeights weights = neutralUnits();
    for (int u = 0; const Json& row : facsTable()["units"])
        weights.col(u++) = byUnit.value(row["id"].get<std::string>(), 0.0F);
    return weights;
}

ActionUnit unitFrom(const Json& row) {
    constexpr std::array kControls{"width", "opening", "corners", "pucker", "upper", "lower"};
    ActionUnit unit;
    unit.id = row["id"];
    unit.name = row["name"];
    unit.region = row["region"];
    unit.partsLips = row.value("parts_lips", 0.0F);
    unit.arkit = row["arkit"];
    unit.ict = row.value("ict", unit.arkit);
    unit.others = row.value("others", std::vector<Recipe>());
    for (int c = 0; c < kLipControlCount; ++c) unit.lips[c] = row.value("lips", Recipe())[kControls[c]];
    return unit;
}

/// `kind` is "viseme" or "emotion".
ActionUnit wholePoseFrom(const std::string& kind, const std::string& name, const Json& shapes, const Json& units) {
    ActionUnit pose;
    pose.id = kind + "_" + name;
    pose.name = name;
    pose.region = kind + "s";
    pose.partsLips = name == "PP" ? 0 : 1;
    for (const std::string_view stem : split(shapes.get_ref<const std::string&>(), " "))
        pose.others.push_back({{std::string(stem), 1.0F}});
    pose.lips.setZero();
    pose.units = weightsFrom(units);
    return pose;
}

int controlNamed(const std::string& id) {
    return static_cast<int>(std::ranges::find(faceControls(), id, &ActionUnit::id) - faceControls().begin());
}

}  // namespace

std::span<const ActionUnit> faceControls() {
    static const std::vector<ActionUnit> kControls = [] {
        std::vector<ActionUnit> all;
        for (const Json& row : facsTable()["units"]) all.push_back(unitFrom(row));
        for (const auto& item : facsTable()["visemes"].items())
            all.push_back(wholePoseFrom("viseme", item.key(), item.value()["shapes"], item.value()["units"]));
        for (const auto& item : facsTable()["emotions"].items())
            all.push_back(wholePoseFrom("emotion", item.key(), item.value()["shapes"], item.value()["variants"][0]));
        return all;
    }();
    return kControls;
}

std::span<const ActionUnit> actionUnits() {
    static const std::span<const ActionUnit> kUnits = faceControls().first(facsTable()["units"].size());
    return kUnits;
}

std::span<const Emotion> emotions() {
    static const std::vector<Emotion> kEmotions = [] {
        std::vector<Emotion> all;
        for (const auto& item : facsTable()["emotions"].items()) {
            all.push_back({item.key(), {}, controlNamed("emotion_" + item.key())});
            for (const Json& variant : item.value()["variants"]) all.back().variants.push_back(weightsFrom(variant));
        }
        return all;
    }();
    return kEmotions;
}

std::span<const Viseme> visemes() {
    static const std::vector<Viseme> kVisemes = [] {
        std::vector<Viseme> all;
        for (const auto& item : facsTable()["visemes"].items())
            all.push_back({item.key(), controlNamed("viseme_" + item.key()), item.key() == "PP",
                           item.value()["dominance"].get<float>(), item.value()["reach"].get<double>()});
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

UnitWeights neutralUnits() { return UnitWeights::Zero(2, controlCount()); }

std::string unitList(std::vector<int> units) {
    std::ranges::sort(units, {}, [](int unit) {
        return std::pair(unit < count(actionUnits()) ? std::stoi(actionUnits()[unit].id) : 100, unit);
    });
    std::vector<std::string> ids;
    ids.reserve(units.size());
    for (const int unit : units) ids.push_back(faceControls()[unit].id);
    return joined(ids, ", ");
}

std::string UnitSide::key() const {
    const std::string between = unit < count(actionUnits()) ? "" : "_";
    return faceControls()[unit].id + (side ? between + (side == kLeft ? "L" : "R") : "");
}

void UnitSide::set(UnitWeights& weights, float weight) const {
    for (const Side each : kSides)
        if (side.value_or(each) == each) weights(each, unit) = weight;
}

std::optional<UnitSide> findUnit(std::string_view text) {
    std::vector<std::string> words = nameWords(text);
    std::erase_if(words, [](const std::string& word) { return word == "au" || sideOfName(word); });
    for (int c = count(actionUnits()); c < controlCount(); ++c)
        if (joined(words, "_") == lowerCase(faceControls()[c].id)) return UnitSide{c, sideOfName(text)};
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

UnitWeights inActionUnits(UnitWeights weights, const ControlSet& kept) {
    for (int c = count(actionUnits()); c < controlCount(); ++c) {
        const Eigen::Array2f own = weights.col(c);
        if (kept[c] || own.isZero(0)) continue;
        weights += faceControls()[c].units.colwise() * own;
        weights.col(c) = 0;
    }
    return weights;
}

UnitWeights nearestVariant(const Emotion& emotion, float intensity, const UnitWeights& current) {
    constexpr float kNearNeutral = 0.2F;  // no unit is stronger than this
    if (current.maxCoeff() <= kNearNeutral) return intensity * emotion.variants[0];
    return intensity * *std::ranges::min_element(emotion.variants, {}, [&](const UnitWeights& variant) {
               return (intensity * variant - current).square().sum();
           });
}

}  // namespace sinew
