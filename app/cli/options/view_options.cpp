#include "app/cli/options/options.hpp"

namespace sinew {

void addViewOptions(CLI::App& command, ViewArguments& view) {
    command.add_option("--view", view.view, "What to show (default shaded)")
        ->transform(
            CLI::IsMember({"shaded", "muscles", "tension", "micro", "height", "distance", "contact"}, CLI::ignore_case))
        ->type_name("");
    command.add_option("--camera", view.camera, "What to follow (default: the shot's camera, or else body)")
        ->transform(CLI::IsMember({"body", "face"}, CLI::ignore_case))
        ->type_name("");
    command.add_option("--aim", view.aim, "Follows a joint, or a point of the bind pose in the character's units")
        ->type_name("JOINT|X,Y,Z");
    command.add_option("--turn", view.turn, "Moves the camera round the figure; 180 shows its back")
        ->check(CLI::Range(-360.0, 360.0).description(""))
        ->type_name("DEGREES");
    command.add_option("--zoom", view.zoom, "Moves the camera in; 2 halves its distance")
        ->check(CLI::Range(0.1, 100.0).description(""))
        ->type_name("N");
    command.add_option("--light", view.light, "The key light's place from the camera, in degrees (default -42,35)")
        ->delimiter(',')
        ->expected(2)
        ->check(CLI::Range(-180.0, 180.0).description(""))
        ->type_name("ACROSS,UP");
    command.add_option("--microstructure", view.micro, "Split shows the other three side by side (default dynamic)")
        ->transform(CLI::IsMember({"none", "static", "dynamic", "split"}, CLI::ignore_case))
        ->type_name("");
    command.add_option("--muscle-colour", view.muscleColour, "What the muscles' colour shows (default tissue)")
        ->transform(CLI::IsMember({"tissue", "activation", "strain"}, CLI::ignore_case))
        ->type_name("");
    command.add_flag("--wireframe", view.wireframe, "Draws the skin's polygons");
    command.add_flag("--clay", view.clay, "Draws matt grey in place of the colours");
}

}  // namespace sinew
