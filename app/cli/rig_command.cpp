#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {

void runRig(const SceneArguments& arguments, const Path& output) {
    if (arguments.file.empty() && arguments.rig.character.empty())
        throw Error("rig: give a character, as in `sinew rig body.fbx -o scene.json`.");
    const Scene scene = arguments.scene();
    OutputSet outputs;
    protectInputs(scene, outputs);
    writeScene(scene, output, outputs);
    const std::shared_ptr<const Model> model = compile(scene, printWarning);
    const Anatomy& anatomy = model->body->anatomy;
    const auto sheets = std::ranges::count_if(anatomy.muscles, &Muscle::isSheet);
    fmt::print("{} joints, {} bones, {} slender and {} flat muscles\n", model->body->character().skeleton.size(),
               anatomy.bones.size(), count(anatomy.muscles) - sheets, sheets);
    printWritten(outputs.commit());
}

}  // namespace sinew
