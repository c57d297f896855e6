/// Extended position-based dynamics in small steps of one sweep each (Macklin et al. 2019).
///
/// The model was made as it hangs. So the part of a particle's weight that its tether cannot bear at rest is cancelled
/// by a lift that turns with its goal, and nothing moves in the bind pose.
#pragma once

#include <memory>

#include "solvers/garment/drape_model.hpp"

namespace sinew {

/// A DrapeModel, laid out for the solver.
struct DrapeSystem;
[[nodiscard]] std::shared_ptr<const DrapeSystem> makeDrapeSystem(DrapeModel model);
[[nodiscard]] const DrapeModel& modelOf(const DrapeSystem& system);

/// A plane that a particle stays in front of.
struct DrapeWall {
    Vec3f normal = Vec3f::Zero();  ///< zero if there is none
    float offset = 0;              ///< of the particle's centre, along that, at the stage's start [m]
    Vec3f travel = Vec3f::Zero();  ///< over the stage [m]
};

/// Keeps one particle in front of another's cloth.
struct DrapePair {
    int outer, inner;
    Vec3f normal;
    float gap;  ///< [m]
};

/// What drives the particles over a stretch of time that is short enough for contacts to be planes.
struct DrapeStage {
    float duration = 0;                           ///< [s]
    std::vector<Vec3f> from, to;                  ///< each particle's goal at its start and its end
    std::vector<Quatf> turns;                     ///< of those goals, from the bind pose
    std::vector<std::array<DrapeWall, 3>> walls;  ///< by particle; or empty
    std::vector<DrapePair> pairs;
    Vec3f wind = Vec3f::Zero();  ///< [m/s]
    float calming = 0;           ///< further damping [1/s]
};

class DrapeSolver {
public:
    /// At rest on `goals`, which travel at `velocity`.
    void reset(const DrapeSystem& system, std::span<const Vec3f> goals, std::span<const Quatf> turns,
               const Vec3f& velocity);
    void step(const DrapeSystem& system, const DrapeStage& stage, int steps);

    std::vector<Vec3f> positions, velocities;
    std::vector<Vec3f> normals;  ///< of cloth; along a rod, its tangents
    std::vector<Quatf> frames;   ///< of a rod's particles, from the bind pose

private:
    void orient(const DrapeModel& model, std::span<const Quatf> turns);
};

}  // namespace sinew
