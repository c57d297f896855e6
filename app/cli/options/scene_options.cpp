#include <omp.h>

#include "app/cli/options/options.hpp"

namespace sinew {

void addThreadsOption(CLI::App& command, const std::string& help) {
    command.add_option_function<int>("--threads", omp_set_num_threads, help)
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
}

void addRoleOption(CLI::App& command, std::vector<std::string>& roles) {
    addRepeated(command, "--role", "MESH=ROLE", roles,
                "Makes a mesh skin, follow, rigid, cloth, hair or ignore, in place of the guess");
}

void addSceneOptions(CLI::App& command, SceneArguments& scene) {
    command.add_option("SCENE", scene.file, "A scene (.json) or a character. Without one, the example human")
        ->type_name("");
    command.add_option("--actor", scene.actor, "The actor that the other options are for. A new name adds one")
        ->type_name("NAME");
    addFile(command, "--rig", scene.rigFile, "A character with its tuning, as `sinew rig --save-rig` wrote it");
    addFile(command, "--character", scene.rig.character,
            "A .glb, .gltf, .vrm, .fbx, .obj, .dae or .abc, or the example human, dressed, heavy, dog or arm");
    addFile(command, "--motion", scene.motion,
            "A BVH clip, an animated FBX or glTF, or a cache of the bones or body. Without one, the bind pose");
    command
        .add_option("--take", scene.take,
                    "Which of the motion's animations plays, or of the character's (default: the longest)")
        ->type_name("NAME");
    addFile(command, "--render-mesh", scene.renderMesh,
            "A model that the character drives, and that is shown and exported in its place");
    command
        .add_option("--species", scene.species,
                    "The anatomy: auto, plain (grown from any skeleton), none, or a saved species")
        ->type_name("NAME");
    addFile(command, "--groom", scene.rig.groom, "Alembic curves, which grow from the skin as hair");
    addRoleOption(command, scene.roles);
    addRepeated(command, "--collider", "FILE", scene.colliders, "A mesh that flesh presses on, still or animated");
    addFile(command, "--shot-camera", scene.camera, "A camera in an FBX, glTF or Alembic file, to look through");
    addRepeated(command, "--sculpt", "FILE=FRAME", scene.sculpts,
                "Makes a fix of an exported frame that you have sculpted");
    addRepeated(command, "--map", "NAME=FILE", scene.maps,
                "Sets a skin map from a texture, a mesh of selected faces, or a number");
    addFile(
        command, "--face", scene.faceTrack,
        "A recording (WAV, FLAC, Ogg), Rhubarb or Moho cues, or CSV from Live Link Face, OpenFace or --face-curves");
    addFile(command, "--script", scene.script, "The recording's words, as plain text. Without it they are recognised");
    addRepeated(command, "--expression", "NAME[=INTENSITY]", scene.expressions,
                "Holds happiness, sadness, surprise, fear, anger, disgust or neutral for the whole shot");
    addRepeated(command, "--au", "N=WEIGHT", scene.units,
                "Holds an action unit, such as 12, or one side, such as 12L. '12=1:0 9:1' keys it");
    addFile(command, "--landmarks", scene.landmarks, "68 face landmarks as JSON, which place the lips, lids and brows");
    addRepeated(command, "--shape", "NAME=WEIGHT", scene.shapes,
                "Holds a blend shape for the whole shot, or keys it as --au does");
    addFile(command, "--micro-height", scene.look.height,
            "Your static microstructure, in place of the generated one: PNG, TIFF or EXR");
    addFile(command, "--micro-mask", scene.look.mask, "An image that multiplies micro.strength");
    addFile(command, "--micro-curves", scene.look.curves, "Your curves for the filter's alpha and sigma, as JSON");
    addFile(command, "--colour-texture", scene.look.colour,
            "The skin's colour, in place of the character's own texture");
    addFile(command, "--normal-texture", scene.look.normal, "Likewise its tangent-space normals");
    addFile(command, "--displacement", scene.look.displacement, "Likewise its heights, under wrinkles and pores");
    addFile(command, "--compressed-wrinkles", scene.look.compressed,
            "Your heights for compressed skin, in place of the generated wrinkles");
    addFile(command, "--stretched-wrinkles", scene.look.stretched, "Your heights for stretched skin");
    command.add_option("--fps", scene.fps, "Frames a second, as 25, 23.976 or 24000/1001 (default 24)")->type_name("N");
    command.add_option("--start-frame", scene.startFrame, "The number of the motion's first frame (default 1)")
        ->check(CLI::Range(-kFarthestFrame, kFarthestFrame).description(""))
        ->type_name("N");
    command.add_option("--set", scene.settings, "Changes a setting; repeats, and the later wins. See `sinew settings`")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    addThreadsOption(command, "Threads to simulate on (default: one for each core)");
}

}  // namespace sinew
