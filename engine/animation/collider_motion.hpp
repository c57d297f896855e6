/// What flesh can press on besides itself, as a function of time.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

/// A point of a collider that may press into the middle of one of the flesh's triangles.
struct ColliderTip {
    int point;
    float area;  ///< [m^2]
};

/// Spread evenly over the mesh.
[[nodiscard]] std::vector<ColliderTip> tipsOf(const TriangleMesh& mesh);

struct ColliderMotion {
    TriangleTree rest;                                   ///< in world space [m]
    std::function<std::vector<Vec3f>(double)> pointsAt;  ///< given the time [s]; null if it stands still
    /// By point, of another actor: from 0 where it is as hard as a prop to 1 where its flesh gives way freely.
    std::vector<float> softness = {};
    std::vector<ColliderTip> tips = tipsOf(rest.mesh());
};

/// A mesh file, or an Alembic cache. It starts with the shot. A format that declares no units takes the character's.
[[nodiscard]] ColliderMotion readCollider(const Path& path, const Character& character, const Warn& warn);

/// The height of the floor [m], if the motion puts the figure on one at about y = 0: it comes down that far, and never
/// sinks much lower.
[[nodiscard]] std::optional<double> floorUnder(const Figure& figure, const Motion& motion);

}  // namespace sinew
