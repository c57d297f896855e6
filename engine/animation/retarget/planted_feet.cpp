#include "engine/animation/retarget/planted_feet.hpp"

#include "engine/animation/retarget/limb_turn.hpp"
#include "solvers/dynamics/series.hpp"

namespace sinew {
namespace {

struct LegPoints {
    Vec3 hip, ankle, ball;
};

/// The performer's are scaled as the travel is [m].
struct LegSample {
    LegPoints ours, theirs;
};

/// The least-squares shifts that cancel the foot's slip while it is down, put it where the performer's lies from the
/// hip, and fade while it swings.
std::vector<Vec3> ankleShifts(std::span<const LegSample> samples, double legLength, double frameTime) {
    constexpr double kSwingTime = 0.05;  // [s] over which a shift fades
    constexpr double kStanceTime = 10;   // [s] over which a planted foot creeps to its best place
    const int frames = count(samples);
    double lowest = std::numeric_limits<double>::max();
    for (const LegSample& sample : samples) lowest = std::min(lowest, sample.theirs.ankle.y());
    std::vector<double> ties(frames, 0.0);  // to the frame before
    std::vector<Vec3> shifts(frames, Vec3::Zero());
    for (int f = 0; f < frames; ++f) {
        const LegSample& now = samples[f];
        const LegSample& before = samples[f > 0 ? f - 1 : std::min(1, frames - 1)];
        const Vec3 ankleStep = now.theirs.ankle - before.theirs.ankle;
        const Vec3 ballStep = now.theirs.ball - before.theirs.ball;
        const double speed = std::min(ankleStep.norm(), ballStep.norm()) / frameTime / legLength;
        const double down =
            std::max(smoothstep(0.9, 0.4, speed), smoothstep(0.04, 0.02, (now.theirs.ankle.y() - lowest) / legLength));
        shifts[f] = down * (now.theirs.ankle - now.theirs.hip - (now.ours.ankle - now.ours.hip));
        if (f == 0) continue;
        const double onBall = ankleStep.squaredNorm() / (ankleStep.squaredNorm() + ballStep.squaredNorm() + 1e-18);
        const Vec3 slip = mix(Vec3(now.ours.ankle - before.ours.ankle - ankleStep),
                              Vec3(now.ours.ball - before.ours.ball - ballStep), onBall);
        const double swingTie = std::pow(kSwingTime / frameTime, 2);
        ties[f] = swingTie * std::pow(kStanceTime / kSwingTime, 2 * down);
        shifts[f] -= (ties[f] - swingTie) * slip;
        shifts[f - 1] += (ties[f] - swingTie) * slip;
    }
    return solveSeries(shifts, std::vector(frames, 1.0), ties);
}

/// How much more the knee bends to give `reach` [rad]. A nearly straight knee would snap to gain a millimetre, so the
/// least squares are damped.
double addedKneeBend(const Vec3& thigh, const Vec3& shank, double reach) {
    constexpr int kIterations = 5;
    const double damping = std::pow(0.03 * (thigh.norm() + shank.norm()), 2);
    const double product = thigh.norm() * shank.norm();
    const double bend = angleBetween(thigh, shank);
    double added = 0;
    for (int i = 0; i < kIterations; ++i) {
        const double now =
            std::sqrt(thigh.squaredNorm() + shank.squaredNorm() + 2 * product * std::cos(bend + added) + 1e-12);
        const double slope = -product * std::sin(bend + added) / now;
        added -= (slope * (now - reach) + damping * added) / (slope * slope + damping);
        added = std::clamp(added, -0.7 * bend, std::max(170 * kDegree - bend, 0.0));
    }
    return added;
}

}  // namespace

PlantedFeet::PlantedFeet(const Retarget& retarget, const BvhClip& clip, std::span<const int> takeBounds)
    : skeleton_(retarget.skeleton()), legs_(retarget.humanoid().legs) {
    for (int take = 0; take + 1 < count(takeBounds); ++take) {
        std::array<std::vector<LegSample>, 2> samples;
        for (int frame = takeBounds[take]; frame < takeBounds[take + 1]; ++frame) {
            const std::vector<Rigid> world = clip.pose(frame);
            const std::vector<Vec3> joints = jointPositions(skeleton_, retarget.pose(world));
            const auto theirs = [&](int joint) { return retarget.scaled(world[joint].translation); };
            for (const Side side : kSides) {
                const Limb& to = legs_[side];
                const Limb& from = retarget.performer().humanoid.legs[side];
                const bool hasBalls = to.digit >= 0 && from.digit >= 0;
                samples[side].push_back(
                    {{joints[to.upper], joints[to.end], joints[hasBalls ? to.digit : to.end]},
                     {theirs(from.upper), theirs(from.end), theirs(hasBalls ? from.digit : from.end)}});
            }
        }
        for (const Side side : kSides)
            for (const Vec3& shift : ankleShifts(samples[side], legs_[side].length(skeleton_), clip.frameTime))
                shifts_[side].push_back(shift);
    }
}

void PlantedFeet::apply(int frame, Pose& pose) const {
    const auto at = [&](int joint) { return pose[joint] * skeleton_[joint].position(); };
    for (const Side side : kSides) {
        const Limb& leg = legs_[side];
        const Quat foot = pose[leg.end].rotation;
        const Vec3 thigh = at(leg.middle) - at(leg.upper);
        const Vec3 shank = at(leg.end) - at(leg.middle);
        const Vec3 wanted = thigh + shank + shifts_[side][frame];
        turnJoint(skeleton_, leg.middle,
                  fromRotationVector(thigh.cross(shank).normalized() * addedKneeBend(thigh, shank, wanted.norm())),
                  pose);
        turnJoint(skeleton_, leg.upper, rotationBetween(at(leg.end) - at(leg.upper), wanted), pose);
        turnJoint(skeleton_, leg.end, (foot * pose[leg.end].rotation.conjugate()).normalized(), pose);
    }
}

}  // namespace sinew
