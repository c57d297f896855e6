#include "engine/animation/retarget/bent_toes.hpp"

#include "engine/animation/retarget/limb_turn.hpp"

namespace sinew {

BentToes::BentToes(const Character& character, const Tetrapod& humanoid, double floorHeight)
    : skeleton_(character.skeleton), floorHeight_(floorHeight) {
    for (const Limb& leg : humanoid.legs) {
        if (leg.digit < 0) continue;
        const Vec3& ball = skeleton_[leg.digit].position();
        Toes toes{leg.digit, across(ball - skeleton_[leg.end].position(), Vec3::UnitY()).normalized()};
        for (int p = 0; p < character.weights.size(); ++p) {
            if (!isWithin(skeleton_, character.weights[p][0].joint, leg.digit)) continue;
            const Vec3 offset = character.surface.points[p].cast<double>() - ball;
            toes.length = std::max(toes.length, offset.dot(toes.forward));
            toes.depth = std::max(toes.depth, -offset.y());
        }
        if (toes.depth > 0) toes_.push_back(toes);
    }
}

void BentToes::apply(int /*frame*/, Pose& pose) const {
    for (const auto& [joint, restForward, length, depth] : toes_) {
        const Vec3 forward = pose[joint].rotation * restForward;
        const Vec3 up = pose[joint].rotation * Vec3::UnitY();
        const double pitch = std::atan2(-forward.y(), up.y());
        const double room = (pose[joint] * skeleton_[joint].position()).y() - depth - floorHeight_;
        // A foot that is past upright, or on its side, does not stand on its ball.
        const double bend = std::max(pitch - std::asin(std::clamp(room / length, 0.0, 1.0)), 0.0) *
                            smoothstep(kPi / 2, 65 * kDegree, pitch) *
                            smoothstep(0.8, 0.5, std::abs(forward.cross(up).y()));
        turnJoint(skeleton_, joint, fromRotationVector(bend * forward.cross(up)), pose);
    }
}

}  // namespace sinew
