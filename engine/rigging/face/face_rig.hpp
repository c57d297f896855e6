/// All that is fitted to a figure's face. Each part is made when it is first needed, from any thread.
#pragma once

#include <future>

#include "engine/rigging/face/face_joints.hpp"
#include "engine/rigging/face/lip_contact.hpp"
#include "engine/rigging/face/made_up_units.hpp"

namespace sinew {

struct SoftFace;

class FaceRig {
public:
    /// Of `scene` it takes the landmarks and the picked lip points. Throws if those are bad.
    FaceRig(std::shared_ptr<const Figure> owner, const FaceScene& scene);
    FaceRig(const FaceRig&) = delete;
    FaceRig& operator=(const FaceRig&) = delete;
    ~FaceRig() = default;

    // Each is null where the features that it needs were not found.
    [[nodiscard]] const LipRig* lips() const { return lips_.get().get(); }
    [[nodiscard]] const LipContact* contact() const { return contact_.get().get(); }
    [[nodiscard]] const FaceLandmarks* landmarks() const { return landmarks_.get().get(); }
    [[nodiscard]] const MadeUpUnits* madeUp() const { return madeUp_.get().get(); }
    [[nodiscard]] const SoftFace* soft() const { return soft_.get().get(); }
    /// The moves of the joints that come nearest to what would be made up for a unit of the brows, the lids or the
    /// lips' corners.
    [[nodiscard]] const SidedMoves& fittedJoints(int control) const { return fitted_[control].get(); }

    const std::shared_ptr<const Figure> figure;
    const Head head;
    const FaceJoints joints;

private:
    template <class Part>
    using Lazy = std::shared_future<std::shared_ptr<const Part>>;

    [[nodiscard]] SidedMoves fitJoints(int control) const;

    Lazy<LipCurve> curve_;
    Lazy<LipRig> lips_;
    Lazy<LipContact> contact_;
    Lazy<FaceLandmarks> landmarks_;
    Lazy<MadeUpUnits> madeUp_;
    Lazy<SoftFace> soft_;
    std::vector<std::shared_future<SidedMoves>> fitted_;
};

}  // namespace sinew
