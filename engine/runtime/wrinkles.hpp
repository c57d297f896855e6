/// A frame's wrinkles. They have no state, and follow from its skin.
#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"
#include "solvers/detail/wrinkle_shape.hpp"

namespace sinew {

/// By shown point; empty if wrinkles are off, or the user's maps take their place.
[[nodiscard]] std::vector<FoldPair> wrinkleFolds(const Model& model, const Frame& frame);

/// Whether wrinkles move the shown points.
[[nodiscard]] bool carriesWrinkles(const Model& model);

/// Adds what those points can carry. The frame's `skin` stays as it is, so the folds that it gives do too.
void addCarriedWrinkles(const Model& model, Frame& frame);

/// Does now what the first frame that shows them would wait for.
void layOutWrinkles(const Model& model);

}  // namespace sinew
