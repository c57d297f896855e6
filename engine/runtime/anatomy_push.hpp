/// How the muscles and bones of one step push on the flesh above them.
#pragma once

#include "engine/runtime/muscle_system.hpp"
#include "solvers/skin/anatomy_distance.hpp"

namespace sinew {

/// Everything is by point of the flesh's boundary.
struct AnatomyPush {
    /// `skinned` and `rotations` are the boundary's, as the skeleton alone moves it.
    void measure(const Model& model, const StepPose& pose, const MuscleShapes& muscles, std::span<const Vec3f> skinned,
                 std::span<const Quatf> rotations);

    std::vector<Vec3f> bulges;            ///< how far the anatomy has risen, and swung aside [m]
    std::vector<float> efforts;           ///< the activation of the muscles there
    std::vector<float> lingeringEfforts;  ///< the same, but slow to fall, as fascia is to let go
    std::vector<float> folds;             ///< the share of the skin nearby that skinning has crushed into the anatomy
    std::vector<float> tautness;          ///< from 0 to 1: it has stretched the skin, which then clings
    std::vector<float> depths;    ///< of the anatomy under the skinned surface, less the cover that the skin keeps [m]
    std::vector<float> firmness;  ///< of the skin's contact with it

private:
    AnatomyDistances distances_;
    std::vector<Vec3f> vectors_;
    std::vector<float> numbers_;
};

}  // namespace sinew
