#include "engine/runtime/face_system.hpp"

#include <utility>

#include "engine/animation/face/face.hpp"
#include "engine/rigging/face/soft_face.hpp"

namespace sinew {

void FaceSystem::step(const Model& model, const StepPose& pose) {
    constexpr double kFaintest = 1e-3;  // [m/s^2]
    const Head& head = model.face->head();
    if (head.joint < 0 || model.settings.faceJiggle == 0) return reset();
    const Rigid now = pose.deformJoints[head.joint];
    const std::array<Rigid, 2> earlier = std::exchange(earlier_, {now, earlier_[0]});
    if (++stepsTaken_ <= 2) return;
    // What a point of the head feels, in the bind pose's axes. It is affine in the point.
    const auto loadAt = [&](const Vec3& point) -> Vec3 {
        return now.rotation.conjugate() * (2 * (earlier[0] * point) - now * point - earlier[1] * point) * pose.arrival /
               std::pow(model.stepTime(), 2);
    };
    const Vec3 centre = head.bounds.center().cast<double>();
    const Vec3 load = loadAt(centre);
    Mat3 gradient;
    for (int axis = 0; axis < 3; ++axis) gradient.col(axis) = loadAt(centre + Vec3::Unit(axis)) - load;
    if (!cheeks_ && load.norm() + gradient.norm() < kFaintest) return;
    const SoftFace* soft = model.face->rig().soft();
    if (soft == nullptr || soft->points.empty()) return;

    if (soft != soft_.get()) {
        soft_ = {model.face, soft};
        cheeks_.emplace(*soft);
    }
    cheeks_->step(*soft, (load - gradient * centre).cast<float>(), gradient.cast<float>(), model.stencil());
}

void FaceSystem::addDeltas(const Model& model, std::span<Vec3f> moves) const {
    if (!cheeks_ || model.face->rig().soft() != soft_.get()) return;
    const auto gain = static_cast<float>(model.settings.faceJiggle);
    for (int i = 0; i < soft_->cloth.freeCount; ++i) {
        const int p = soft_->points[i];
        moves[p] +=
            gain * static_cast<float>(model.settings.skinBlend) * model.maps[kBlendMap][p] * cheeks_->offsetOf(i);
    }
}

}  // namespace sinew
