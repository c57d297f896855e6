#include "app/cli/arguments.hpp"

#include "app/cli/console.hpp"
#include "engine/content/face/facs.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/output/bake/sculpt_import.hpp"
#include "engine/scene/face_channel.hpp"
#include "engine/scene/rig_file.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {
namespace {

std::pair<std::string, std::string> splitAssignment(const std::string& text, const char* option, const char* form) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) throw Error("{}: \"{}\" has no value. Write {}.", option, excerpt(text), form);
    return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

double numberWithin(const std::string& text, const Range& range, const char* option) {
    const std::optional<double> number = parseNumber(text);
    if (!number || *number < range.low || *number > range.high)
        throw Error("{}: \"{}\" is not a number from {} to {}.", option, excerpt(text), range.low, range.high);
    return *number;
}

double frameRateOf(const std::string& text) {
    const double rate = parseFrameRate(text).value_or(0);
    if (rate < kFpsRange.low || rate > kFpsRange.high)
        throw Error("--fps: \"{}\" is not a number from {} to {}, or a fraction such as 24000/1001.", excerpt(text),
                    kFpsRange.low, kFpsRange.high);
    return rate;
}

std::optional<int> wholeWithin(std::string_view text, int low, int high) {
    const std::optional<double> number = parseNumber(trimmed(text));
    if (!number || *number < low || *number > high || *number != std::round(*number)) return std::nullopt;
    return static_cast<int>(*number);
}

/// NAME=VALUE, NAME=TEXTURE or NAME=SELECTION.
void addMapLayer(const std::string& argument, Scene& scene) {
    const std::size_t equals = argument.find('=');
    const std::vector<std::string> names = skinMapNames();
    const std::string name = lowerCase(trimmed(argument.substr(0, equals)));
    const auto map = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (equals == std::string::npos || equals + 1 == argument.size() || map == names.size())
        throw Error("--map: \"{}\" is not understood.{} Write NAME=FILE or NAME=VALUE, where NAME is one of {}.",
                    excerpt(argument), map == names.size() ? didYouMean(name, names) : "", joined(names, ", "));
    const std::string source = argument.substr(equals + 1);
    MapLayer& layer = scene.actor().maps[map].emplace_back();
    layer.place = {"--map"};
    if (parseNumber(source)) {
        layer.value = numberWithin(source, {0, kSkinMaps[map].most}, "--map");
    } else if (isCharacterFile(source)) {
        layer.selection = source;
    } else {
        layer.texture = source;
        layer.value = kSkinMaps[map].white;
    }
}

/// Keys and a held value take each other's place. Returns whether `text` was keys.
bool keysOrHolds(FaceScene& face, const FaceChannel& channel, const std::string& text, const char* option) {
    try {
        setKeys(face, channel, isKeys(text) ? text : "none");
    } catch (const Error& error) {
        throw Error("{}: {}: {}", option, excerpt(channel.name), error.what());
    }
    return isKeys(text);
}

/// A name that the scene lacks adds an actor, if it comes with a character.
void takeActorInHand(const SceneArguments& arguments, bool isScene, Scene& scene) {
    const int index = isScene ? scene.findActor(arguments.actor) : 0;
    if (index < 0 && arguments.rig.character.empty() && arguments.rigFile.empty())
        throw Error("--actor: {} has no actor \"{}\". Give one of {}, or add it with --character or --rig.",
                    arguments.file, excerpt(arguments.actor), joined(scene.actorLabels(), ", "));
    scene.lead.index = index < 0 ? count(scene.actors) : index;
    if (scene.lead.index == kMostActors)
        throw Error("--actor: a scene holds {} actors at most. Split the shot.", kMostActors);
    if (index < 0) scene.actors.emplace_back();
    if (index < 0 || !isScene || !arguments.rig.character.empty() || !arguments.rigFile.empty())
        scene.actor().name = arguments.actor;
}

void addSculpts(std::span<const std::string> sculpts, Scene& scene) {
    if (sculpts.empty()) return;
    const std::shared_ptr<const Model> model = compile(scene, [](const std::string&) {});
    for (const std::string& text : sculpts) {
        const auto [file, frame] = splitAssignment(text, "--sculpt", "FILE=FRAME");
        const std::optional<int> number = wholeWithin(frame, -kFarthestFrame, kFarthestFrame);
        if (!number) throw Error("--sculpt: \"{}\" is not a frame. Write FILE=FRAME.", excerpt(frame));
        scene.actor().addFix(fixFromSculpt(model, file, *number));
    }
}

void addFace(const SceneArguments& arguments, FaceScene& face) {
    if (!arguments.faceTrack.empty()) setTrack(face, arguments.faceTrack);
    if (!arguments.script.empty()) face.script = arguments.script;
    if (!arguments.landmarks.empty()) {
        face.landmarks = arguments.landmarks;
        face.lipPoints.clear();
    }
    for (const std::string& text : arguments.expressions) {
        const auto [name, intensity] =
            splitAssignment(text.find('=') == std::string::npos ? text + "=1" : text, "--expression", "");
        face.expressions[emotionNamed(name).name] = numberWithin(intensity, {0, 1}, "--expression");
    }
    for (const std::string& text : arguments.units) {
        const auto [name, weight] = splitAssignment(text, "--au", "N=WEIGHT, as in 12=0.8");
        const UnitSide unit = parseUnit(name);
        for (const Side side : kSides) {
            if (unit.side) continue;
            face.units.erase(UnitSide{unit.unit, side}.key());
            face.keys.erase(UnitSide{unit.unit, side}.key());
        }
        face.units.erase(unit.key());
        if (!keysOrHolds(face, {FaceChannel::Kind::Unit, unit.key()}, weight, "--au"))
            face.units[unit.key()] = numberWithin(weight, {0, 1}, "--au");
    }
}

}  // namespace

Scene SceneArguments::scene() const {
    const bool isScene = extensionOf(file) == ".json";
    if (!isScene && !file.empty() && !rig.character.empty())
        throw Error("{}: --character names a character too. Give one, or a scene.", file);
    Scene scene = isScene ? readScene(file) : Scene();
    if (!actor.empty()) takeActorInHand(*this, isScene, scene);
    if (!rigFile.empty()) scene.actor() = withShotOf(readRig(rigFile), scene.actor());
    if (!camera.empty()) scene.camera = camera;
    if (!isScene && !file.empty()) scene.actor().rig.character = characterPath(file);
    if (!rig.character.empty()) scene.actor().rig.character = characterPath(rig.character);
    if (scene.actor().rig.character.empty()) {
        scene.actor().rig.character = characterPath("human");
        scene.actor().motion = motionPath(kExamples[0].clip);
    }
    for (const auto member : {&RigSource::skeleton, &RigSource::bones, &RigSource::muscles, &RigSource::groom})
        if (!(rig.*member).empty()) scene.actor().rig.*member = rig.*member;
    for (const auto member :
         {&LookFiles::height, &LookFiles::mask, &LookFiles::curves, &LookFiles::colour, &LookFiles::normal,
          &LookFiles::displacement, &LookFiles::compressed, &LookFiles::stretched})
        if (!(look.*member).empty()) scene.actor().look.*member = look.*member;
    if (!species.empty()) scene.actor().rig.setSpecies(species);
    if (!renderMesh.empty()) scene.actor().renderMesh = renderMesh;
    if (!motion.empty()) scene.actor().motion = motionPath(motion);
    if (!motion.empty() || !take.empty()) scene.actor().take = take;
    if (!take.empty() && scene.actor().motion.empty()) scene.actor().motion = scene.actor().rig.character;
    if (fps) scene.fps = frameRateOf(*fps);
    if (startFrame) scene.moveStartTo(*startFrame);
    for (const std::string& shape : shapes) {
        const auto [name, weight] = splitAssignment(shape, "--shape", "NAME=WEIGHT");
        scene.actor().shapes.erase(name);
        if (!keysOrHolds(scene.actor().face, {FaceChannel::Kind::Shape, name}, weight, "--shape"))
            scene.actor().shapes[name] = numberWithin(weight, kShapeRange, "--shape");
    }
    for (const std::string& text : roles) {
        const auto [mesh, role] = splitAssignment(text, "--role", "MESH=ROLE, as in shirt=follow");
        assignRole(scene.actor().rig.roles, mesh, role, "--role");
    }
    for (const std::string& collider : colliders) {
        if (collider.empty()) throw Error("--collider: give a file.");
        scene.addCollider(collider);
    }
    addFace(*this, scene.actor().face);
    for (const std::string& setting : settings) {
        const auto [key, value] = splitAssignment(setting, "--set", "KEY=VALUE");
        scene.actor().set(key, value);
    }
    for (const std::string& map : maps) addMapLayer(map, scene);
    addSculpts(sculpts, scene);
    return scene;
}

std::optional<FrameRange> parseFrames(const std::string& text) {
    if (text.empty()) return std::nullopt;
    const std::size_t dash = text.find('-', 1);
    const std::optional<int> first = wholeWithin(text.substr(0, dash), -kFarthestFrame, kFarthestFrame);
    const std::optional<int> last =
        dash == std::string::npos ? first : wholeWithin(text.substr(dash + 1), -kFarthestFrame, kFarthestFrame);
    if (!first || !last || *last < *first)
        throw Error("--frames: \"{}\" is not a range of frames. Write the first and the last, as in 1-48.",
                    excerpt(text));
    return FrameRange{*first, *last};
}

std::pair<int, int> parseSize(const std::string& text) {
    constexpr int kLargest = 8192;
    const std::vector<std::string_view> parts = split(text, "xX");
    const std::optional<int> width = parts.size() == 2 ? wholeWithin(parts[0], 16, kLargest) : std::nullopt;
    const std::optional<int> height = parts.size() == 2 ? wholeWithin(parts[1], 16, kLargest) : std::nullopt;
    if (!width || !height)
        throw Error("--size: \"{}\" is not a size. Write width and height from 16 to {}, as in 1280x720.",
                    excerpt(text), kLargest);
    return {*width, *height};
}

}  // namespace sinew
