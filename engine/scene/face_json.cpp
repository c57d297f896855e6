#include "engine/scene/face_json.hpp"

#include "engine/content/face/facs.hpp"
#include "engine/core/text.hpp"
#include "engine/scene/face_channel.hpp"
#include "engine/scene/json_numbers.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {
namespace {

constexpr double kLongestClip = 3600;  // [s]
/// In the order of FaceClip::Action.
const std::vector<std::string> kClipActions{"show_expression", "stop_expression", "start_speaking", "stop_speaking",
                                            "blink"};

/// What `read` returns; its Error gets the value's place.
template <class Read>
auto nameAt(const JsonValue& json, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        json.fail(error.what());
    }
}

std::vector<JsonValue> elementsUpTo(const JsonValue& list, int most) {
    std::vector<JsonValue> elements = list.elements();
    if (count(elements) > most) list.fail(fmt::format("give at most {}.", most));
    return elements;
}

FaceClip readFaceClip(const JsonValue& json) {
    const JsonValue action = json.at("action");
    const auto named = std::ranges::find(kClipActions, lowerCase(action.text()));
    if (named == kClipActions.end())
        action.fail(fmt::format("unknown action.{} Give one of {}.", didYouMean(action.text(), kClipActions),
                                joined(kClipActions, ", ")));
    FaceClip clip{static_cast<FaceClip::Action>(named - kClipActions.begin()),
                  json.at("frame").number(-kFarthestFrame, kFarthestFrame)};
    if (const auto duration = json.find("duration")) clip.duration = duration->number(0, kLongestClip);
    if (clip.action != FaceClip::Action::ShowExpression) {
        json.allowOnly({"frame", "action", "duration"});
        return clip;
    }
    json.allowOnly({"frame", "action", "expression", "duration", "apex", "intensity", "variant"});
    const std::string typed = json.at("expression").text();
    clip.expression = nameAt(json.at("expression"), [&] { return emotionNamed(typed).name; });
    if (const auto apex = json.find("apex")) clip.apex = apex->number(0, kLongestClip);
    if (const auto intensity = json.find("intensity")) clip.intensity = intensity->number(0, 1);
    if (const auto variant = json.find("variant"))
        clip.variant = variant->whole(0, count(emotionNamed(typed).variants));
    return clip;
}

Json faceClipJson(const FaceClip& clip) {
    Json json{
        {"frame", clip.frame}, {"action", kClipActions[static_cast<int>(clip.action)]}, {"duration", clip.duration}};
    if (clip.action == FaceClip::Action::ShowExpression)
        json.update({{"expression", clip.expression}, {"apex", clip.apex}, {"intensity", clip.intensity}});
    if (clip.variant > 0) json["variant"] = clip.variant;
    return json;
}

FaceJointPoses readJointPoses(const JsonValue& json) {
    FaceJointPoses poses;
    for (const JsonValue& joint : json.members()) {
        joint.allowOnly({"turn", "move"});
        FaceJointPose& pose = poses[joint.key()];
        if (const auto turn = joint.find("turn")) pose.turn = readPosition(*turn);
        if (const auto move = joint.find("move")) pose.move = readPosition(*move);
    }
    return poses;
}

void readFaceKeys(const JsonValue& json, FaceScene& face) {
    for (const JsonValue& channel : json.members()) {
        const std::string text = channel.text();
        nameAt(channel, [&] { setKeys(face, FaceChannel::parse(channel.key()), text); });
    }
}

void readLips(const JsonValue& json, FaceScene& face) {
    if (const auto points = json.find("lip_points")) {
        for (const JsonValue& point : elementsUpTo(*points, kMostLipPoints))
            face.lipPoints.push_back(readPosition(point));
    }
    if (const auto drags = json.find("lip_drags")) {
        for (const JsonValue& drag : elementsUpTo(*drags, kMostLipPoints)) {
            drag.allowOnly({"along", "move"});
            face.lipDrags.push_back({drag.at("along").number(0, 1), readPosition(drag.at("move"))});
        }
    }
    if (const auto zones = json.find("zones")) {
        for (const JsonValue& zone : elementsUpTo(*zones, kMostFaceZones)) {
            zone.allowOnly({"centre", "radius", "strength"});
            face.zones.push_back(
                {readPosition(zone.at("centre")), readRadius(zone.at("radius")), zone.at("strength").number(-1, 1)});
        }
    }
}

}  // namespace

std::vector<std::array<double, 3>> readPositions(const JsonValue& json) {
    std::vector<std::array<double, 3>> positions;
    for (const JsonValue& position : json.elements()) positions.push_back(readPosition(position));
    return positions;
}

FaceScene readFaceScene(const JsonValue& json, const Path& folder) {
    json.allowOnly({"track", "script", "units", "expressions", "keys", "clips", "mapping", "joints", "landmarks",
                    "lip_points", "lip_drags", "zones"});
    FaceScene face;
    for (const auto& [key, file] :
         {std::pair{"track", &face.track}, std::pair{"script", &face.script}, std::pair{"landmarks", &face.landmarks}})
        if (const auto name = json.find(key); name && !name->text().empty()) *file = pathFrom(folder, name->text());
    const auto unitKey = [](const JsonValue& member) {
        return nameAt(member, [&] { return parseUnit(member.key()).key(); });
    };
    if (const auto units = json.find("units"))
        for (const JsonValue& unit : units->members()) face.units[unitKey(unit)] = unit.number(0, 1);
    if (const auto expressions = json.find("expressions"))
        for (const JsonValue& held : expressions->members())
            face.expressions[nameAt(held, [&] { return emotionNamed(held.key()).name; })] = held.number(0, 1);
    if (const auto clips = json.find("clips"))
        for (const JsonValue& clip : elementsUpTo(*clips, kMostFaceClips)) face.clips.push_back(readFaceClip(clip));
    if (const auto mapping = json.find("mapping")) {
        for (const JsonValue& unit : mapping->members()) {
            NamedWeights& shapes = face.mapping[unitKey(unit)];
            for (const JsonValue& shape : unit.members())
                shapes[shape.key()] = shape.number(kShapeRange.low, kShapeRange.high);
        }
    }
    if (const auto joints = json.find("joints"))
        for (const JsonValue& unit : joints->members()) face.joints[unitKey(unit)] = readJointPoses(unit);
    if (const auto keys = json.find("keys")) readFaceKeys(*keys, face);
    readLips(json, face);
    return face;
}

Json faceJson(const FaceScene& face, const std::function<std::string(const Path&)>& spell) {
    Json json = Json::object();
    if (!face.track.empty()) json["track"] = spell(face.track);
    if (!face.script.empty()) json["script"] = spell(face.script);
    if (!face.units.empty()) json["units"] = face.units;
    if (!face.expressions.empty()) json["expressions"] = face.expressions;
    for (const auto& [channel, curve] : face.keys) json["keys"][channel] = curve.text();
    for (const FaceClip& clip : face.clips) json["clips"].push_back(faceClipJson(clip));
    for (const ActionUnit& unit : faceControls())
        for (const char* side : {"", "L", "R", "_L", "_R"})
            if (const auto shapes = face.mapping.find(unit.id + side); shapes != face.mapping.end())
                json["mapping"][shapes->first] = shapes->second;
    for (const auto& [unit, poses] : face.joints) {
        Json& joints = json["joints"][unit] = Json::object();
        for (const auto& [joint, pose] : poses) joints[joint] = {{"turn", pose.turn}, {"move", pose.move}};
    }
    if (!face.landmarks.empty()) json["landmarks"] = spell(face.landmarks);
    if (!face.lipPoints.empty()) json["lip_points"] = face.lipPoints;
    for (const LipDrag& drag : face.lipDrags) json["lip_drags"].push_back({{"along", drag.along}, {"move", drag.move}});
    for (const FaceZone& zone : face.zones)
        json["zones"].push_back({{"centre", zone.centre}, {"radius", zone.radius}, {"strength", zone.strength}});
    return json;
}

}  // namespace sinew
