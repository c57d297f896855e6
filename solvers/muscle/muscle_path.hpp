/// The path that a muscle takes between its attachments. Skinning alone folds a path inside a bent joint, so near
/// joints the path is drawn taut, and then held off the bones so that it wraps around the outside of the bend. A stout
/// muscle resists being bent out of its own shape.
#pragma once

#include <functional>

#include "solvers/muscle/node.hpp"

namespace sinew {

struct BoneAxis {
    Vec3s from, to;
};

/// A node may move from where it is until `outward` times the move is `room` [m]. A short `outward` holds it weakly.
struct PathLimit {
    Vec3s outward = Vec3s::Zero();
    Doubles room = 1;
};
using LimitAt = std::function<PathLimit(int node, const Vec3s& position)>;

class MusclePath {
public:
    /// `looseness` is 0 where a node rides on its bones and 1 where only its neighbours place it.
    /// `radii` are the flesh's about each node [m]: the stouter it is, the less sharply it bends.
    MusclePath(std::vector<BeamNodes> rest, std::vector<Doubles> looseness, std::span<const Doubles> radii,
               std::span<const BoneAxis> bones);

    /// Takes the rest nodes as their bones have carried them, and leaves the path. Rest gives rest.
    void drape(std::span<const BoneAxis> bones, std::span<BeamNodes> nodes, const LimitAt& limitAt = {}) const;

    [[nodiscard]] const std::vector<BeamNodes>& rest() const { return rest_; }

private:
    [[nodiscard]] Vec3s bowedPlace(int i, const Vec3s& bow, std::span<const BeamNodes> nodes) const;
    void drawTaut(std::span<const BoneAxis> bones, std::span<BeamNodes> nodes, const LimitAt& limitAt) const;
    void unbend(std::span<const Vec3s> bows, std::span<BeamNodes> nodes) const;
    void turnFrames(std::span<BeamNodes> nodes) const;

    std::vector<BeamNodes> rest_;
    Doubles restLength_;  ///< [m]
    std::vector<Doubles> looseness_;
    std::vector<Doubles> shares_;      ///< where each node lies between its neighbours
    std::vector<Vec3s> bows_;          ///< and how far it stands off the line between them, in its own frame [m]
    std::vector<Doubles> rigidities_;  ///< from 0 to 1: the share of a change in its bow that one pass takes out
    std::vector<Vec3s> tangents_;      ///< in its own frame
    std::vector<Doubles> clearances_;  ///< by node, then bone [m]
};

inline constexpr int kMostPathNodes = 17;
/// A sheet is tied down over its whole face. Left free, its fibres would slide off a joint and gather in a rope.
inline constexpr double kLoosestSheet = 0.81;

/// The direction from a node's neighbour before to its neighbour after; not normalised.
template <class Nodes>
[[nodiscard]] auto pathTangent(const Nodes& nodes, int node) -> decltype(nodes[0].position) {
    return nodes[std::min(node + 1, count(nodes) - 1)].position - nodes[std::max(node - 1, 0)].position;
}

template <class Nodes>
[[nodiscard]] auto pathLength(const Nodes& nodes) {
    decltype(nodes[0].position.norm()) length = 0;
    for (int i = 1; i < count(nodes); ++i) length += (nodes[i].position - nodes[i - 1].position).norm();
    return length;
}

/// The nodes of `path`, moved along their own curve until the elements' lengths are in the proportions of `lengths`.
void respace(std::span<const BeamNodes> path, std::span<const Doubles> lengths, std::span<BeamNodes> nodes);

}  // namespace sinew
