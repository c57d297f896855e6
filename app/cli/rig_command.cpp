#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "engine/animation/face/face.hpp"
#include "engine/output/bake/shot.hpp"
#include "engine/rigging/build_body.hpp"
#include "engine/scene/scene_backup.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {
namespace {

void printActionUnits(const Face& face) {
    std::map<Face::Drive, std::vector<int>> units;
    for (int u = 0; u < count(actionUnits()); ++u) units[face.driveOf(u)].push_back(u);
    if (units.size() == 1 && units.contains(Face::Drive::Nothing)) return;
    constexpr std::array kHeadings{"from shapes",       "from joints",      "from the lip curve",
                                   "from the eyeballs", "that are made up", "that the rig lacks"};
    for (const auto& [drive, driven] : units)
        fmt::print("action units {}: {}\n", kHeadings[static_cast<int>(drive)], unitList(driven));
}

}  // namespace

void runRig(const SceneArguments& arguments, const RigOutputs& wanted) {
    const Path& output = wanted.scene;
    if (output.empty() && wanted.rig.empty())
        throw Error("rig: there is nothing to write. Give -o (--output) or --save-rig.");
    if (arguments.file.empty() && arguments.rig.character.empty() && arguments.rigFile.empty())
        throw Error("rig: give a character, as in `sinew rig body.fbx -o scene.json`.");
    Scene scene = arguments.scene();
    // A scene may be saved over itself, so it is read before the outputs start to guard what is.
    std::error_code fault;
    const bool isInPlace =
        extensionOf(arguments.file) == ".json" && std::filesystem::equivalent(arguments.file, output, fault);
    const std::string superseded = isInPlace ? sceneText(readScene(output), output) : "";
    OutputSet outputs;
    if (!output.empty()) outputs.probe(output);
    const std::shared_ptr<const Model> model = compile(scene, printWarning);
    protectInputs(*model, outputs, wanted.rig);
    const auto needsThisModel = [](const MapLayer& layer) {
        return !layer.texture.empty() || !layer.selection.empty() || !layer.points.empty() || !layer.faces.empty();
    };
    for (std::size_t m = 0; m < scene.actor().maps.size(); ++m)
        if (std::ranges::any_of(scene.actor().maps[m], needsThisModel) &&
            std::ranges::count(model->fades, m, &MapFade::map) == 0 &&
            (scene.actor().inherited.empty() || !wanted.rig.empty()))
            scene.actor().maps[m] = {sampledLayer(*model->body, model->maps[m])};
    // The mapping is spelt out so that it can be edited.
    const FaceDrives& drives = model->face->drives();
    for (int c = 0; c < count(faceControls()); ++c) {
        if (!drives.mapping().links(c).empty())
            drives.mapping().spell(c, model->body->character(), scene.actor().face.mapping);
        if (anyJoints(drives.jointsOf(c))) drives.spellJoints(c, scene.actor().face.joints);
    }
    std::map<Path, Path> backups;
    if (!wanted.rig.empty()) backups[wanted.rig] = saveRig(scene.actor(), wanted.rig, outputs);
    if (!output.empty()) backups[output] = saveScene(scene, output, superseded, outputs);
    if (!wanted.species.empty())
        writeText(outputs, wanted.species, speciesTextOf(*model->body, scene.actor().rig, model->settings));

    const Anatomy& anatomy = model->body->anatomy;
    const auto sheets = std::ranges::count_if(anatomy.muscles, &Muscle::isSheet);
    fmt::print("{} joints, {} bones, {} slender and {} flat muscles\n", model->body->character().skeleton.size(),
               anatomy.bones.size(), count(anatomy.muscles) - sheets, sheets);
    printActionUnits(*model->face);
    outputs.commit();
    for (const Path& file : {output, wanted.rig, wanted.species})
        if (!file.empty()) printWritten({file});
    for (const auto& [file, backup] : backups)
        if (!backup.empty())
            printWarning(fmt::format("{}: what it held is kept as {}.", file.string(), backup.string()));
}

}  // namespace sinew
