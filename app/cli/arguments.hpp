/// The command line's values, as typed and as understood.
#pragma once

#include "app/examples.hpp"
#include "engine/output/maps/texture_maps.hpp"

namespace sinew {

struct SceneArguments {
    std::string file;   ///< a scene or a character
    std::string actor;  ///< the one that the other options apply to
    Path rigFile;
    Path camera;
    std::vector<std::string> sculpts;
    RigSource rig;
    Path renderMesh;
    LookFiles look;
    std::string motion;
    std::string take;
    std::string species;
    std::string faceTrack;
    std::string script;
    std::string landmarks;
    std::vector<std::string> expressions;
    std::vector<std::string> units;
    std::vector<std::string> shapes;
    std::vector<std::string> settings;
    std::vector<std::string> maps;
    std::vector<std::string> roles;
    std::vector<std::string> colliders;
    std::optional<std::string> fps;
    std::optional<int> startFrame;

    /// With no scene and no character, the example human with its clip.
    [[nodiscard]] Scene scene() const;
};

// Bad text throws an Error that names the option.
[[nodiscard]] std::optional<FrameRange> parseFrames(const std::string& text);
[[nodiscard]] std::pair<int, int> parseSize(const std::string& text);

}  // namespace sinew
