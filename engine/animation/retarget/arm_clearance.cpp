#include "engine/animation/retarget/arm_clearance.hpp"

#include <Eigen/LU>

#include "engine/animation/retarget/body_balls.hpp"
#include "engine/animation/retarget/limb_turn.hpp"
#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

using ArmTurn = Eigen::Vector4d;  // as ArmClearance keeps them
using ArmJacobian = Eigen::Matrix<double, 3, 4>;

/// What one arm must be kept out of.
struct ArmBuild {
    const Skeleton& skeleton;
    int chest;
    Limb limb;
    Vec3 hinge;
    Vec3 outward;
    std::span<const BodyBall> trunk;
    std::vector<BodyBall> balls;  ///< each smaller by the depth that flesh may press there
};

/// Near the armpit arm and trunk always press, so the depth grows up the arm, and its top is left out.
std::vector<BodyBall> pressedBalls(const Figure& figure, const Limb& arm, const BodyBalls& body, Side side) {
    constexpr double kPress = 0.008;       // [m]
    constexpr double kArmpitPress = 0.03;  // [m]
    constexpr double kArmpitEnd = 0.45;    // as a share of the upper arm
    std::vector<BodyBall> balls;
    for (BodyBall ball : body.arms[side]) {
        const double along = ball.isBelowElbow ? 1
                                               : segmentFraction(ball.centre, figure.jointPosition(arm.upper),
                                                                 figure.jointPosition(arm.middle));
        if (along < kArmpitEnd) continue;
        for (const BodyBall& other : body.trunk)  // an overlap in the bind pose is the modeller's
            ball.radius = std::min(ball.radius, (ball.centre - other.centre).norm() - other.radius);
        ball.radius -= figure.size * mix(kArmpitPress, kPress, smoothstep(kArmpitEnd, 0.9, along));
        balls.push_back(std::move(ball));
    }
    return balls;
}

/// One arm in one pose, from its shoulder in the chest's frame. Its energy is in square metres: how far the elbow and
/// the wrist move, and far more steeply how deep the balls overlap.
class PosedArm {
public:
    struct Solution {
        ArmTurn turn;
        double energy;
    };

    PosedArm(const ArmBuild& build, const Pose& pose) : build_(build), trunk_(count(build.trunk), 4) {
        const auto at = [&](int joint) { return pose[joint] * build.skeleton[joint].position(); };
        const Rigid toChest = Rigid{pose[build.chest].rotation, at(build.limb.upper)}.inverse();
        const auto placed = [&](const BodyBall& ball) {
            return toChest * skinLinearly(pose, ball.weights, ball.centre);
        };
        for (int b = 0; b < count(build.trunk); ++b) {
            const Vec3 centre = placed(build.trunk[b]);
            trunk_.row(b) << centre.x(), centre.y(), centre.z(), build.trunk[b].radius;
        }
        for (const BodyBall& ball : build.balls) centres_.push_back(placed(ball));
        elbow_ = toChest * at(build.limb.middle);
        wrist_ = toChest * at(build.limb.end);
        hinge_ = toChest.rotation * (pose[build.limb.upper].rotation * build.hinge);
        bend_ = angleBetween(elbow_, wrist_ - elbow_);
        const ArmJacobian ofElbow = jacobian(elbow_, Vec3::Zero());
        const ArmJacobian ofWrist = jacobian(wrist_, hinge_.cross(wrist_ - elbow_));
        metric_ = ofElbow.transpose() * ofElbow + 2 * ofWrist.transpose() * ofWrist +
                  0.1 * elbow_.squaredNorm() * Eigen::Matrix4d::Identity();
    }

    /// A start from which the arm comes at the body from outside.
    [[nodiscard]] ArmTurn swungOut() const {
        const Vec3 turn = 40 * kDegree * (elbow_ + wrist_).cross(build_.outward).normalized();
        return {turn.x(), turn.y(), turn.z(), 0};
    }

    /// Gauss-Newton from `start`. `pull` weighs the distance from `prior` against that from no turn at all.
    [[nodiscard]] Solution solve(const ArmTurn& start, const ArmTurn& prior, double pull) const {
        constexpr int kMostIterations = 20;
        constexpr double kLargestStep = 0.15;   // [rad]
        constexpr double kSmallestStep = 5e-4;  // [rad]
        Solution best{start, std::numeric_limits<double>::max()};
        ArmTurn step = ArmTurn::Zero();
        for (int i = 0; i < kMostIterations && (i == 0 || step.norm() > kSmallestStep); ++i) {
            ArmTurn turn = best.turn + step;
            turn[3] = std::clamp(turn[3], -bend_, std::max(150 * kDegree - bend_, 0.0));
            Eigen::Matrix4d hessian = (1 + pull) * metric_;
            ArmTurn gradient = metric_ * (turn + pull * (turn - prior));
            const double energy = turn.dot(metric_ * turn) + pull * (turn - prior).dot(metric_ * (turn - prior)) +
                                  addOverlaps(turn, gradient, hessian);
            if (!(energy < best.energy)) {
                step /= 3;
                continue;
            }
            best = {turn, energy};
            step = -hessian.inverse() * gradient;
            step *= kLargestStep / std::max(step.norm(), kLargestStep);
        }
        return best;
    }

private:
    /// Of a point that moves by `perBend` as the elbow bends.
    static ArmJacobian jacobian(const Vec3& point, const Vec3& perBend) {
        ArmJacobian result;
        for (int axis = 0; axis < 3; ++axis) result.col(axis) = Vec3::Unit(axis).cross(point);
        result.col(3) = perBend;
        return result;
    }

    double addOverlaps(const ArmTurn& turn, ArmTurn& gradient, Eigen::Matrix4d& hessian) const {
        constexpr double kStiffness = 300;
        const Quat shoulder = fromRotationVector(turn.head<3>());
        const Rigid bend = Rigid::about(elbow_, fromRotationVector(turn[3] * hinge_));
        const double* xs = trunk_.col(0).data();
        const double* ys = trunk_.col(1).data();
        const double* zs = trunk_.col(2).data();
        const double* radii = trunk_.col(3).data();
        double energy = 0;
        for (int b = 0; b < count(centres_); ++b) {
            const BodyBall& ball = build_.balls[b];
            const Vec3 bent = ball.isBelowElbow ? bend * centres_[b] : centres_[b];
            const Vec3 centre = shoulder * bent;
            for (int other = 0; other < trunk_.rows(); ++other) {
                const Vec3 apart(centre.x() - xs[other], centre.y() - ys[other], centre.z() - zs[other]);
                const double touching = ball.radius + radii[other];
                if (touching <= 0 || apart.squaredNorm() >= touching * touching) continue;
                const Vec3 perBend = ball.isBelowElbow ? shoulder * hinge_.cross(bent - elbow_) : Vec3(Vec3::Zero());
                const ArmTurn outward = jacobian(centre, perBend).transpose() * apart.normalized();
                const double depth = touching - apart.norm();
                energy += kStiffness * depth * depth;
                gradient -= kStiffness * depth * outward;
                hessian += kStiffness * outward * outward.transpose();
            }
        }
        return energy;
    }

    const ArmBuild& build_;
    Eigen::Matrix<double, Eigen::Dynamic, 4> trunk_;  ///< centres and radii
    std::vector<Vec3> centres_;
    Vec3 elbow_, wrist_, hinge_;
    double bend_;
    Eigen::Matrix4d metric_;
};

std::vector<ArmTurn> blurredTurns(std::vector<ArmTurn> turns, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        const std::vector<ArmTurn> old = turns;
        for (int k = 0; k < count(old); ++k)
            turns[k] = (old[std::max(k - 1, 0)] + 2 * old[k] + old[std::min(k + 1, count(old) - 1)]) / 4;
    }
    return turns;
}

/// Each key first finds its own way out, with a liking for that of the key before. Then all are drawn together.
std::vector<ArmTurn> clearingTurns(const ArmBuild& build, const std::function<Pose(int)>& poseOfKey, int keys) {
    constexpr double kHysteresis = 0.5;
    constexpr double kSmoothness = 8;
    constexpr int kRounds = 4;
    std::vector<ArmTurn> turns;
    for (int k = 0; k < keys; ++k) {
        const PosedArm arm(build, poseOfKey(k));
        const ArmTurn last = k > 0 ? turns.back() : ArmTurn::Zero();
        const double pull = k > 0 ? kHysteresis : 0;
        PosedArm::Solution best = arm.solve(last, last, pull);
        if (!best.turn.isZero(3 * kDegree))
            for (const ArmTurn& start : {ArmTurn(ArmTurn::Zero()), arm.swungOut()})
                if (const PosedArm::Solution other = arm.solve(start, last, pull); other.energy < best.energy)
                    best = other;
        turns.push_back(best.turn);
    }
    for (int round = 0; round < kRounds; ++round) {
        const std::vector<ArmTurn> priors = blurredTurns(turns, 4);
#pragma omp parallel for schedule(dynamic, 8)
        for (int k = 0; k < keys; ++k)
            if (!priors[k].isZero(1e-3))
                turns[k] = PosedArm(build, poseOfKey(k)).solve(priors[k], priors[k], kSmoothness).turn;
    }
    return blurredTurns(std::move(turns), 1);
}

}  // namespace

ArmClearance::ArmClearance(const Figure& figure, const std::function<Pose(int)>& poseAt, double frameTime,
                           std::span<const int> takeBounds)
    : skeleton_(figure.character.skeleton), humanoid_(figure.tetrapod) {
    constexpr double kKeyTime = 1.0 / 30;  // [s]
    const auto stride = static_cast<int>(std::clamp(std::round(kKeyTime / frameTime), 1.0, 1000.0));
    const BodyBalls body(figure);
    const Quat frame = bodyFrame(skeleton_, humanoid_);
    for (const Side side : kSides) {
        const Limb& arm = humanoid_.arms[side];
        hinges_[side] = limbFrames(skeleton_, arm, LimbType::Arm, frame).upper * Vec3::UnitZ();
        const Vec3 outward = frame * Vec3(side == kLeft ? 1 : -1, 0, 0);
        const ArmBuild build{
            skeleton_, humanoid_.chest, arm, hinges_[side], outward, body.trunk, pressedBalls(figure, arm, body, side)};
        for (int take = 0; take + 1 < count(takeBounds); ++take) {
            const int first = takeBounds[take];
            const int span = takeBounds[take + 1] - 1 - first;
            const std::vector<ArmTurn> keys = clearingTurns(
                build, [&](int key) { return poseAt(first + std::min(key * stride, span)); },
                1 + (span + stride - 1) / stride);
            for (int f = 0; f <= span; ++f)
                turns_[side].push_back(span == 0 ? keys[0] : splineAt(keys, static_cast<double>(f) / stride));
        }
    }
}

void ArmClearance::apply(int frame, Pose& pose) const {
    for (const Side side : kSides) {
        const Limb& arm = humanoid_.arms[side];
        const ArmTurn& turn = turns_[side][frame];
        turnJoint(skeleton_, arm.middle, fromRotationVector(turn[3] * (pose[arm.upper].rotation * hinges_[side])),
                  pose);
        turnJoint(skeleton_, arm.upper, fromRotationVector(pose[humanoid_.chest].rotation * Vec3(turn.head<3>())),
                  pose);
    }
}

}  // namespace sinew
