/// Where a quadruped's real joints are. Its rig gives those of the free legs. Inside the trunk riggers place joints
/// loosely, so the species' proportions under the skin have their say there.
#pragma once

#include "engine/content/character.hpp"
#include "engine/content/species.hpp"
#include "engine/content/tetrapod.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

/// Empty unless `species` goes on all fours. The head's, the chin's and the tail's are missing if the rig lacks those.
[[nodiscard]] Landmarks findLandmarks(const Character& character, const TriangleTree& skin, const Tetrapod& rig,
                                      const Species& species, Side side);

/// The heaviest of a character's own weights, which are in its file's order; -1 if there are none.
[[nodiscard]] inline int heaviestJoint(std::span<const Influence> weights) {
    return weights.empty() ? -1 : std::ranges::max(weights, {}, &Influence::weight).joint;
}

/// From the left side of a quadruped in the species' axes, with the floor at y = 0, to one side of a figure.
struct SideSpace {
    SideSpace(const Character& character, const Tetrapod& rig, Side side);

    [[nodiscard]] Vec3 toFigure(const Vec3& point) const { return frame * Vec3(point.cwiseProduct(mirror)); }
    [[nodiscard]] Vec3 fromFigure(const Vec3& point) const { return (frame.inverse() * point).cwiseProduct(mirror); }
    /// How far along `direction` a ray leaves the skin, if it starts inside.
    [[nodiscard]] std::optional<double> exit(const TriangleTree& skin, const Vec3& from, const Vec3& direction) const;

    Rigid frame;
    Vec3 mirror;
};

}  // namespace sinew
