#pragma once

#include <memory>

#include "solvers/geometry/tube.hpp"

namespace sinew {

struct MuscleShapes;

/// One simulated frame. Positions are floats relative to `origin`, so they are as exact far from the world's centre.
struct Frame {
    int number = 0;
    bool startsSegment = false;  ///< it follows a pre-roll, and not the frame before
    Vec3 origin = Vec3::Zero();
    std::vector<Vec3f> skin;            ///< every point of the character's surface
    std::vector<TubeSection> sections;  ///< as in MuscleShapes, and carried through the flesh
    std::vector<float> activations;     ///< by muscle
    std::vector<Rigid> bones;           ///< from the bind pose
    std::vector<Rigid> joints;          ///< likewise
    double muscleSeconds = 0;           ///< spent simulating it
    double fleshSeconds = 0;
    double skinSeconds = 0;
    double garmentSeconds = 0;
    std::vector<Vec3f> strands;      ///< the groom's points
    std::vector<Vec3f> unswung;      ///< the loose points of cloth and hair, as they would follow the skin
    std::vector<float> headroom;     ///< as FleshSystem gives it
    std::vector<int> tangledJoints;  ///< around which the flesh tangled since the last frame, and was let go of
    std::vector<Vec3f> refined;      ///< the shown surface's points, unless those are `skin`
    std::vector<float> detail;  ///< the relief that those points cannot carry, by point of the ReliefRig [m]; or empty
    /// What the skin saw of the muscles at each step, if the simulator keeps that.
    std::shared_ptr<const std::vector<MuscleShapes>> muscleSteps;

    [[nodiscard]] const std::vector<Vec3f>& shown() const { return refined.empty() ? skin : refined; }
};

struct Model;

/// A frame with the model that it belongs to.
struct ShownFrame {
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Frame> frame;

    bool operator==(const ShownFrame&) const = default;
};

}  // namespace sinew
