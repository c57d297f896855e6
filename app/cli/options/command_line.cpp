#include "app/cli/command_line.hpp"
#include "app/cli/info/info_command.hpp"
#include "app/cli/options/options.hpp"
#include "app/ui/window/window.hpp"

namespace sinew {
namespace {

CLI::App* addRig(CLI::App& app, SceneArguments& scene, RigOutputs& outputs) {
    CLI::App* command =
        app.add_subcommand("rig", "Rigs a character, with your own anatomy if you have it, and saves a scene");
    addSceneOptions(*command, scene);
    command
        ->add_option("--skeleton", scene.rig.skeleton,
                     "A BVH whose first frame is the rest pose, for a mesh without joints")
        ->type_name("BVH");
    addFile(*command, "--bones", scene.rig.bones, "Modelled bones, a mesh for each");
    addFile(*command, "--muscles", scene.rig.muscles, "Modelled muscles, a mesh for each");
    addFile(*command, "--save-species", outputs.species,
            "Also saves the edited anatomy, for --species to fit to another body");
    addFile(*command, "--save-rig", outputs.rig, "Saves the character's tuning apart from the shot, for --rig");
    command->add_option("-o,--output", outputs.scene, "The scene to write")->type_name("scene.json");
    return command;
}

CLI::App* addInfo(CLI::App& app, InfoArguments& info) {
    CLI::App* command = app.add_subcommand("info", "Describes a file, and checks what would stop a simulation");
    command->add_option("FILE", info.file, "A scene, a character, a clip, a cache or a face track")
        ->type_name("")
        ->required();
    addFile(*command, "--motion", info.motion, "Also checks that the character can play this");
    addRoleOption(*command, info.roles);
    command->add_flag("--json", info.asJson, "Prints JSON");
    command->add_option("--sample", info.sample, "The sample to describe, counted from 0")->type_name("N");
    return command;
}

/// A first word that is no file is more likely a mistyped command.
void checkFirstWord(const CLI::App& app, const std::string& word) {
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    if (word.empty() || word[0] == '-' || std::ranges::find(commands, word) != commands.end() ||
        characterPath(word).has_extension() || std::filesystem::exists(word))
        return;
    throw Error("\"{}\" is neither a command nor a file.{} See `sinew --help`.", word, didYouMean(word, commands));
}

}  // namespace

int runCommandLine(int argc, char** argv) {
    CLI::App app("Simulates muscles and skin on an animated character. Without a command it opens the window.",
                 "sinew");
    app.set_version_flag("--version", "Sinew " SINEW_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    SceneArguments scene;
    RigOutputs rigOutputs;
    InfoArguments asked;

    addSceneOptions(app, scene);
    addShotCommands(app);
    addRig(app, scene, rigOutputs)->callback([&] { runRig(scene, rigOutputs); });
    addMapCommands(app);
    addInfo(app, asked)->callback([&] { runInfo(asked); });
    app.add_subcommand("settings", "Lists the keys that --set and scenes take")->callback([] {
        fmt::print("{}", settingsReference());
    });

    if (argc > 1 && argv[1] != std::string_view("human")) checkFirstWord(app, argv[1]);
    CLI11_PARSE(app, argc, argv);
    if (app.get_subcommands().empty()) runWindow(scene.scene(), extensionOf(scene.file) == ".json" ? scene.file : "");
    return 0;
}

}  // namespace sinew
