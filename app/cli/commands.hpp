/// The commands behind the command line. Each throws unless all its outputs are complete.
#pragma once

#include "app/cli/arguments.hpp"
#include "app/cli/view_arguments.hpp"
#include "engine/output/bake/bake.hpp"

namespace sinew {

/// What `bake` and `render` share.
struct ShotArguments {
    SceneArguments scene;
    std::string frames;
    std::string mapRegion;
    std::vector<std::string> layers;
    Path report;
    int handles = 0;
};

struct BakeArguments {
    BakeRequest request;  ///< but for what ShotArguments holds
    Path stills;
    ViewArguments view;
};

struct RigOutputs {
    Path scene, species, rig;
};

struct RenderArguments {
    std::vector<Path> outputs;
    bool omitsCaption = false;
    std::string size;  ///< empty for the usual
    ViewArguments view;
};

[[nodiscard]] BakeRequest requestOf(const ShotArguments& shot, const BakeArguments& arguments);

void runBake(const ShotArguments& shot, const BakeArguments& arguments);
void runRender(const ShotArguments& shot, const RenderArguments& arguments);
void runRig(const SceneArguments& arguments, const RigOutputs& wanted);

}  // namespace sinew
