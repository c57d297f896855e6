/// Everything that is built once from a rig and never changes while it moves.
#pragma once

#include "engine/sim/envelope.hpp"
#include "engine/sim/firing.hpp"
#include "engine/sim/muscle_batch.hpp"
#include "engine/sim/shown_surface.hpp"
#include "engine/skin/bone_contact.hpp"
#include "engine/skin/creases.hpp"
#include "engine/skin/joint_volumes.hpp"

namespace sinew {

struct Body {
    Body(Figure builtFigure, Anatomy builtAnatomy, std::optional<Character> renderMesh, int subdivisions);

    Figure figure;
    Anatomy anatomy;
    std::vector<std::string> muscleNames;
    std::vector<MuscleBatch> batches;
    TubeContacts contacts;  ///< the muscles' tubes, then the bones' cores
    Firing firing;
    SkinRig skin;
    Envelope envelope;
    BoneContact bones;
    Creases creases;
    JointVolumes volumes;
    ShownSurface shown;
    int rootJoint = -1;  ///< it and the joints above it place the figure in the shot

    [[nodiscard]] const Character& character() const { return figure.character; }
};

}  // namespace sinew
