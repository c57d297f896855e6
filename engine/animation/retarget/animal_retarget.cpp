#include "engine/animation/retarget/animal_retarget.hpp"

#include "engine/animation/retarget/leg_ik.hpp"
#include "engine/animation/retarget/limb_turn.hpp"
#include "engine/rigging/skinning/body_landmarks.hpp"
#include "solvers/dynamics/series.hpp"

namespace sinew {
namespace {

/// Where each joint lies along a chain, from 0 to 1.
std::vector<double> jointFractions(const Skeleton& skeleton, std::span<const int> chain) {
    std::vector<double> fractions{0};
    for (int i = 1; i < count(chain); ++i)
        fractions.push_back(fractions.back() +
                            (skeleton[chain[i]].position() - skeleton[chain[i - 1]].position()).norm() + 1e-9);
    for (double& fraction : fractions) fraction /= std::max(fractions.back(), 1e-9);
    return fractions;
}

/// The two joints of a chain that `fraction` lies between, and its share of the way.
std::tuple<int, int, double> bracket(std::span<const double> fractions, double fraction) {
    const int next = std::min(static_cast<int>(std::ranges::lower_bound(fractions, fraction) - fractions.begin()),
                              count(fractions) - 1);
    const int last = std::max(next - 1, 0);
    return {last, next, next == last ? 0 : (fraction - fractions[last]) / (fractions[next] - fractions[last])};
}

std::vector<int> axialChain(int first, std::vector<int> rest, int last = -1) {
    rest.insert(rest.begin(), first);
    if (last >= 0) rest.push_back(last);
    return rest;
}

Quat pitched(double angle) { return fromRotationVector(angle * Vec3::UnitX()); }

}  // namespace

AnimalRetarget::AnimalRetarget(AnimalPerformer performer, const Figure& figure, std::span<const int> takeBounds)
    : performer_(std::move(performer)),
      skeleton_(figure.character.skeleton),
      rig_(figure.tetrapod),
      body_(bodyFrame(skeleton_, rig_)),
      floor_(boundsOf(figure.character.surface.points).min().y()) {
    Vec2 heights = Vec2::Zero();
    for (int l = 0; l < count(legs_); ++l) {
        Leg& leg = legs_[l];
        leg.ours = rig_.limbs()[l];
        leg.theirs = performer_.rig.limbs()[l];
        measureLeg(figure, leg);
        heights += Vec2(skeleton_[leg.ours.upper].position().y() - skeleton_[leg.ours.foot()].position().y(),
                        performer_.standing[leg.theirs.upper].position().y());
    }
    scale_ = heights[0] / heights[1];
    const Vec3& hip = figure.deformJoints.limb(LimbType::Leg, kLeft).root;
    for (const int joint : rig_.tail)
        if (!freeTail_.empty() ||
            (skeleton_[joint].position() - hip).dot(body_ * Vec3::UnitZ()) < -0.04 * (hip.y() - floor_))
            freeTail_.push_back(joint);
    for (int take = 0; take + 1 < count(takeBounds); ++take) planTake(takeBounds[take], takeBounds[take + 1]);
}

void AnimalRetarget::measureLeg(const Figure& figure, Leg& leg) const {
    constexpr double kStraightest = 0.96;  // of its bones' lengths, unless it is modelled straighter
    const Vec3& foot = skeleton_[leg.ours.foot()].position();
    Box3 sole(Vec3::Zero());
    for (int p = 0; p < count(figure.isSkin); ++p)
        if (figure.isSkin[p] && isWithin(skeleton_, heaviestJoint(figure.character.weights[p]), leg.ours.foot()))
            sole.extend(body_.conjugate() * (figure.character.surface.points[p].cast<double>() - foot));
    leg.toe = foot + body_ * Vec3(0, sole.min().y(), 0.9 * sole.max().z());
    leg.heel = foot + body_ * Vec3(0, sole.min().y(), 0.5 * sole.min().z());
    const double bones = leg.ours.length(skeleton_) + (foot - skeleton_[leg.ours.end].position()).norm();
    leg.reach = std::max(kStraightest * bones, 0.995 * (foot - skeleton_[leg.ours.upper].position()).norm());
}

void AnimalRetarget::turnChain(const AnimalPose& seen, std::span<const int> from, std::span<const int> to,
                               std::vector<std::optional<Quat>>& turns) const {
    const std::vector<double> theirs = jointFractions(performer_.standing, from);
    const std::vector<double> ours = jointFractions(skeleton_, to);
    for (int i = 0; i < count(to); ++i) {
        const auto [last, next, share] = bracket(theirs, ours[i]);
        turns[to[i]] = seen.turns[from[last]].slerp(share, seen.turns[from[next]]);
    }
}

/// A tail that is modelled hanging lower than the performer holds its own keeps most of that droop.
void AnimalRetarget::pointTail(const AnimalPose& seen, Pose& pose) const {
    constexpr double kDroopKept = 0.75;
    const std::vector<int>& from = performer_.rig.tail;
    if (from.size() < 2 || freeTail_.size() < 2) return;
    const auto droopOf = [](const Skeleton& skeleton, std::span<const int> tail) {
        return -std::asin((skeleton[tail.back()].position() - skeleton[tail.front()].position()).normalized().y());
    };
    const double droop = kDroopKept * std::max(droopOf(skeleton_, freeTail_) - droopOf(performer_.standing, from), 0.0);
    const Quat lowered = fromRotationVector(seen.turns[performer_.rig.hips] * Vec3::UnitX() * -droop);
    const std::vector<double> theirs = jointFractions(performer_.standing, from);
    const std::vector<double> ours = jointFractions(skeleton_, freeTail_);
    const auto placeAt = [&](double fraction) {
        const auto [last, next, share] = bracket(theirs, fraction);
        return mix(seen.joints[from[last]], seen.joints[from[next]], share);
    };
    for (int i = 0; i + 1 < count(freeTail_); ++i)
        turnJoint(skeleton_, freeTail_[i],
                  rotationBetween(posed(pose, freeTail_[i + 1]) - posed(pose, freeTail_[i]),
                                  lowered * (placeAt(ours[i + 1]) - placeAt(ours[i]))),
                  pose);
}

Pose AnimalRetarget::copyAngles(const AnimalPose& seen) const {
    constexpr double kBladeShare = 0.4;  // of the foreleg's swing
    const Tetrapod& from = performer_.rig;
    const Skeleton& standing = performer_.standing;
    std::vector<std::optional<Quat>> turns(skeleton_.size());
    turnChain(seen, axialChain(from.chest, from.neck, from.head), axialChain(rig_.chest, rig_.neck, rig_.head), turns);
    turnChain(seen, axialChain(from.hips, from.spine), axialChain(rig_.hips, rig_.spine), turns);
    const int root = commonAncestor(skeleton_, rig_.hips, rig_.chest);
    for (const int above : chainBelow(skeleton_, -1, root)) turns[above] = turns[root];
    for (int l = 0; l < count(legs_); ++l) {
        const Limb& ours = legs_[l].ours;
        const Limb& theirs = legs_[l].theirs;
        const Quat& trunk = seen.turns[l < 2 ? from.hips : from.chest];
        for (const Station station : {kUpper, kMiddle, kEnd, kDigit}) {
            const int joint = ours.jointAt(station);
            const Quat& frame = joint == ours.foot() ? seen.heading : trunk;
            if (joint >= 0)
                turns[joint] =
                    frame * pitched(twistAngle(frame.conjugate() * seen.turns[theirs.carrierOf(standing, station)],
                                               Vec3::UnitX()));
        }
        if (l < 2 || ours.girdle < 0) continue;
        const Vec3 before = standing[theirs.end].position() - standing[theirs.upper].position();
        const Vec3 now = trunk.conjugate() * (seen.joints[theirs.end] - seen.joints[theirs.upper]);
        turns[ours.girdle] =
            trunk * pitched(kBladeShare * std::sin(twistAngle(rotationBetween(before, now), Vec3::UnitX())));
    }
    Pose pose(skeleton_.size());
    for (int j = 0; j < count(skeleton_); ++j) {
        const Rigid parent = skeleton_[j].parent < 0 ? Rigid() : pose[skeleton_[j].parent];
        const std::optional<Quat>& own = turns[j];
        const Quat turn = own ? *own * body_.conjugate() : parent.rotation;
        pose[j] = {turn, parent * skeleton_[j].position() - turn * skeleton_[j].position()};
    }
    Vec3 shift = Vec3::Zero();
    for (int l = 0; l < count(legs_); ++l) {
        const Leg& leg = legs_[l];
        Vec3 wanted = scale_ * seen.joints[leg.theirs.upper];
        const double stand = standing[leg.theirs.upper].position().y() - standing[leg.theirs.foot()].position().y();
        wanted.y() += skeleton_[leg.ours.upper].position().y() - floor_ - scale_ * (stand + performer_.soles[l]);
        shift += (wanted - posed(pose, leg.ours.upper)) / 4;
    }
    for (Rigid& joint : pose) joint.translation += shift;
    return pose;
}

Vec3 AnimalRetarget::footPlace(const Leg& leg, const Pose& pose, const Vec3& toe) const {
    return toe + pose[leg.ours.foot()].rotation * (skeleton_[leg.ours.foot()].position() - leg.toe);
}

void AnimalRetarget::planTake(int start, int end) {
    constexpr double kSwingTime = 0.03;  // [s] over which a foot's correction fades
    constexpr double kStanceTime = 3;    // [s] over which a planted foot creeps to its best place
    constexpr double kSinkTime = 0.1;    // [s]
    constexpr double kOwnStance = 0.5;   // of how far ahead or behind the model stands its feet
    constexpr double kSlowFoot = 1.2;    // [legs a second]
    constexpr double kRollShare = 0.4;   // of the trunk's speed
    const int frames = end - start;
    std::vector<Vec3> hips;
    const double frameTime = performer_.clip().frameTime;
    std::array<std::vector<Vec3>, 4> toes, theirFeet, roots;  // the last from the toe's place for the foot's joint
    for (int frame = start; frame < end; ++frame) {
        const AnimalPose seen = performer_.pose(frame);
        const Pose pose = copyAngles(seen);
        hips.push_back(posed(pose, rig_.hips));
        for (int l = 0; l < count(legs_); ++l) {
            const auto& [ours, theirs, toe, heel, reach] = legs_[l];
            const Vec3 stance =
                body_.conjugate() * (skeleton_[ours.foot()].position() - skeleton_[ours.upper].position()) -
                scale_ * (performer_.standing[theirs.foot()].position() - performer_.standing[theirs.upper].position());
            const Quat& turn = pose[ours.foot()].rotation;
            Vec3 place = posed(pose, ours.upper) + scale_ * (seen.joints[theirs.foot()] - seen.joints[theirs.upper]) +
                         seen.heading * stance.cwiseProduct(Vec3(kOwnStance, 0, kOwnStance)) +
                         turn * (toe - skeleton_[ours.foot()].position());
            const Vec3& foot =
                theirFeet[l].emplace_back(scale_ * (seen.joints[theirs.foot()] - performer_.soles[l] * Vec3::UnitY()));
            // A foot that rolls onto its toe lifts its joint without leaving the ground.
            const double roll =
                (turn * (skeleton_[ours.foot()].position() - toe)).y() - (skeleton_[ours.foot()].position() - toe).y();
            const double lift = std::max(foot.y() - std::max(roll, 0.0), 0.0);
            place.y() = lift * smoothstep(0.0, 0.05 * reach, lift) + std::max((turn * (toe - heel)).y(), 0.0);
            toes[l].push_back(place);
            roots[l].push_back(posed(pose, ours.upper) - footPlace(legs_[l], pose, Vec3::Zero()));
        }
    }
    const auto stepOf = [&](int l, int f) -> Vec3 {
        return theirFeet[l][std::min(std::max(f, 1), frames - 1)] - theirFeet[l][std::max(f - 1, 0)];
    };
    // In a cycle that stays in place, the ground is what moves.
    Vec3 ground = Vec3::Zero();
    for (const int axis : {0, 2}) {
        std::vector<double> steps{0};
        for (int i = 0; i < 4 * frames; ++i)
            if (theirFeet[i % 4][i / 4].y() < 0.02 * legs_[i % 4].reach) steps.push_back(stepOf(i % 4, i / 4)[axis]);
        std::ranges::sort(steps);
        ground[axis] = steps[steps.size() / 2];
    }
    if (ground.norm() < 0.25 * legs_[0].reach * frameTime) ground.setZero();
    std::vector<Plan> plans(frames, {{}, Vec2::Zero()});
    for (int l = 0; l < count(legs_); ++l) {
        const double reach = legs_[l].reach;
        std::vector<double> ties(frames, 0.0), downs;
        std::vector<Vec3> loads(frames, Vec3::Zero());
        for (int f = 0; f < frames; ++f) {
            // In a gallop a planted foot's joint rolls on quickly, but far more slowly than the trunk passes over it.
            const Vec3 travel = hips[std::min(f + 1, frames - 1)] - hips[std::max(f - 1, 0)];
            const double slow = std::max(kSlowFoot * reach * frameTime, kRollShare * (travel / 2 - ground).norm());
            downs.push_back(smoothstep(0.1, 0.06, theirFeet[l][f].y() / reach) *
                            smoothstep(1.7, 1.0, across(stepOf(l, f) - ground, Vec3::UnitY()).norm() / slow));
            if (f == 0) continue;
            const double swingTie = std::pow(kSwingTime / frameTime, 2);
            ties[f] = swingTie * std::pow(kStanceTime / kSwingTime, 2 * downs[f]);
            const Vec3 slip = across(toes[l][f] - toes[l][f - 1] - ground, Vec3::UnitY());
            loads[f] -= (ties[f] - swingTie) * slip;
            loads[f - 1] += (ties[f] - swingTie) * slip;
        }
        const std::vector<Vec3> shifts = solveSeries(loads, std::vector(frames, 1.0), ties);
        for (int f = 0; f < frames; ++f) {
            const Vec3 leg = roots[l][f] - (plans[f].toes[l] = toes[l][f] + shifts[f]);
            const double aside = std::min(across(leg, Vec3::UnitY()).norm(), 0.6 * reach);
            plans[f].sinks[l / 2] =
                std::max(plans[f].sinks[l / 2], downs[f] * (leg.y() - std::sqrt(reach * reach - aside * aside)));
        }
    }
    // The smoothest curve that is nearly everywhere over the sinking that is needed.
    for (int pair = 0; pair < 2; ++pair) {
        std::vector<double> holds(frames, 0.1), sinks;
        for (int round = 0; round < 8; ++round) {
            std::vector<double> loads(frames);
            for (int f = 0; f < frames; ++f) {
                if (round > 0 && sinks[f] < plans[f].sinks[pair]) holds[f] *= 4;
                loads[f] = holds[f] * plans[f].sinks[pair];
            }
            sinks = solveSeries(loads, holds, std::vector(frames, std::pow(kSinkTime / frameTime, 2)));
        }
        for (int f = 0; f < frames; ++f) plans[f].sinks[pair] = sinks[f];
    }
    plans_.insert(plans_.end(), plans.begin(), plans.end());
}

Pose AnimalRetarget::pose(int frame) const {
    const AnimalPose seen = performer_.pose(frame);
    const Plan& plan = plans_[frame];
    Pose pose = copyAngles(seen);
    const Pose unsunk = pose;
    const Vec3 hips = (posed(pose, rig_.legs[kLeft].upper) + posed(pose, rig_.legs[kRight].upper)) / 2;
    const Vec3 trunk = (posed(pose, rig_.arms[kLeft].upper) + posed(pose, rig_.arms[kRight].upper)) / 2 - hips;
    Rigid sinking = Rigid::about(hips, rotationBetween(trunk, trunk + (plan.sinks[0] - plan.sinks[1]) * Vec3::UnitY()));
    sinking.translation.y() -= plan.sinks[0];
    for (Rigid& joint : pose) joint = sinking * joint;
    for (int l = 0; l < count(legs_); ++l) {
        turnJoint(skeleton_, legs_[l].ours.foot(), sinking.rotation.conjugate(), pose);
        reachWithLeg(skeleton_, legs_[l].ours, l >= 2, body_ * Vec3::UnitX(), footPlace(legs_[l], unsunk, plan.toes[l]),
                     pose);
    }
    pointTail(seen, pose);
    return pose;
}

}  // namespace sinew
