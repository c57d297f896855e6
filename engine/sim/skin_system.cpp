#include "engine/sim/skin_system.hpp"

namespace sinew {
namespace {

// On an adult; beyond these a muscle has left the skin that it was under, as at a deep bend [m].
constexpr float kMostRise = 0.022F;
constexpr float kMostSink = 0.010F;

float limited(float rise, float size) {
    const float limit = size * (rise > 0 ? kMostRise : kMostSink);
    return rise / std::sqrt(1 + rise * rise / (limit * limit));
}

/// Skin with 6 mm of fat, which rings at 25 Hz along the normal and at 9 Hz along the surface.
ClothMaterial skinMaterial(const SceneSettings& settings) {
    return {.massPerArea = 6,
            .springStiffness = static_cast<float>(settings.skinStiffness),
            .bendingStiffness = static_cast<float>(0.01 * settings.skinBending),
            .normalHold = 1.5e5F,
            .tangentHold = 2e4F,
            .dampingRatio = static_cast<float>(settings.skinDamping),
            .slideLimit = static_cast<float>(settings.skinSliding)};
}

}  // namespace

/// Also leaves the point's contacts, as depths at its skinned position.
Vec3f SkinSystem::followMuscles(const Model& model, const MuscleShapes& muscles, int point) {
    const SkinRig& rig = model.body->skin;
    const auto effect = static_cast<float>(model.settings.skinMuscles);
    ClothAnchor& anchor = anchors_[point];
    anchor.normal = anchor.rotation * rig.normals[point];
    float rise = 0;
    Vec3f sway = Vec3f::Zero();
    for (int k = 0; k < kTiesPerPoint; ++k) {
        const SkinTie& tie = rig.ties[point][k];
        anchor.contacts[k] = {};
        if (tie.tube < 0) continue;
        const TubeRange& tube = model.body->anatomy.tubes[tie.tube];
        const TubeDistance hit = tubeDistance(tube.of(muscles.sections), anchor.position - anchor.detail, tie.element);
        const float facing = smoothstep(-0.2F, 0.3F, hit.normal.dot(anchor.normal));
        const float nearer =
            effect * facing * limited(tie.restDistance - hit.distance, static_cast<float>(model.body->figure.size));
        rise += tie.weight * nearer;
        sway += tie.weight *
                mix(muscles.sways[tube.first + hit.element], muscles.sways[tube.first + hit.element + 1], hit.fraction);
        anchor.contacts[k] = {mix(anchor.normal, hit.normal, facing / 2).normalized(),
                              nearer * smoothstep(0.0F, 0.15F, tie.weight),
                              static_cast<float>(2e6 * model.settings.skinContact)};
    }
    return rise * anchor.normal + effect * (sway - anchor.normal.dot(sway) * anchor.normal);
}

/// Fat blurs the step from one muscle to the next.
void SkinSystem::smoothMoves(const Cloth& cloth) {
    constexpr float kBlur = 0.012F;  // [m]

#pragma omp parallel for
    for (int i = 0; i < cloth.freeCount; ++i) {
        Vec3f sum = moves_[i];
        float total = 1;
        for (const ClothSpring& spring : cloth.springs[i]) {
            const float weight = 1 / (1 + spring.restLength * spring.restLength / (kBlur * kBlur));
            sum += weight * moves_[spring.other];
            total += weight;
        }
        smoothed_[i] = sum / total;
    }
    std::swap(moves_, smoothed_);
}

void SkinSystem::placeAnchors(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                              const Vec3& originAcceleration) {
    const SkinRig& rig = model.body->skin;
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < count(anchors_); ++i) {
        ClothAnchor& anchor = anchors_[i];
        anchor.material = skinMaterial(model.settings);
        anchor.rotation = pose.skin.rotations[i];
        anchor.detail = anchor.rotation * model.shapeMoves[rig.points[i]];
        anchor.position = pose.skin.points[i] + anchor.detail;
        anchor.load = (gravityChange(anchor.rotation.cast<double>()) - originAcceleration).cast<float>();
        if (i < rig.cloth.freeCount) moves_[i] = followMuscles(model, muscles, i);
    }
    smoothMoves(rig.cloth);
    smoothMoves(rig.cloth);
#pragma omp parallel for
    for (int i = 0; i < rig.cloth.freeCount; ++i) {
        anchors_[i].position += moves_[i];
        anchors_[i].detail += moves_[i];
        for (ClothContact& contact : anchors_[i].contacts) contact.depth -= contact.normal.dot(moves_[i]);
    }
}

void SkinSystem::reset(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                       const Vec3& originVelocity) {
    anchors_.assign(model.body->skin.points.size(), {});
    moves_.assign(anchors_.size(), Vec3f::Zero());
    smoothed_ = moves_;
    origin_ = pose.origin;
    originMotion_ = MotionHistory<Vec3>::steady(originVelocity, model.stepTime());
    placeAnchors(model, pose, muscles, Vec3::Zero());
    state_ = restOnAnchors(model.body->skin.cloth, anchors_);
}

void SkinSystem::step(const Model& model, const StepPose& pose, const MuscleShapes& muscles) {
    const RateStencil stencil = model.stencil();
    const Vec3 travel = pose.origin - origin_;
    placeAnchors(model, pose, muscles,
                 originMotion_.accelerationAt(originMotion_.velocityAfter(travel, stencil), stencil));
    originMotion_.advance(travel, stencil);
    origin_ = pose.origin;
    solver_.step(model.body->skin.cloth, anchors_, stencil, static_cast<int>(model.settings.skinSweeps), state_);
}

std::vector<Vec3f> SkinSystem::surface(const Model& model, const StepPose& pose) const {
    const Figure& figure = model.body->figure;
    const SkinRig& rig = model.body->skin;
    const double blend = model.settings.skinBlend;
    std::vector<Vec3f> points(figure.character.surface.points.size());
#pragma omp parallel for
    for (int p = 0; p < count(points); ++p) {
        const Vec3f shaped = figure.character.surface.points[p] + model.shapeMoves[p];
        points[p] = pose.skinning.carry(figure.weights[p], figure.centres[p], shaped).position;
        if (blend == 1) continue;
        const Vec3 linear = skinLinearly(pose.carriers, figure.character.weights[p], shaped.cast<double>());
        points[p] = mix(Vec3f((linear - pose.origin).cast<float>()), points[p], static_cast<float>(blend));
    }
    for (int i = 0; i < count(state_); ++i)
        points[rig.points[i]] += static_cast<float>(blend) * rig.freedom[i] * (moves_[i] + state_[i].offset);
    return points;
}

}  // namespace sinew
