/// Parts muscles that overlap each other or a long bone.
#pragma once

#include "solvers/geometry/tube_contact.hpp"
#include "solvers/muscle/muscle_batch.hpp"
#include "solvers/muscle/tube_press.hpp"

namespace sinew {

struct MuscleTouch {
    std::span<const MuscleBatch> batches;
    const TubeContacts& contacts;  ///< the muscles' strands, then the bones' cores
    std::vector<double> firmness;  ///< by muscle, from 0, which touches nothing, to 1
};

/// By section of one batch.
struct PartedBatch {
    std::vector<MuscleSection> unpressed;
    std::vector<ContactDisplacement> displacements;  ///< that parted it from the rest
    std::vector<std::array<int, kBatch>> pressedBy;  ///< the other's section in each one's deepest contact, or -1
    std::array<ContactCandidates, kBatch> candidates;

    explicit PartedBatch(int sections)
        : unpressed(sections), displacements(sections, {0, 0, 0, 0}), pressedBy(sections, {-1, -1, -1, -1}) {}
};

/// Writes a batch's `own` sections among those of all the muscles.
void scatterSections(const MuscleBatch& batch, std::span<const MuscleSection> own, std::vector<TubeSection>& sections);
/// The same, once they have yielded by `displacements`.
void scatterPressed(const MuscleBatch& batch, std::span<const MuscleSection> own,
                    std::span<const ContactDisplacement> displacements, std::vector<TubeSection>& sections);

/// Dents and shifts `sections` until they overlap little more than at rest. They start as the `batches` hold them
/// unpressed. Every thread of a parallel region calls it, with the same scratch `boxes`.
void partBatches(const MuscleTouch& input, std::span<PartedBatch> batches, TubeBoxes& boxes,
                 std::vector<TubeSection>& sections);
/// The same, for sections on their own.
void partMuscles(const MuscleTouch& input, std::vector<TubeSection>& sections);

}  // namespace sinew
