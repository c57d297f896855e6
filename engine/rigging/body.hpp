/// Everything that is built once from a rig and never changes while it moves.
#pragma once

#include "engine/content/groom.hpp"
#include "engine/rigging/anatomy/anatomy.hpp"
#include "solvers/muscle/envelope.hpp"
#include "solvers/muscle/muscle_batch.hpp"

namespace sinew {

struct MuscleEdit;
struct SkinRig;
struct FleshRig;
struct Underlay;
struct Wardrobe;

/// The skin and the flesh. They need no anatomy, so they can be built while that is fitted.
struct SoftRigs {
    explicit SoftRigs(const Figure& figure);

    std::shared_ptr<const SkinRig> skin;
    std::shared_ptr<const FleshRig> flesh;
};

struct Body {
    Body(const Figure& builtFigure, Anatomy fitted)
        : Body(builtFigure, SoftRigs(builtFigure), std::move(fitted), {}, {}) {}
    Body(Figure builtFigure, SoftRigs soft, Anatomy fitted, Groom groom, std::span<const MuscleEdit> edits);
    /// `before` with these edits in place of its own. It shares what the muscles do not reach.
    Body(const Body& before, std::span<const MuscleEdit> edits);

    Figure figure;
    std::shared_ptr<const Anatomy> unedited;
    Anatomy anatomy;
    std::vector<std::string> muscleNames;
    std::vector<MuscleBatch> batches;
    TubeContacts contacts;  ///< the muscles' tubes, then the bones' cores
    std::shared_ptr<const SkinRig> skin;
    Envelope envelope;
    std::shared_ptr<const FleshRig> flesh;
    std::shared_ptr<const Underlay> underlay;
    std::shared_ptr<const Wardrobe> wardrobe;
    int rootJoint = -1;  ///< it and the joints above it place the figure in the shot

    [[nodiscard]] const Character& character() const { return figure.character; }
};

}  // namespace sinew
