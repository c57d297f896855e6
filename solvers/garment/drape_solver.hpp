/// Position-based dynamics in small steps of one sweep each (Macklin et al. 2019).
///
/// The model was made as it hangs. So the part of a particle's weight that its tether cannot bear at rest is cancelled
/// by a lift that turns with its goal, and nothing moves in the bind pose.
#pragma once

#include "solvers/garment/contact_body.hpp"
#include "solvers/garment/layer_contacts.hpp"

namespace sinew {

inline constexpr float kFullAgitation = 1;  ///< the most that counts [m/s]

/// One block's share of a stage. Goals and anchors are as they stand at its start.
struct BlockDrive {
    Vec3fs goal, goalVelocity, anchor, anchorVelocity;
    Vec3fs load;    ///< weight and lift [m/s^2]
    bool mayReach;  ///< the limit of its reach, within the stage
};

/// What drives the particles over a stretch of time that is short enough for contacts to be planes.
struct DrapeStage {
    float duration = 0;    ///< [s]
    float refinement = 1;  ///< multiplies the number of steps
    std::vector<BlockDrive> drives;
    std::vector<BlockWalls> walls;  ///< by block
    /// By block: how fast its goals, its walls and the wind have lately moved [m/s]. Undoing an overlap or a crease
    /// adds energy, so it goes at a pace that this sets. On a wearer at rest, cloth and hair can then only lose energy.
    std::vector<float> agitations;
    std::vector<LayerPair> pairs;
    std::vector<Crease> creases;
    std::vector<Vec3fs> rodRests;  ///< by RodBendBatch: its `rest`, turned
    Vec3f wind = Vec3f::Zero();    ///< [m/s]
    float calming = 0;             ///< further damping [1/s]
};

/// By block.
struct DrapeState {
    std::vector<Vec3fs> places, velocities;
    std::vector<Vec3fs> normals;  ///< of cloth; along a rod, its tangents. A stage leaves them as they are
};

void stepDrape(const DrapeSystem& system, const DrapeStage& stage, DrapeState& state);

}  // namespace sinew
