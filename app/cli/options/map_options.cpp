#include "app/cli/maps/map_commands.hpp"
#include "app/cli/options/options.hpp"
#include "app/render/gpu_filter.hpp"

namespace sinew {
namespace {

/// An option whose text goes to `take`.
CLI::Option* addText(CLI::App& command, const std::string& name, const std::string& kind, const std::string& help,
                     const std::function<void(const std::string&)>& take) {
    return command.add_option_function<std::string>(name, take, help)->type_name(kind);
}

void addChoice(CLI::App& command, const std::string& name, const std::vector<std::string>& words,
               const std::string& help, const std::function<void(std::ptrdiff_t)>& take) {
    addText(command, name, "", help, [=](const std::string& word) {
        take(std::ranges::find(words, word) - words.begin());
    })->transform(CLI::IsMember(words, CLI::ignore_case));
}

/// Read as `spec` reads it, with its units and limits.
CLI::Option* addNumber(CLI::App& command, const std::string& name, const std::string& kind, const ParamSpec& spec,
                       double& value) {
    return addText(command, name, kind, std::string(spec.tooltip), [name, spec, &value](const std::string& text) {
        try {
            value = spec.parse(text);
        } catch (const Error& error) {
            throw Error("{}: {}", name, error.what());
        }
    });
}

void addImageOptions(CLI::App& command, MapRequest& maps) {
    maps.sizeIsDefault = true;
    command.add_option("--map-size", maps.size, "Texels a side (default 1024, or the size of the input)")
        ->check(CLI::Range(1, kLargestMap).description(""))
        ->each([&](const std::string&) { maps.sizeIsDefault = false; })
        ->type_name("N");
    command.add_option("--map-mesh", maps.meshes, "Bakes only this mesh or material; repeats, and * matches names")
        ->type_name("NAME")
        ->allow_extra_args(false);
    addChoice(command, "--compression", {"none", "zip", "piz"},
              "Of the maps (default zip; for micro maps none, or piz over 4096)",
              [&](auto choice) { maps.compression = static_cast<Compression>(choice); });
    command.add_flag("--tiled", maps.isTiled, "Writes EXRs in tiles, with mip levels, as a renderer reads them");
    command.add_flag("--force", maps.force, "Bakes again the maps that an earlier run finished");
}

void addMicroOptions(CLI::App& command, MapRequest& maps) {
    command.add_option("--normal-maps", maps.normal, "The microstructure as tangent-space normals")
        ->type_name("PATTERN");
    command
        .add_option("--roughness-maps", maps.roughness, "The microstructure as anisotropic roughness, for a distance")
        ->type_name("PATTERN");
    addChoice(command, "--map-depth", {"half", "float"},
              "Of heights in an EXR (default: half over 4096, else what keeps all of the input)",
              [&](auto choice) { maps.depth = choice == 0 ? PixelFormat::ExrHalf : PixelFormat::ExrFloat; });
    addChoice(command, "--map-quality", {"standard", "fine"}, "Fine follows quick changes of tension more closely",
              [&](auto choice) { maps.quality = static_cast<MicroQuality>(choice); });
    command.add_flag_callback(
        "--gpu", [&] { maps.makeFilter = offscreenMicroFilter; }, "Filters with OpenGL 4.3 compute shaders");
}

/// Returns --map-region.
template <class Job>
CLI::Option* addJobOptions(CLI::App& command, Job& job, Path& report) {
    addImageOptions(command, job.maps);
    addText(command, "--frames", "A-B", "The frames to write, inclusive (default: all)",
            [&](const std::string& text) { job.frames = parseFrames(text); });
    addThreadsOption(command, "Threads to use (default: one for each core)");
    addFile(command, "--report", report, "Writes time, memory and warnings as JSON");
    return addText(command, "--map-region", "U0,V0,U1,V1", "The window of UV space that the maps cover",
                   [&](const std::string& text) { job.maps.region = parseRegion(text); });
}

void addTension(CLI::App& app) {
    const auto values = std::make_shared<std::pair<TensionJob, Path>>();
    TensionJob& job = values->first;
    CLI::App& command = *app.add_subcommand("tension", "Bakes tension maps from any rest mesh and animated cache");
    command.add_option("--rest", job.rest, "The mesh at rest, with UVs")->type_name("MESH")->required();
    command.add_option("--anim", job.animation, "Its animation: .abc, .pc2, .mdd or .####.obj")
        ->type_name("CACHE")
        ->required();
    command.add_option("-o,--output", job.maps.tension, "The maps, .exr or .png; #### is the frame, <UDIM> the tile")
        ->type_name("PATTERN")
        ->required();
    addJobOptions(command, job, values->second);
    command.callback([values] { runTension(values->first, values->second); });
}

void addMicro(CLI::App& app) {
    const auto values = std::make_shared<std::pair<MicroJob, Path>>();
    MicroJob& job = values->first;
    job.settings = initialSettings(lookParams());
    CLI::App& command = *app.add_subcommand("micro", "Makes a height map respond to tension maps");
    command.add_option("--height", job.look.height, "The static map: PNG, TIFF or EXR (default: the generated one)")
        ->type_name("IMAGE");
    command.add_option("--tension", job.tension, "Tension maps of any size, .exr or .png")
        ->type_name("PATTERN")
        ->required();
    CLI::Option* texel = addNumber(command, "--texel-size", "MICRONS",
                                   {.key = "",
                                    .label = "",
                                    .unit = {"um", 1e-6},
                                    .valid = {0.5e-6, 0.1},
                                    .tooltip = "The side of one of the output's texels on the skin"},
                                   job.texel);
    CLI::Option* rest =
        command.add_option("--rest", job.rest, "In its place, the mesh: each texel then has its true size")
            ->type_name("MESH")
            ->excludes(texel);
    command.add_option("-o,--output", job.maps.micro, "The displacement, .exr or 16-bit .png")->type_name("PATTERN");
    addMicroOptions(command, job.maps);
    command.add_option("--mask", job.look.mask, "An image that multiplies the strength")->type_name("IMAGE");
    addFile(command, "--curves", job.look.curves, "Your curves for alpha and sigma, as JSON");
    const auto addSetting = [&](std::string_view key, const char* name, const char* kind, double& value) {
        const auto param = std::ranges::find(lookParams(), key, [](const auto& each) { return each.spec.key; });
        addNumber(command, name, kind, param->spec, value);
    };
    addSetting("micro.strength", "--strength", "N", job.settings.microStrength);
    addSetting("micro.tile_size", "--tile-size", "MM", job.settings.microTileSize);
    addSetting("micro.height_scale", "--height-scale", "MICRONS", job.settings.microHeightScale);
    addSetting("micro.roughness", "--base-roughness", "N", job.settings.microRoughness);
    addJobOptions(command, job, values->second)->needs(rest);
    command.callback([values] { runMicro(values->first, values->second); });
}

}  // namespace

void addMapOptions(CLI::App& command, MapRequest& maps) {
    command
        .add_option("--detail-maps", maps.detail,
                    "Heights of the relief and wrinkles that the mesh cannot carry, .exr or .png")
        ->type_name("PATTERN");
    command
        .add_option("--tension-maps", maps.tension, "Tension images, .exr or .png; #### is the frame, <UDIM> the tile")
        ->type_name("PATTERN");
    command.add_option("--micro-maps", maps.micro, "Micro-displacement images, .exr or 16-bit .png")
        ->type_name("PATTERN");
    addMicroOptions(command, maps);
    addImageOptions(command, maps);
}

void addMapCommands(CLI::App& app) {
    addTension(app);
    addMicro(app);
}

}  // namespace sinew
