#pragma once

#include "engine/content/character.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// A skinned character with one clip, as binary glTF.
struct GlbTarget {
    std::string name;
    std::vector<Vec3f> moves;    ///< by surface point, in the bind pose [m]
    std::vector<float> weights;  ///< by frame
};

struct GlbClip {
    std::string name;
    double fps;
    double scale;             ///< of the whole figure
    Weights weights;          ///< by surface point, four at most
    std::vector<Pose> poses;  ///< by frame; a character without joints has one
    std::vector<GlbTarget> targets;
};

void writeGlb(const Character& character, const GlbClip& clip, const StagedPath& path);

}  // namespace sinew
