/// Everything that is built once from a rig and never changes while it moves.
#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"
#include "engine/rigging/skin/bone_contact.hpp"
#include "engine/rigging/skin/creases.hpp"
#include "engine/rigging/skin/joint_volumes.hpp"
#include "solvers/muscle/envelope.hpp"
#include "solvers/muscle/muscle_batch.hpp"

namespace sinew {

struct Body {
    Body(Figure builtFigure, Anatomy builtAnatomy);

    Figure figure;
    Anatomy anatomy;
    std::vector<std::string> muscleNames;
    std::vector<MuscleBatch> batches;
    TubeContacts contacts;  ///< the muscles' tubes, then the bones' cores
    SkinRig skin;
    Envelope envelope;
    BoneContact bones;
    Creases creases;
    JointVolumes volumes;
    int rootJoint = -1;  ///< it and the joints above it place the figure in the shot

    [[nodiscard]] const Character& character() const { return figure.character; }
};

}  // namespace sinew
