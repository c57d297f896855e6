#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "engine/animation/face/face.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {
namespace {

void printActionUnits(const Face& face) {
    std::map<Face::Drive, std::vector<int>> units;
    for (int u = 0; u < count(actionUnits()); ++u) units[face.driveOf(u)].push_back(u);
    if (units.size() == 1 && units.contains(Face::Drive::Nothing)) return;
    constexpr std::array kHeadings{"from shapes", "from the lip curve", "from the eyeballs", "that the rig lacks"};
    for (const auto& [drive, driven] : units)
        fmt::print("action units {}: {}\n", kHeadings[static_cast<int>(drive)], unitList(driven));
}

}  // namespace

void runRig(const SceneArguments& arguments, const Path& output) {
    if (arguments.file.empty() && arguments.rig.character.empty())
        throw Error("rig: give a character, as in `sinew rig body.fbx -o scene.json`.");
    Scene scene = arguments.scene();
    OutputSet outputs;
    protectInputs(scene, outputs);
    outputs.probe(output);
    const std::shared_ptr<const Model> model = compile(scene, printWarning);
    const auto needsThisModel = [](const MapLayer& layer) {
        return !layer.texture.empty() || !layer.selection.empty() || !layer.points.empty() || !layer.faces.empty();
    };
    for (std::size_t m = 0; m < scene.actor().maps.size(); ++m)
        if (std::ranges::any_of(scene.actor().maps[m], needsThisModel))
            scene.actor().maps[m] = {sampledLayer(*model->body, model->maps[m])};
    // The mapping is spelt out so that it can be edited.
    for (int u = 0; u < count(actionUnits()); ++u)
        if (!model->face->mapping().links(u).empty())
            model->face->mapping().spell(u, model->body->character(), scene.actor().face.mapping);
    writeScene(scene, output, outputs);
    const Anatomy& anatomy = model->body->anatomy;
    const auto sheets = std::ranges::count_if(anatomy.muscles, &Muscle::isSheet);
    fmt::print("{} joints, {} bones, {} slender and {} flat muscles\n", model->body->character().skeleton.size(),
               anatomy.bones.size(), count(anatomy.muscles) - sheets, sheets);
    printActionUnits(*model->face);
    printWritten(outputs.commit());
}

}  // namespace sinew
