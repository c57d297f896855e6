/// What flesh can press on besides itself, as a function of time.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

struct ColliderMotion {
    TriangleTree rest;                                   ///< in world space [m]
    std::function<std::vector<Vec3f>(double)> pointsAt;  ///< given the time [s]; null if it stands still
    /// By point, of another actor: from 0 where it is as hard as a prop to 1 where its flesh gives way freely.
    std::vector<float> softness = {};
};

/// A mesh file, or an Alembic cache. It starts with the shot. A format that declares no units takes the character's.
[[nodiscard]] ColliderMotion readCollider(const Path& path, const Character& character, const Warn& warn);

/// The height of the floor [m], if the motion puts the figure on one at about y = 0: it comes down that far, and never
/// sinks much lower.
[[nodiscard]] std::optional<double> floorUnder(const Figure& figure, const Motion& motion);

}  // namespace sinew
