#include "app/cli/command_line.hpp"

#include <omp.h>

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"
#include "app/ui/window.hpp"

namespace sinew {
namespace {

void addSceneOptions(CLI::App& command, SceneArguments& scene) {
    command.add_option("SCENE", scene.file, "A scene (.json) or a character. Without one, the example human")
        ->type_name("");
    command
        .add_option("--character", scene.rig.character,
                    "A .glb, .gltf, .fbx, .obj or .dae, or the example human or arm")
        ->type_name("FILE");
    command.add_option("--motion", scene.motion, "A BVH clip. Without one a character holds its bind pose")
        ->type_name("FILE");
    command
        .add_option("--render-mesh", scene.rig.renderMesh,
                    "A model that the character drives, and that is shown and exported in its place")
        ->type_name("FILE");
    command
        .add_option("--map", scene.maps,
                    "Sets a skin map from a texture, a mesh of selected faces, or a number; repeats")
        ->type_name("NAME=FILE")
        ->allow_extra_args(false);
    command.add_option("--shape", scene.shapes, "Holds a blend shape for the whole shot; repeats")
        ->type_name("NAME=WEIGHT")
        ->allow_extra_args(false);
    command.add_option("--fps", scene.fps, "Frames a second (default 24)")->type_name("N");
    command.add_option("--start-frame", scene.startFrame, "The number of the motion's first frame (default 1)")
        ->check(CLI::Range(-kFarthestFrame, kFarthestFrame).description(""))
        ->type_name("N");
    command.add_option("--set", scene.settings, "Changes a setting; repeats, and the later wins. See `sinew settings`")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command
        .add_option_function<int>("--threads", omp_set_num_threads,
                                  "Threads to simulate on (default: one for each core)")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
}

void addShotOptions(CLI::App& command, ShotArguments& shot) {
    addSceneOptions(command, shot.scene);
    command.add_option("--frames", shot.frames, "The frames to write, inclusive (default: the whole motion)")
        ->type_name("A-B");
    command.add_option("--layers", shot.layers, "The parts to include, between commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->transform(CLI::IsMember({"skin", "muscles", "bones"}, CLI::ignore_case))
        ->type_name("LIST");
    command.add_option("--report", shot.report, "Writes timings and solver figures as JSON")->type_name("FILE");
}

CLI::App* addBake(CLI::App& app, ShotArguments& shot, BakeArguments& bake) {
    CLI::App* command = app.add_subcommand("bake", "Simulates a shot and writes caches and maps");
    addShotOptions(*command, shot);
    command->add_option("-o,--output", bake.caches, "A cache: .abc, .pc2, .mdd or .####.obj; repeats")
        ->type_name("CACHE")
        ->allow_extra_args(false);
    command
        ->add_option("--tension-maps", bake.maps.tension,
                     "Tension images, .exr or .png; #### is the frame, <UDIM> the tile")
        ->type_name("PATTERN");
    command->add_option("--micro-maps", bake.maps.micro, "Micro-displacement images, .exr or 16-bit .png")
        ->type_name("PATTERN");
    command->add_option("--map-size", bake.maps.size, "Texels a side (default 1024)")
        ->check(CLI::Range(1, kLargestMap).description(""))
        ->type_name("N");
    command->add_option("--map-region", shot.mapRegion, "Bakes only this window of UV space")->type_name("U0,V0,U1,V1");
    return command;
}

CLI::App* addRender(CLI::App& app, ShotArguments& shot, RenderArguments& render) {
    CLI::App* command = app.add_subcommand("render", "Simulates a shot and draws it as the window would");
    addShotOptions(*command, shot);
    command->add_option("-o,--output", render.pattern, "The pictures, as in shot.####.png")
        ->type_name("PATTERN")
        ->required();
    command->add_option("--size", render.size, "In pixels (default 1280x720)")->type_name("WxH");
    command->add_option("--view", render.view, "What to show (default shaded)")
        ->transform(CLI::IsMember({"shaded", "muscles", "tension", "micro"}, CLI::ignore_case))
        ->type_name("");
    command->add_option("--camera", render.camera, "What to follow (default body)")
        ->transform(CLI::IsMember({"body", "face"}, CLI::ignore_case))
        ->type_name("");
    command->add_option("--turn", render.turn, "Moves the camera round the figure; 180 shows its back")
        ->check(CLI::Range(-360.0, 360.0).description(""))
        ->type_name("DEGREES");
    command->add_option("--map-region", shot.mapRegion, "Draws a close-up of the skin in this window of UV space")
        ->type_name("U0,V0,U1,V1");
    return command;
}

CLI::App* addRig(CLI::App& app, SceneArguments& scene, Path& output) {
    CLI::App* command =
        app.add_subcommand("rig", "Rigs a character, with your own anatomy if you have it, and saves a scene");
    addSceneOptions(*command, scene);
    command
        ->add_option("--skeleton", scene.rig.skeleton,
                     "A BVH whose first frame is the rest pose, for a mesh without joints")
        ->type_name("BVH");
    command->add_option("--bones", scene.rig.bones, "Modelled bones, a mesh for each")->type_name("FILE");
    command->add_option("--muscles", scene.rig.muscles, "Modelled muscles, a mesh for each")->type_name("FILE");
    command->add_option("-o,--output", output, "The scene to write")->type_name("scene.json")->required();
    return command;
}

/// A first word that is no file is more likely a mistyped command.
void checkFirstWord(const std::string& word) {
    const std::vector<std::string> commands{"bake", "render", "rig", "info", "settings"};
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
    ShotArguments shot;
    BakeArguments bake;
    RenderArguments render;
    Path sceneOutput;
    std::string file;
    bool asJson = false;
    int sample = 0;

    addSceneOptions(app, shot.scene);
    addBake(app, shot, bake)->callback([&] { runBake(shot, bake); });
    addRender(app, shot, render)->callback([&] { runRender(shot, render); });
    addRig(app, shot.scene, sceneOutput)->callback([&] { runRig(shot.scene, sceneOutput); });
    CLI::App* info = app.add_subcommand("info", "Describes a character, a scene or a motion")->callback([&] {
        runInfo(file, asJson, sample);
    });
    info->add_option("FILE", file, "A character, a scene or a BVH clip")->type_name("")->required();
    info->add_flag("--json", asJson, "Prints JSON");
    info->add_option("--sample", sample, "The sample to describe, counted from 0")->type_name("N");
    app.add_subcommand("settings", "Lists the keys that --set and scenes take")->callback([] {
        fmt::print("{}", settingsReference());
    });

    if (argc > 1 && argv[1] != std::string_view("human")) checkFirstWord(argv[1]);
    CLI11_PARSE(app, argc, argv);
    if (app.get_subcommands().empty())
        runWindow(shot.scene.scene(), extensionOf(shot.scene.file) == ".json" ? shot.scene.file : "");
    return 0;
}

}  // namespace sinew
