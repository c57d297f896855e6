/// Where a human face lies, so that what is known of faces in general can be laid on it.
#pragma once

#include <optional>

#include "engine/rigging/figure/figure.hpp"

namespace sinew {

/// From an average adult's face, in metres from between the centres of its eyeballs, to the bind pose. X is its left, Y
/// up and Z forward. It goes by the eyeballs, or else by the skull and the nose. Nothing if there is no such face.
[[nodiscard]] std::optional<Eigen::Affine3f> findFaceFrame(const Figure& figure);

}  // namespace sinew
