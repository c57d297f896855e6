/// What flesh and skin are made of, point by point: the body's own fat, changed by the maps and the settings.
#pragma once

#include "engine/rigging/skin_maps.hpp"
#include "engine/scene/skin_settings.hpp"
#include "solvers/flesh/flesh_solver.hpp"
#include "solvers/skin/sliding_skin.hpp"

namespace sinew {

struct Tissue {
    Tissue(const Body& body, const SkinMaps& maps, const SkinSettings& settings);

    std::vector<float> fat;                   ///< by boundary point [adult m]
    std::vector<float> muscleShares;          ///< by node, from 0 in fat to 1
    std::vector<float> bulgeShares;           ///< by node, from 0 at the bone to 1 at the muscles' surface and beyond
    std::shared_ptr<const FleshModel> flesh;  ///< null if the figure has none
    SkinProperties skin;
};

}  // namespace sinew
