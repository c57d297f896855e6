#include "engine/runtime/face_system.hpp"

#include <utility>

#include "engine/animation/face/face.hpp"
#include "engine/rigging/face/soft_face.hpp"

namespace sinew {
namespace {

// A cheek with its fat, on an adult. It rings at 10 Hz along the skull, and so lags by 2.5 mm under 1 g.
constexpr float kCheekMass = 8;             // [kg/m^2]
constexpr float kCheekAttachment = 3.2e4F;  // [N/m^3]
constexpr float kCheekSprings = 2;          // [N/m]; they spread a shake over about a centimetre
constexpr float kCheekDamping = 0.2F;
constexpr float kCheekSlide = 8;    // [mm]
constexpr float kCheekGive = 1.5F;  // inwards, before it meets bone or teeth [mm]
constexpr float kCheekJolt = 25;    // [m/s^2]
constexpr int kCheekSweeps = 5;

ClothAnchor cheekAnchor(const SoftFace& soft, int block) {
    const float size = 1e3F * soft.millimetre;
    ClothAnchor anchor;
    anchor.position = blockOf(soft.rest.points, block);
    anchor.normal = select(pointsOf(block) < count(soft.points), blockOf(soft.normals, block), anchor.normal);
    anchor.material.massPerArea = kCheekMass * size;
    anchor.material.springStiffness = kCheekSprings * size;
    anchor.material.normalAttachment = 2 * kCheekAttachment / size;
    anchor.material.tangentAttachment = kCheekAttachment / size;
    anchor.material.dampingRatio = kCheekDamping;
    anchor.material.slideLimit = kCheekSlide * soft.millimetre;
    anchor.material.jiggle = {blockOf(soft.softness, block), kCheekJolt};
    anchor.wall = {anchor.normal, -kCheekGive * soft.millimetre, 0};
    return anchor;
}

}  // namespace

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
    if (state_.empty() && load.norm() + gradient.norm() < kFaintest) return;
    const SoftFace* soft = model.face->rig().soft();
    if (soft == nullptr || soft->points.empty()) return;

    if (soft != soft_.get()) {
        soft_ = {model.face, soft};
        anchors_.clear();
        for (int b = 0; b < count(soft->cloth.blocks); ++b) anchors_.push_back(cheekAnchor(*soft, b));
        state_ = restOnAnchors(anchors_);
    }
    const Mat3fs turning = Mat3fs::all(Mat3f(gradient.cast<float>()));
    for (ClothAnchor& anchor : anchors_)
        anchor.load = Vec3fs::all(Vec3f(load.cast<float>())) +
                      turning * (anchor.position - Vec3fs::all(Vec3f(centre.cast<float>())));
    solver_.step(soft->cloth, anchors_, model.stencil(), kCheekSweeps, state_);
}

void FaceSystem::addDeltas(const Model& model, std::span<Vec3f> moves) const {
    if (state_.empty() || model.face->rig().soft() != soft_.get()) return;
    const auto gain = static_cast<float>(model.settings.faceJiggle);
    for (int i = 0; i < soft_->cloth.freeCount; ++i) {
        const int p = soft_->points[i];
        moves[p] += gain * static_cast<float>(model.settings.skinBlend) * model.maps[kBlendMap][p] *
                    state_[i / kBlock].offset[i % kBlock];
    }
}

}  // namespace sinew
