/// The path that a muscle takes between its attachments. Skinning alone folds a path inside a bent joint, so near
/// joints the path is drawn taut, and then held off the bones so that it wraps around the outside of the bend.
#pragma once

#include <functional>

#include "solvers/beam_element.hpp"

namespace sinew {

struct BoneAxis {
    Vec3 from, to;
};

/// A node may move from where it is until `outward` times the move is `room` [m]. A short `outward` holds it weakly.
struct PathLimit {
    Vec3 outward = Vec3::Zero();
    double room = 1;
};
using LimitAt = std::function<PathLimit(int node, const Vec3& position)>;

class MusclePath {
public:
    MusclePath() = default;
    /// `looseness` is 0 where a node rides on its bones and 1 where only its neighbours place it.
    MusclePath(std::vector<BeamNode> rest, std::vector<double> looseness, std::span<const BoneAxis> bones);

    /// Takes the rest nodes as their bones have carried them, and leaves the path. Rest gives rest.
    void drape(std::span<const BoneAxis> bones, std::span<BeamNode> nodes, const LimitAt& limitAt = {}) const;

    [[nodiscard]] const std::vector<BeamNode>& rest() const { return rest_; }

private:
    void turnFrames(std::span<BeamNode> nodes) const;

    std::vector<BeamNode> rest_;
    std::vector<double> looseness_;
    std::vector<double> shares_;      ///< where each node lies between its neighbours
    std::vector<Vec3> bows_;          ///< and how far it stands off the line between them, in its own frame [m]
    std::vector<Vec3> tangents_;      ///< in its own frame
    std::vector<double> clearances_;  ///< by node, then bone [m]
};

inline constexpr int kMostPathNodes = 65;

/// The direction from a node's neighbour before to its neighbour after; not normalised.
[[nodiscard]] Vec3 pathTangent(std::span<const BeamNode> nodes, int node);

[[nodiscard]] double pathLength(std::span<const BeamNode> nodes);

/// Moves the nodes along their own curve until the elements' lengths are in the proportions of `lengths`.
void respace(std::span<BeamNode> nodes, std::span<const double> lengths);

}  // namespace sinew
