/// Everything that is built once from a rig and never changes while it moves.
#pragma once

#include "engine/sim/envelope.hpp"
#include "engine/sim/firing.hpp"
#include "solvers/tension_map.hpp"

namespace sinew {

struct Body {
    Body(Figure builtFigure, Anatomy builtAnatomy);

    Figure figure;
    Anatomy anatomy;
    std::vector<std::string> muscleNames;
    TubeContacts contacts;  ///< the muscles' tubes, then the bones' cores
    Firing firing;
    SkinRig skin;
    Envelope envelope;
    TensionMesh tension;
    /// The triangles that have UVs. Skin comes last, so that it wins where UVs overlap.
    std::vector<ChartedTriangle> charts;
    double metresPerUv = 0;  ///< the mean over the skin; 0 without UVs
    int rootJoint = -1;      ///< it and the joints above it place the figure in the shot

    [[nodiscard]] const Character& character() const { return figure.character; }
};

}  // namespace sinew
