#include <omp.h>

#include "app/cli/farm/farm_command.hpp"
#include "app/cli/farm/farm_plan.hpp"
#include "app/cli/options/options.hpp"
#include "app/cli/shots/contact_sheet.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

using OptionList = std::vector<CLI::Option*>;

void addRangeOptions(CLI::App& command, ShotArguments& shot) {
    command.add_option("--frames", shot.frames, "The frames to write, inclusive (default: the whole motion)")
        ->type_name("A-B");
    addWhole(command, "--handles", shot.handles, 0, kMostHandles, "Writes this many more frames at each end");
    command.add_option("--layers", shot.layers, "The parts to include, between commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->transform(CLI::IsMember({"skin", "muscles", "bones"}, CLI::ignore_case))
        ->type_name("LIST");
}

void addShotOptions(CLI::App& command, ShotArguments& shot) {
    addSceneOptions(command, shot.scene);
    addRangeOptions(command, shot);
    addFile(command, "--report", shot.report, "Writes timings and solver figures as JSON");
}

void addCacheOptions(CLI::App& command, BakeRequest& request) {
    command
        .add_option_function<std::vector<double>>(
            "--morph-error",
            [&request](const std::vector<double>& millimetres) {
                request.morphs.rms = millimetres[0] / 1e3;
                request.morphs.worst = millimetres[1] / 1e3;
            },
            "What a .glb's morph targets may leave, in mm (default 0.5,8)")
        ->delimiter(',')
        ->expected(2)
        ->check(CLI::Range(0.01, 1e4).description(""))
        ->type_name("RMS,WORST");
    command.add_flag_callback(
        "--no-morphs", [&request] { request.morphs.isWanted = false; }, "Leaves the simulation out of a .glb");
    addWhole(command, "--subframes", request.subframes, 1, kMostSubframes,
             "Samples a frame, for motion blur (default 1)");
    command.add_option("--units", request.units, "Of the caches (default: the character file's)")
        ->transform(CLI::IsMember(exportUnitNames(), CLI::ignore_case))
        ->type_name("");
    command.add_option("--up-axis", request.upAxis, "Of the caches (default: the character file's)")
        ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case))
        ->type_name("");
}

void addTextureOptions(CLI::App& command, ShotArguments& shot, MapRequest& maps) {
    addMapOptions(command, maps);
    command.add_option("--map-region", shot.mapRegion, "Bakes only this window of UV space")->type_name("U0,V0,U1,V1");
}

/// The options that `add` gives the command.
OptionList optionsFrom(CLI::App& command, const std::function<void()>& add) {
    const std::ptrdiff_t before = std::ssize(command.get_options());
    add();
    const OptionList all = command.get_options();
    return {all.begin() + before, all.end()};
}

std::vector<TypedOption> asTyped(const OptionList& options) {
    std::vector<TypedOption> typed;
    for (const CLI::Option* option : options) {
        if (option->count() == 0) continue;
        if (option->get_expected_max() == 0)
            typed.push_back({option->get_name(), std::nullopt});
        else if (const char delimiter = option->get_delimiter(); delimiter != '\0')
            typed.push_back({option->get_name(), joined(option->results(), {&delimiter, 1})});
        else
            for (const std::string& value : option->results()) typed.push_back({option->get_name(), value});
    }
    return typed;
}

void addBake(CLI::App& app) {
    const auto shot = std::make_shared<ShotArguments>();
    const auto bake = std::make_shared<BakeArguments>();
    CLI::App& command = *app.add_subcommand("bake", "Simulates a shot and writes caches and maps");
    addShotOptions(command, *shot);
    addRepeated(command, "-o,--output", "CACHE", bake->request.caches,
                "A cache: .abc, .usda, .glb, .pc2, .mdd or .####.obj");
    addCacheOptions(command, bake->request);
    addTextureOptions(command, *shot, bake->request.maps);
    addFile(command, "--activations", bake->request.activations, "Writes each muscle's activation by frame, as a .csv");
    addFile(command, "--face-curves", bake->request.faceCurves,
            "Writes the face's shape weights by frame, as a .csv that --face reads");
    addFile(command, "--save-skin", bake->request.savedSkin, "Keeps what --from-skin needs, as a .pc2");
    CLI::Option* source =
        addFile(command, "--from-skin", bake->request.skinSource, "Bakes the same maps without simulating again");
    for (CLI::Option* option : optionsFrom(command, [&] {
             command.add_option("--stills", bake->stills, "Also draws four frames, as in still.####.png")
                 ->type_name("PATTERN")
                 ->excludes(source);
             addViewOptions(command, bake->view);
         }))
        option->group("Stills");
    command.callback([=] { runBake(*shot, *bake); });
}

void addRender(CLI::App& app) {
    const auto shot = std::make_shared<ShotArguments>();
    const auto render = std::make_shared<RenderArguments>();
    CLI::App& command = *app.add_subcommand("render", "Simulates a shot and draws it as the window would");
    addShotOptions(command, *shot);
    addRepeated(command, "-o,--output", "PATTERN", render->outputs,
                "Frames, as in shot.####.png, or with ffmpeg a .mp4 or .mov")
        ->required();
    command.add_option("--size", render->size, "In pixels (default 1280x720, or the shot camera's shape)")
        ->type_name("WxH");
    command.add_flag("--no-burn-in", render->omitsCaption, "Leaves out the frame number and the settings");
    addViewOptions(command, render->view);
    command.add_option("--map-region", shot->mapRegion, "Draws a close-up of the skin in this window of UV space")
        ->type_name("U0,V0,U1,V1");
    command.callback([=] { runRender(*shot, *render); });
}

void addSchedulerOptions(CLI::App& command, FarmArguments& farm) {
    CLI::Option* local =
        command.add_flag("--local", farm.isLocal, "Runs the tasks here, in place of submitting them to Slurm");
    addWhole(command, "--jobs", farm.jobs, 1, 1024, "Local tasks at once (default: one for each core)")->needs(local);
    CLI::Option* open =
        addFile(command, "--openjd", farm.openJobTemplate, "Writes an Open Job Description template, likewise")
            ->excludes(local);
    addRepeated(command, "--sbatch", "OPTION", farm.sbatchOptions, "For sbatch, as in --sbatch=--partition=sim")
        ->excludes(local)
        ->excludes(open);
    addWhole(command, "--chunk", farm.chunk, 1, 100'000, "Frames of maps in a task (default 10)");
}

void addFarm(CLI::App& app) {
    const auto shot = std::make_shared<ShotArguments>();
    const auto bake = std::make_shared<BakeArguments>();
    const auto farm = std::make_shared<FarmArguments>();
    CLI::App& command = *app.add_subcommand("farm", "Spreads shots, wedges and maps over a render farm");
    addSceneOptions(command, shot->scene);
    command.remove_option(command.get_option("SCENE"));
    command.get_option("--threads")->description("Threads for each task (default 1 on Slurm)");
    command.add_option("SCENE", farm->scenes, "The shots' scenes. Without one, the example human")->type_name("");
    addRepeated(command, "--wedge", "KEY=A,B,C", farm->wedges, "Simulates each value, and ends in a contact sheet");
    command.add_option("-o,--output", farm->folder, "The folder for everything, which all machines see (default farm)")
        ->type_name("FOLDER");
    addRepeated(command, "--cache", "NAME", bake->request.caches,
                "A cache in each simulation's folder (default shot.abc)");
    addSchedulerOptions(command, *farm);
    const OptionList simulation = optionsFrom(command, [&] {
        addRangeOptions(command, *shot);
        addCacheOptions(command, bake->request);
        for (CLI::Option* option : optionsFrom(command, [&] { addViewOptions(command, bake->view); }))
            option->group("Contact sheet");
    });
    const OptionList maps = optionsFrom(command, [&] { addTextureOptions(command, *shot, bake->request.maps); });
    command.callback([=, &command] {
        farm->threads = command.count("--threads") > 0 ? omp_get_max_threads() : 0;
        farm->simulationOptions = asTyped(simulation);
        farm->mapOptions = asTyped(maps);
        runFarm(*shot, *bake, *farm);
    });
}

void addTask(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("task", "Runs one task of a farm job, or runs it again");
    const CLI::Option* plan = command.add_option("PLAN", "The job's plan.json")->type_name("")->required();
    const CLI::Option* stage =
        command.add_option("STAGE")
            ->check(CLI::IsMember(std::vector<std::string>(kFarmStages.begin(), kFarmStages.end())))
            ->type_name("")
            ->required();
    const CLI::Option* index = command.add_option("INDEX", "Counted from 0")->type_name("")->required();
    command.callback([=] { runTask(plan->as<std::string>(), stage->as<std::string>(), index->as<int>()); });
}

void addSheet(CLI::App& app) {
    const auto sheet = std::make_shared<SheetArguments>();
    CLI::App& command = *app.add_subcommand("sheet", "Lays out rows of stills as a contact sheet");
    addRepeated(command, "--row", "PATTERN", sheet->patterns, "A row's stills, as in still.####.png")->required();
    addRepeated(command, "--label", "TEXT", sheet->labels, "One for each row")->required();
    command.add_option("--title", sheet->title, "Above the rows");
    addFile(command, "-o,--output", sheet->output, "The sheet, a .png")->required();
    command.callback([=] { runSheet(*sheet); });
}

}  // namespace

void addShotCommands(CLI::App& app) {
    addBake(app);
    addRender(app);
    addFarm(app);
    addTask(app);
    addSheet(app);
}

}  // namespace sinew
