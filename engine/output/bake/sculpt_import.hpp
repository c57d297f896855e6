#pragma once

#include "engine/runtime/model.hpp"

namespace sinew {

/// The fix that takes the actor's exported frame `number` to the shape in `path`, an OBJ or a cache that was sculpted
/// from it. It is keyed around that frame. Throws if the file is not of that mesh on that frame.
[[nodiscard]] Fix fixFromSculpt(const std::shared_ptr<const Model>& model, const Path& path, int number);
/// In full on `frame`, and gone a fifth of a second to each side.
[[nodiscard]] Curve keysAround(int frame, double fps);

}  // namespace sinew
