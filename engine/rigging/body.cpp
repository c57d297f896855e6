#include "engine/rigging/body.hpp"

#include "engine/rigging/anatomy/edited_anatomy.hpp"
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

std::vector<std::string> namesOf(const Anatomy& anatomy) {
    std::vector<std::string> names(anatomy.muscles.size());
    std::ranges::transform(anatomy.muscles, names.begin(), &Muscle::name);
    return names;
}

}  // namespace

SoftRigs::SoftRigs(const Figure& figure)
    : skin(std::make_shared<const SkinRig>(figure)), flesh(std::make_shared<const FleshRig>(figure, *skin)) {}

Body::Body(Figure builtFigure, SoftRigs soft, Anatomy fitted, Groom groom, std::span<const MuscleEdit> edits)
    : figure(std::move(builtFigure)),
      unedited(std::make_shared<const Anatomy>(std::move(fitted))),
      anatomy(editedAnatomy(figure, *unedited, edits)),
      muscleNames(namesOf(anatomy)),
      batches(batchMuscles({anatomy.muscles.begin(), anatomy.muscles.end()}, jointPositions(character().skeleton))),
      contacts(makeContacts(anatomy)),
      skin(std::move(soft.skin)),
      envelope(anatomy.restSections, figure.skin, skin->rest, skin->freeCount(), static_cast<float>(figure.size)),
      flesh(std::move(soft.flesh)),
      underlay(std::make_shared<const Underlay>(figure, *unedited, boneFields(figure, anatomy), *flesh)),
      wardrobe(
          std::make_shared<const Wardrobe>(figure, std::move(groom), flesh->boundary.mesh, flesh->boundary.sources)) {
    if (!edits.empty())
        underlay = std::make_shared<const Underlay>(figure, anatomy, underlay->bones, *flesh, underlay.get());
    if (!character().skeleton.empty())
        rootJoint = figure.tetrapod.isComplete()
                        ? commonAncestor(character().skeleton, figure.tetrapod.hips, figure.tetrapod.chest)
                        : 0;
}

Body::Body(const Body& before, std::span<const MuscleEdit> edits)
    : figure(before.figure),
      unedited(before.unedited),
      anatomy(editedAnatomy(figure, *unedited, edits)),
      muscleNames(namesOf(anatomy)),
      batches(batchMuscles({anatomy.muscles.begin(), anatomy.muscles.end()}, jointPositions(character().skeleton))),
      contacts(makeContacts(anatomy)),
      skin(before.skin),
      envelope(anatomy.restSections, figure.skin, skin->rest, skin->freeCount(), static_cast<float>(figure.size)),
      flesh(before.flesh),
      underlay(
          std::make_shared<const Underlay>(figure, anatomy, before.underlay->bones, *flesh, before.underlay.get())),
      wardrobe(before.wardrobe),
      rootJoint(before.rootJoint) {}

}  // namespace sinew
