#pragma once

#include "engine/rigging/anatomy/bone.hpp"
#include "engine/rigging/anatomy/template_fit.hpp"

namespace sinew {

/// The template's bones, meshed once.
[[nodiscard]] const std::vector<TriangleMesh>& boneMeshes(const Species& species);

/// The left side brings the bones of the midline, and a lone arm has only its own.
[[nodiscard]] bool hasPlaceFor(const TemplateFit& fit, const TemplateBone& bone);

/// Where the fit puts a bone of the template, which may be partly outside the skin.
[[nodiscard]] Bone placeBone(const TemplateFit& fit, const TemplateBone& source, const TriangleMesh& mesh);

/// Moves the points of a placed bone under the skin, and binds it to the rig.
void settleBone(const Figure& figure, const TemplateFit& fit, const TemplateBone& source, Bone& bone);

/// Thin sheets may have been fitted within a rib; the rib gives way. Other bones stay as they are.
void sinkRib(const Figure& figure, const TemplateFit& fit, const TemplateBone& source, const TriangleTree& sheets,
             Bone& bone);

/// A rod from each joint of a hand to each of its children, and on from a last joint towards the finger's tip.
[[nodiscard]] std::vector<Bone> handBones(const Figure& figure, const TemplateFit& fit, LimbPair pair);

}  // namespace sinew
