#include "engine/rigging/body.hpp"

#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/garments/wardrobe.hpp"

namespace sinew {
namespace {

TubeContacts makeContacts(const Anatomy& anatomy) {
    std::vector<TubeRange> tubes = anatomy.tubes;
    for (int owner = count(anatomy.muscles), first = count(anatomy.restSections); const Bone& bone : anatomy.bones) {
        if (!bone.core.empty()) tubes.push_back({owner++, first, count(bone.core)});
        first += count(bone.core);
    }
    return {tubes, anatomy.restSectionsWithCores()};
}

}  // namespace

Body::Body(Figure builtFigure, Anatomy builtAnatomy, Groom groom)
    : figure(std::move(builtFigure)),
      anatomy(std::move(builtAnatomy)),
      batches(batchMuscles({anatomy.muscles.begin(), anatomy.muscles.end()}, jointPositions(character().skeleton))),
      contacts(makeContacts(anatomy)),
      skin(std::make_shared<const SkinRig>(figure)),
      envelope(anatomy.restSections, figure.skin, skin->rest, skin->freeCount(), static_cast<float>(figure.size)),
      flesh(std::make_shared<const FleshRig>(figure, *skin)),
      underlay(std::make_shared<const Underlay>(figure, anatomy, *flesh)),
      wardrobe(
          std::make_shared<const Wardrobe>(figure, std::move(groom), flesh->boundary.mesh, flesh->boundary.sources)) {
    for (const Muscle& muscle : anatomy.muscles) muscleNames.push_back(muscle.name);
    if (!character().skeleton.empty())
        rootJoint = figure.tetrapod.isComplete()
                        ? commonAncestor(character().skeleton, figure.tetrapod.hips, figure.tetrapod.chest)
                        : 0;
}

}  // namespace sinew
