/// The skin's stage of a step: a cloth that is anchored to the flesh, and slides over it.
#pragma once

#include "engine/runtime/flesh_system.hpp"
#include "solvers/skin/sliding_skin.hpp"

namespace sinew {

class SkinSystem {
public:
    void reset(const Model& model, const StepPose& pose, const FleshSystem& flesh);
    void step(const Model& model, const StepPose& pose, const FleshSystem& flesh);

    /// Every point of the surface, relative to the pose's origin. `pose` is that of the last step.
    [[nodiscard]] std::vector<Vec3f> surface(const Model& model, const StepPose& pose, const FleshSystem& flesh) const;

private:
    void findSupport(const Model& model, const StepPose& pose, const FleshSystem& flesh);
    void findBoneContacts(const Model& model, const StepPose& pose, const AnatomyPush& push);
    /// From where the skeleton alone puts them: the cloth's points, and then its riders [m].
    [[nodiscard]] std::vector<Vec3f> moves(const Model& model, const StepPose& pose, const FleshSystem& flesh) const;

    SkinSupport support_;
    SlidingSkin cloth_;
};

}  // namespace sinew
