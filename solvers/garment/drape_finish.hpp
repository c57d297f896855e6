/// What is done to a frame of cloth or hair before it is shown. It has no memory, and the simulation does not see it.
#pragma once

#include "solvers/garment/contact_body.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

/// The points of `cloth`, lifted where the body would show between them: taut cloth cuts through a ridge that its
/// points stay clear of.
[[nodiscard]] std::vector<Vec3f> coverBody(const TriangleTree& cloth, const ContactBody& body,
                                           const ContactBody::Pose& pose);

/// Brings the model's `points`, which were only carried by guides, back to the limits of their links, and out of the
/// body. `body` may be null.
void relaxOntoBody(const DrapeSystem& system, const ContactBody* body, const ContactBody::Pose& pose,
                   std::span<Vec3f> points);

}  // namespace sinew
