#include <set>

#include "app/cli/arguments.hpp"
#include "app/cli/console.hpp"
#include "app/cli/info/descriptions.hpp"
#include "engine/animation/face/face.hpp"
#include "engine/animation/joint_tracks.hpp"
#include "engine/content/quadruped.hpp"
#include "engine/formats/character_reader.hpp"

namespace sinew {
namespace {

Json describeMesh(const Character& character, std::span<const MeshPiece> pieces, int number) {
    const Mesh& mesh = character.meshes[number];
    Box3 bounds;
    for (const int p : mesh.surfacePoints)
        bounds.extend(character.space.toFile(character.surface.points[p].cast<double>()));
    return {{"name", mesh.name},
            {"role", nameOf(roleOfMesh(pieces, number))},
            {"points", mesh.surfacePoints.size()},
            {"faces", mesh.polygons.faceSizes.size()},
            {"samples", 1},
            {"bounds", numbersOf(bounds)},
            {"uvs", mesh.polygons.uvs.size()},
            {"uv_tiles", uvTilesOf(mesh.polygons)}};
}

/// Only those of meshes whose pieces differ in role.
Json describePieces(const Character& character, std::span<const MeshPiece> pieces) {
    Json list = Json::array();
    for (const MeshPiece& piece : pieces) {
        if (!hasMixedRoles(pieces, piece.mesh)) continue;
        Box3 bounds;
        for (const int t : piece.triangles)
            for (const int p : character.surface.triangles[t])
                bounds.extend(character.space.toFile(character.surface.points[p].cast<double>()));
        list.push_back({{"name", piece.name}, {"role", nameOf(piece.role)}, {"bounds", numbersOf(bounds)}});
    }
    return list;
}

/// What limits a simulation without stopping it.
std::vector<std::string> notesOn(const Character& character, const Tetrapod& humanoid) {
    std::vector<std::string> notes = character.unused;
    if (character.skeleton.empty())
        notes.emplace_back(
            "It has no skeleton, so only shapes or a cache can move it. `sinew rig --skeleton` gives it one.");
    else if (!humanoid.hasArm())
        notes.emplace_back(
            "Its skeleton has neither two arms over two legs nor four legs of three joints or more under a level "
            "trunk. It gets flesh, "
            "and plays its own clips. --species plain grows bones and muscles for it.");
    for (const Mesh& mesh : character.meshes) {
        const Json tiles = uvTilesOf(mesh.polygons);
        if (tiles.empty())
            notes.push_back(fmt::format("\"{}\" has no UVs, so it gets no maps and no microstructure.", mesh.name));
        if (!tiles.empty() && tiles[0] == 0)
            notes.push_back(fmt::format("\"{}\" has UVs outside the UDIM tiles.", mesh.name));
    }
    return notes;
}

Json describeModel(const Character& character, std::span<const MeshPiece> pieces) {
    const Tetrapod humanoid = identifyTetrapod(character.skeleton);
    int up = 0;
    character.space.toFile(Vec3::UnitY()).cwiseAbs().maxCoeff(&up);
    Json info{{"metres_per_unit", character.space.metresPerUnit},
              {"up_axis", std::string(1, "XYZ"[up])},
              {"size_in_metres", numbersOf(Vec3(boundsOf(character.surface.points).sizes().cast<double>()))},
              {"humanoid", humanoid.isBiped()},
              {"quadruped", humanoid.isOnAllFours},
              {"meshes", Json::array()},
              {"pieces", describePieces(character, pieces)},
              {"joints", Json::array()},
              {"recognised_joints", rolesOf(character.skeleton, humanoid)},
              {"shapes", Json::array()},
              {"recognised_shapes", Json::array()},
              {"muscles", Json::array()},
              {"notes", notesOn(character, humanoid)},
              {"problems", Json::array()}};
    for (int m = 0; m < count(character.meshes); ++m) info["meshes"].push_back(describeMesh(character, pieces, m));
    for (const Joint& joint : character.skeleton)
        info["joints"].push_back(
            {{"name", joint.name}, {"position", numbersOf(character.space.toFile(joint.position()))}});
    for (const Material& material : character.materials) info["materials"].push_back(material.name);
    for (const Shape& shape : character.shapes) info["shapes"].push_back(shape.name);
    return info;
}

void addTakes(const Asset& asset, Json& info) {
    if (asset.frameRate > 0 && !asset.takes.empty()) info["fps"] = asset.frameRate;
    for (const AssetTake& take : asset.takes) {
        info["takes"].push_back({{"name", take.name},
                                 {"seconds", {take.start, take.end}},
                                 {"keyed_nodes", std::set(take.keyedNodes.begin(), take.keyedNodes.end()).size()},
                                 {"keyed_shapes", take.keyedChannels.size()}});
        for (const std::string& note : take.unused)
            info["notes"].push_back(fmt::format("In \"{}\": {}", take.name, note));
    }
}

Json describeUnrigged(const Character& character) { return describeModel(character, findPieces(character, {}, {})); }

Json recognisedShapes(const Model& model) {
    const std::vector<Shape>& shapes = model.body->character().shapes;
    std::vector<Json> units(shapes.size());
    for (int unit = 0; unit < count(faceControls()); ++unit)
        for (const ShapeLink& link : model.face->mapping().links(unit))
            units[link.shape].push_back(faceControls()[unit].id);
    Json recognised = Json::array();
    for (int s = 0; s < count(shapes); ++s)
        if (!units[s].empty()) recognised.push_back({{"name", shapes[s].name}, {"action_units", units[s]}});
    return recognised;
}

}  // namespace

Json describeCharacter(const InfoArguments& arguments) {
    const Warn quietly = [](const std::string&) {};
    SceneArguments typed;
    typed.file = arguments.file;
    typed.motion = arguments.motion;
    typed.roles = arguments.roles;
    const Scene scene = typed.scene();
    const Path& path = scene.actor().rig.character;
    if (!isCharacterFile(path)) {
        requireFile(path, kMostCharacterMegabytes);
        throw Error(
            "{}: is not a kind of file that Sinew reads. Give a scene, a character, a clip, a cache or a face track.",
            path.string());
    }
    const bool mayBeAnimated =
        extensionOf(arguments.file) != ".json" && extensionOf(path) != ".obj" && extensionOf(path) != ".abc";
    const Asset asset = mayBeAnimated ? readAsset(path) : Asset();
    const AssetTake* take = asset.findTake("");
    const std::optional<JointTracks> tracks = take != nullptr ? tracksOf(asset, *take) : std::nullopt;
    if (tracks && asset.meshes.empty()) {
        Json info = describeClip(tracks->asClip(), arguments.sample);
        for (const std::string& note : asset.unused) info["notes"].push_back(note);
        addTakes(asset, info);
        return info;
    }

    std::shared_ptr<const Model> model;
    std::vector<std::string> problems;
    try {
        model = compile(scene, printWarning);
    } catch (const Error& error) {
        problems.emplace_back(error.what());
    }
    Json info = model ? describeModel(model->body->character(), model->body->figure.pieces)
                      : describeUnrigged(readCharacter(path, quietly));
    info["problems"] = problems;
    if (model) {
        info["muscles"] = model->body->muscleNames;
        for (const std::string& note : model->body->anatomy.fitNotes) info["notes"].push_back(note);
        info["recognised_shapes"] = recognisedShapes(*model);
        if (!scene.actor().motion.empty()) info["motion_plays"] = model->motion->manner;
        if (!scene.actor().motion.empty()) info["frames"] = {model->shot().first, model->shot().last};
    }
    addTakes(asset, info);
    if (tracks) {
        const Json clip = describeClip(tracks->asClip(), arguments.sample);
        for (const char* key : {"samples", "sample_time", "joints"}) info[key] = clip[key];
    } else {
        requireSample(arguments.file, arguments.sample, 1);
    }
    return info;
}

}  // namespace sinew
