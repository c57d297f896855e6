#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "engine/io/bvh.hpp"
#include "engine/io/character_reader.hpp"
#include "engine/io/json_document.hpp"
#include "engine/rig/clip_motion.hpp"
#include "engine/text.hpp"

namespace sinew {
namespace {

void requireSample(const std::string& file, int sample, int samples) {
    if (sample < 0 || sample >= samples)
        throw Error("{}: has no sample {}. Give --sample 0 to {}.", file, sample, samples - 1);
}

Json jointJson(const std::string& name, const Vec3& position) {
    return {{"name", name}, {"position", {position.x(), position.y(), position.z()}}};
}

Json describeClip(const std::string& file, int sample) {
    const BvhClip clip = readBvh(file, printWarning);
    requireSample(file, sample, clip.frameCount);
    std::vector<int> cuts = findTakeStarts(clip);
    std::erase(cuts, 0);
    Json info{{"samples", clip.frameCount},
              {"sample_time", clip.frameTime},
              {"channels", clip.columnCount},
              {"end_sites",
               std::ranges::count_if(clip.joints, [](const BvhJoint& joint) { return joint.endSite.has_value(); })},
              {"cuts", cuts}};
    const std::vector<Rigid> pose = clip.pose(sample);
    for (int j = 0; j < count(pose); ++j) info["joints"].push_back(jointJson(clip.joints[j].name, pose[j].translation));
    return info;
}

Json describeMesh(const Character& character, const Mesh& mesh) {
    Box3 bounds;
    for (const int p : mesh.surfacePoints)
        bounds.extend(character.space.toFile(character.surface.points[p].cast<double>()));
    return {
        {"name", mesh.name},
        {"points", mesh.surfacePoints.size()},
        {"faces", mesh.polygons.faceSizes.size()},
        {"samples", 1},
        {"bounds",
         {bounds.min().x(), bounds.min().y(), bounds.min().z(), bounds.max().x(), bounds.max().y(), bounds.max().z()}},
        {"uvs", mesh.polygons.uvs.size()}};
}

Json describeCharacter(const std::string& file, int sample) {
    SceneArguments arguments;
    arguments.file = file;
    Scene scene = arguments.scene();
    scene.motion.clear();
    if (!isCharacterFile(scene.rig.character)) {
        requireFile(scene.rig.character, kMostCharacterMegabytes);
        throw Error("{}: is not a kind of file that Sinew reads. Give a .bvh, .json, .glb, .gltf, .fbx, .obj or .dae.",
                    scene.rig.character.string());
    }
    const std::shared_ptr<const Body> body = compile(scene, printWarning)->body;
    requireSample(file, sample, 1);
    const Character& character = body->character();
    int up = 0;
    character.space.toFile(Vec3::UnitY()).cwiseAbs().maxCoeff(&up);
    Json info{{"metres_per_unit", character.space.metresPerUnit},
              {"up_axis", std::string(1, "XYZ"[up])},
              {"humanoid", body->figure.humanoid.isComplete()},
              {"meshes", Json::array()},
              {"joints", Json::array()},
              {"shapes", Json::array()},
              {"muscles", body->muscleNames}};
    for (const Mesh& mesh : character.meshes) info["meshes"].push_back(describeMesh(character, mesh));
    for (const Joint& joint : character.skeleton)
        info["joints"].push_back(jointJson(joint.name, character.space.toFile(joint.position())));
    for (const Shape& shape : character.shapes) info["shapes"].push_back(shape.name);
    return info;
}

std::string plain(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
    if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& item : value.items())
        parts.push_back((value.is_array() || item.key() == "name" ? "" : item.key() + " ") + plain(item.value()));
    return parts.empty() ? "none" : joined(parts, value.is_array() ? " " : ", ");
}

void printPlainly(const Json& info) {
    for (const auto& item : info.items()) {
        std::string label = item.key();
        std::ranges::replace(label, '_', ' ');
        const bool isList = item.value().is_array() && !item.value().empty() && !item.value()[0].is_number();
        fmt::print("{}: {}\n", label, isList ? std::to_string(item.value().size()) : plain(item.value()));
        for (std::size_t i = 0; isList && i < item.value().size(); ++i) fmt::print("  {}\n", plain(item.value()[i]));
    }
}

}  // namespace

void runInfo(const std::string& file, bool asJson, int sample) {
    if (file.empty()) throw Error("info: give a file.");
    const Json info = extensionOf(file) == ".bvh" ? describeClip(file, sample) : describeCharacter(file, sample);
    if (asJson)
        fmt::print("{}\n", info.dump(2, ' ', false, Json::error_handler_t::replace));
    else
        printPlainly(info);
}

}  // namespace sinew
