#pragma once

#include "engine/content/face/facs.hpp"

namespace sinew {

/// A LipDrag, in metres with Y up.
struct LipPull {
    float along;
    Vec3f move;
};

/// What a face, or one layer of its animation, does at one time.
struct FacePose {
    UnitWeights units = neutralUnits();
    /// Of a capture: units whose shapes it drives itself, so that these only move joints, eyeballs and what is made up.
    UnitWeights besideShapes = neutralUnits();
    std::vector<float> shapes;                           ///< on top of their saved weights; by shape, or empty
    Eigen::Array4f lipSliders = Eigen::Array4f::Zero();  ///< the first four of LipControl
    std::vector<LipPull> lipPulls;
    Vec3f headAngles = Vec3f::Zero();  ///< as in headRotation()
    float speaking = 0;                ///< from 0 to 1: how far speech has taken over the mouth
    float seal = 0;                    ///< 1 while the lips are closed for a P, B or M
};

/// A capture's columns for the head's angles.
inline constexpr std::array<std::string_view, 3> kHeadColumns{"HeadYaw", "HeadPitch", "HeadRoll"};

/// From a yaw to its right, a pitch up and a roll to its right [rad], with X to its left, Y up and Z forward.
[[nodiscard]] inline Quatf headRotation(const Vec3f& angles) {
    return Eigen::AngleAxisf(-angles[0], Vec3f::UnitY()) * Eigen::AngleAxisf(-angles[1], Vec3f::UnitX()) *
           Eigen::AngleAxisf(angles[2], Vec3f::UnitZ());
}

}  // namespace sinew
