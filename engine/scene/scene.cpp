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

double valueOf(const ParamSpec& spec, const std::string& text, std::optional<double> frame) {
    return isKeys(text) ? spec.parseKeys(text)(frame.value_or(-std::numeric_limits<double>::max())) : spec.parse(text);
}

void assign(MuscleSettings& settings, const std::string& key, const std::string& value,
            std::optional<double> frame = {}) {
    std::vector<std::string> known;
    for (const auto& param : muscleParams()) {
        if (param.spec.key == key) return param.set(settings, valueOf(param.spec, value, frame));
        known.emplace_back(param.spec.key);
    }
    for (const CurveParam& param : muscleCurveParams()) {
        if (param.key == key) return void(settings.*param.member = Curve(value));
        known.emplace_back(param.key);
    }
    throw Error("unknown setting \"{}\".{} `sinew settings` lists them all.", excerpt(key), didYouMean(key, known));
}

void assign(SceneSettings& settings, const std::string& key, const std::string& value,
            std::optional<double> frame = {}) {
    std::vector<std::string> known{"preset"};
    for (const auto& param : sceneParams()) {
        if (param.spec.key == key) return param.set(settings, valueOf(param.spec, value, frame));
        known.emplace_back(param.spec.key);
    }
    for (const auto& param : muscleParams()) known.push_back(fmt::format("{}*.{}", kMusclePrefix, param.spec.key));
    throw Error("unknown setting.{} `sinew settings` lists them all.", didYouMean(key, known));
}

}  // namespace

const ParamSpec* keyedSpecOf(const Assignment& assignment) {
    if (!isKeys(assignment.value)) return nullptr;
    const auto specIn = [](const auto& params, const std::string& key) -> const ParamSpec* {
        const auto found = std::ranges::find_if(params, [&](const auto& param) { return param.spec.key == key; });
        return found == params.end() ? nullptr : &found->spec;
    };
    const std::optional<MuscleKey> key = asMuscleKey(assignment.key);
    return key ? specIn(muscleParams(), key->setting) : specIn(sceneParams(), assignment.key);
}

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
    unsetKey(key);
    assignments_.push_back({key, value, {place}});
}

void Actor::unset(const std::string& prefix) {
    std::erase_if(assignments_, [&](const Assignment& assignment) { return assignment.key.starts_with(prefix); });
}

void Actor::shiftKeys(int frames) {
    for (FaceClip& clip : face.clips) clip.frame += frames;
    for (Fix& fix : fixes) fix.keys = fix.keys.shifted(frames);
    for (std::vector<MapLayer>& layers : maps)
        for (MapLayer& layer : layers) layer.keys = layer.keys.shifted(frames);
    for (auto& [channel, curve] : face.keys) curve = curve.shifted(frames);
    for (Assignment& assignment : assignments_) {
        if (const ParamSpec* spec = keyedSpecOf(assignment); spec != nullptr && frames != 0)
            assignment.value = spec->formatKeys(spec->parseKeys(assignment.value).shifted(frames));
        const std::optional<MuscleKey> key = asMuscleKey(assignment.key);
        if (frames == 0 || !key || (key->setting != "keys" && key->setting != "boost")) continue;
        assignment.value = Curve(assignment.value).shifted(frames).text();
    }
}

void Scene::moveStartTo(int frame) {
    for (Actor& each : actors) each.shiftKeys(frame - startFrame);
    startFrame = frame;
}

SceneSettings Actor::settings(std::optional<double> frame) const {
    SceneSettings settings = initialSettings(sceneParams());
    for (const Assignment& assignment : assignments_)
        if (!asMuscleKey(assignment.key)) assign(settings, assignment.key, assignment.value, frame);
    constexpr double kSettlingPreroll = 2.5;  // [s]; a heavy belly is still within the last half of it
    if (settings.poses > 0) settings.preroll = std::max(settings.preroll, kSettlingPreroll);
    return settings;
}

std::vector<MuscleSettings> Actor::muscleSettings(std::span<const std::string> names,
                                                  std::optional<double> frame) const {
    std::vector<MuscleSettings> all(names.size(), initialSettings(muscleParams()));
    for (const Assignment& assignment : assignments_) {
        const std::optional<MuscleKey> key = asMuscleKey(assignment.key);
        if (!key) continue;
        bool matched = key->pattern == "*";
        for (std::size_t m = 0; m < names.size(); ++m) {
            if (!matchesPattern(names[m], key->pattern)) continue;
            assign(all[m], key->setting, assignment.value, frame);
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

void Actor::addFix(Fix fix) {
    const std::string stem = fix.name;
    for (int number = 2; std::ranges::count(fixes, fix.name, &Fix::name) > 0; ++number)
        fix.name = fmt::format("{} {}", stem, number);
    fixes.push_back(std::move(fix));
}

/// Names that differ only in what a file's name cannot hold count as one.
int Scene::findActor(const std::string& label) const {
    for (int a = 0; a < count(actors); ++a)
        if (lowerCase(safeName(actors[a].label())) == lowerCase(safeName(label))) return a;
    return -1;
}

std::vector<std::string> Scene::actorLabels() const {
    std::vector<std::string> labels;
    labels.reserve(actors.size());
    for (const Actor& each : actors) labels.push_back(each.label());
    return labels;
}

void Scene::addActor(Actor added) {
    if (count(actors) == kMostActors) throw Error("a scene holds {} actors at most. Split the shot.", kMostActors);
    const std::string stem = added.label();
    for (int number = 2; findActor(added.label()) >= 0; ++number) added.name = fmt::format("{}_{}", stem, number);
    lead.index = count(actors);
    actors.push_back(std::move(added));
}

void Scene::removeActor(int index) {
    std::erase_if(colliders, [&](const Collider& prop) {
        return !prop.joint.empty() && (prop.actor.empty() ? 0 : findActor(prop.actor)) == index;
    });
    actors.erase(actors.begin() + index);
    lead.index = 0;
}

}  // namespace sinew
