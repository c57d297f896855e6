/// The joints under a figure's head, and the poses of them that stand for action units and visemes.
#pragma once

#include "engine/rigging/face/head.hpp"
#include "engine/rigging/face/unit_mapping.hpp"

namespace sinew {

/// A FaceJointPose, in metres and radians with Y up.
struct JointMove {
    int joint;
    Vec3 turn;
    Vec3 move;
};
using SidedMoves = std::array<std::vector<JointMove>, 2>;  ///< by Side

[[nodiscard]] inline bool anyJoints(const SidedMoves& moves) { return !moves[kLeft].empty() || !moves[kRight].empty(); }

class FaceJoints {
public:
    FaceJoints(const Figure& figure, const Head& head);

    [[nodiscard]] const std::vector<int>& joints() const { return joints_; }

    /// The jaw's turn for a control that opens it, unless its `shapes` do that already, and the eyes' for gaze where
    /// there are no eyeballs to turn. Those joints are known by their names.
    [[nodiscard]] SidedMoves namedGuess(int control, std::span<const ShapeLink> shapes) const;
    /// The moves of the other joints that come nearest to `deltas`, by surface point; none if they come nowhere near.
    [[nodiscard]] std::vector<JointMove> fit(std::span<const Vec3f> deltas) const;

    /// Skins the surface by the sum of `moves`, and adds the change to `deltas`.
    void addDeltas(std::span<const JointMove> moves, std::span<Vec3f> deltas) const;

private:
    [[nodiscard]] float shareUnder(int joint, int point) const;

    const Figure& figure_;
    Quat facing_;
    std::vector<int> joints_;
    std::vector<int> points_;  ///< that they carry
    int jaw_ = -1;
    std::array<int, 2> eyes_{-1, -1};  ///< by Side
    bool hasEyeballs_;
};

}  // namespace sinew
