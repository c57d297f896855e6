#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

/// Sculpted fixes, which are laid over finished frames and so need no new simulation.
struct BoundFix {
    std::vector<Vec3f> moves;  ///< by shown point, in the bind pose [m]
    int joint = -1;
    int muscle = -1;
};

/// `previous`, if given, has the same surface. Throws if a fix is tied to what the body lacks.
[[nodiscard]] std::vector<std::shared_ptr<const BoundFix>> bindFixes(const Model& model, const Model* previous,
                                                                     const Warn& warn);
/// As a scene holds them.
[[nodiscard]] std::vector<std::array<float, 6>> storedMoves(const Model& model, std::span<const Vec3f> moves);

/// How the surface around each shown point has turned from the bind pose.
[[nodiscard]] std::vector<Quatf> surfaceTurns(const RenderSurface& surface, std::span<const Vec3f> points);
/// Against its parent, from the bind pose.
[[nodiscard]] Quat jointTurn(const Model& model, const Frame& frame, int joint);
/// `number` is the frame's, with a fraction between frames.
[[nodiscard]] double fixWeight(const Model& model, int fix, const Frame& frame, double number);
void applyFixes(const Model& model, double number, Frame& frame);

}  // namespace sinew
