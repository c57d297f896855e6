#include "engine/scene/scene.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/scene/face_channel.hpp"

namespace sinew {

std::string_view presetsAsset();

namespace {

constexpr std::string_view kMusclePrefix = "muscles.";

const nlohmann::ordered_json& presets() {
    static const auto kPresets = nlohmann::ordered_json::parse(presetsAsset());
    return kPresets;
}

struct MuscleKey {
    std::string pattern;
    std::string setting;
};

/// A muscle's name may itself hold dots.
std::optional<MuscleKey> asMuscleKey(const std::string& key) {
    const std::size_t dot = key.rfind('.');
    if (!key.starts_with(kMusclePrefix) || dot < kMusclePrefix.size()) return std::nullopt;
    return MuscleKey{key.substr(kMusclePrefix.size(), dot - kMusclePrefix.size()), key.substr(dot + 1)};
}

void assign(MuscleSettings& settings, const std::string& key, const std::string& value) {
    std::vector<std::string> known;
    for (const auto& param : muscleParams()) {
        if (param.spec.key == key) return param.set(settings, param.spec.parse(value));
        known.emplace_back(param.spec.key);
    }
    for (const CurveParam& param : muscleCurveParams()) {
        if (param.key == key) return void(settings.*param.member = Curve(value));
        known.emplace_back(param.key);
    }
    throw Error("unknown setting \"{}\".{} `sinew settings` lists them all.", excerpt(key), didYouMean(key, known));
}

void assign(SceneSettings& settings, const std::string& key, const std::string& value) {
    std::vector<std::string> known{"preset"};
    for (const auto& param : sceneParams()) {
        if (param.spec.key == key) return param.set(settings, param.spec.parse(value));
        known.emplace_back(param.spec.key);
    }
    for (const auto& param : muscleParams()) known.push_back(fmt::format("{}*.{}", kMusclePrefix, param.spec.key));
    throw Error("unknown setting.{} `sinew settings` lists them all.", didYouMean(key, known));
}

}  // namespace

void Scene::addCollider(const Path& file) {
    if (std::ranges::count(colliders, file, &Collider::file) == 0) colliders.push_back({file});
}

std::vector<std::string> presetNames() {
    std::vector<std::string> names;
    for (const auto& preset : presets().items()) names.push_back(preset.key());
    return names;
}

void Actor::set(const std::string& key, const std::string& value, const std::string& place) {
    if (key == "preset") {
        const auto preset = presets().find(lowerCase(value));
        if (preset == presets().end())
            throw Error("{}: unknown preset \"{}\". Give one of {}.", place, excerpt(value),
                        joined(presetNames(), ", "));
        for (const auto& item : preset->items()) set(item.key(), item.value().get<std::string>(), place);
        return;
    }
    try {
        MuscleSettings muscle{};
        SceneSettings scene{};
        if (key.starts_with("face.lip_") && isKeys(value))
            return setKeys(face, FaceChannel::parse(key.substr(5)), value);
        if (const std::optional<MuscleKey> parts = asMuscleKey(key))
            assign(muscle, parts->setting, value);
        else
            assign(scene, key, value);
    } catch (const Error& error) {
        throw Error("{}: {}: {}", place, key.substr(0, 200), error.what());
    }
    std::erase_if(assignments_, [&](const Assignment& earlier) { return earlier.key == key; });
    assignments_.push_back({key, value, {place}});
}

void Actor::unset(const std::string& prefix) {
    std::erase_if(assignments_, [&](const Assignment& assignment) { return assignment.key.starts_with(prefix); });
}

void Actor::shiftKeys(int frames) {
    for (FaceClip& clip : face.clips) clip.frame += frames;
    for (auto& [channel, curve] : face.keys) curve = curve.shifted(frames);
    for (Assignment& assignment : assignments_) {
        const std::optional<MuscleKey> key = asMuscleKey(assignment.key);
        if (frames == 0 || !key || (key->setting != "keys" && key->setting != "boost")) continue;
        assignment.value = Curve(assignment.value).shifted(frames).text();
    }
}

void Scene::moveStartTo(int frame) {
    for (Actor& each : actors) each.shiftKeys(frame - startFrame);
    startFrame = frame;
}

SceneSettings Actor::settings() const {
    SceneSettings settings = initialSettings(sceneParams());
    for (const Assignment& assignment : assignments_)
        if (!asMuscleKey(assignment.key)) assign(settings, assignment.key, assignment.value);
    return settings;
}

std::vector<MuscleSettings> Actor::muscleSettings(std::span<const std::string> names) const {
    std::vector<MuscleSettings> all(names.size(), initialSettings(muscleParams()));
    for (const Assignment& assignment : assignments_) {
        const std::optional<MuscleKey> key = asMuscleKey(assignment.key);
        if (!key) continue;
        bool matched = key->pattern == "*";
        for (std::size_t m = 0; m < names.size(); ++m) {
            if (!matchesPattern(names[m], key->pattern)) continue;
            assign(all[m], key->setting, assignment.value);
            matched = true;
        }
        if (!matched)
            throw Error("{}: {}: no muscle is named \"{}\".{} `sinew info` lists a character's muscles.",
                        assignment.place.text, assignment.key, key->pattern, didYouMean(key->pattern, names));
    }
    return all;
}

void RigSource::setSpecies(const std::string& text, const Path& folder) {
    const auto* word = std::ranges::find(kSpeciesChoices, lowerCase(text));
    const bool isFile = word == kSpeciesChoices.end();
    if (isFile && extensionOf(text) != ".json")
        throw Error(
            "\"{}\" is not a species. Give auto, plain, none, or a .json that `sinew rig --save-species` wrote.",
            excerpt(text));
    species = isFile ? SpeciesChoice::Automatic : static_cast<SpeciesChoice>(word - kSpeciesChoices.begin());
    savedSpecies = isFile ? pathFrom(folder, text) : Path();
}

}  // namespace sinew
