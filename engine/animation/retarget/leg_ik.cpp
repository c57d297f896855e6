#include "engine/animation/retarget/leg_ik.hpp"

#include "engine/animation/retarget/limb_turn.hpp"

namespace sinew {
namespace {

struct LegHinge {
    int joint;
    double compliance;
    double way;  ///< 1 if it flexes by swinging what is below it back, -1 if forward, and 0 if it swings freely
};

std::vector<LegHinge> hingesOf(const Limb& leg, bool isFore) {
    std::vector<LegHinge> hinges;
    for (const Station station : {kUpper, kMiddle, kEnd}) {
        const int joint = leg.jointAt(station);
        if (joint < 0 || joint == leg.foot()) continue;
        // A carpus locks under weight.
        const double compliance = station == kEnd && isFore ? 0.25 : 1;
        hinges.push_back({joint, compliance, hinges.empty() ? 0.0 : (station == kMiddle) == isFore ? -1 : 1});
    }
    return hinges;
}

}  // namespace

/// Damped least squares (Wampler 1986).
void reachWithLeg(const Skeleton& skeleton, const Limb& leg, bool isFore, const Vec3& left, const Vec3& place,
                  Pose& pose) {
    constexpr int kIterations = 16;
    constexpr double kLeastBend = 4 * kDegree;  // so that a straight leg knows which way to fold
    constexpr double kDamping = 0.03;           // of the leg's length
    const auto at = [&](int joint) { return pose[joint] * skeleton[joint].position(); };
    const std::vector<LegHinge> hinges = hingesOf(leg, isFore);
    const Quat foot = pose[leg.foot()].rotation;
    for (int iteration = 0; iteration < kIterations; ++iteration) {
        const Vec3 axis = pose[leg.upper].rotation * left;
        std::vector<std::pair<int, Vec3>> freedoms{
            {leg.upper, axis.cross(at(leg.foot()) - at(leg.upper)).normalized()}};
        for (int h = 0; h < count(hinges); ++h) {
            const auto& [joint, compliance, way] = hinges[h];
            freedoms.emplace_back(joint, std::sqrt(compliance) * axis);
            if (h == 0) continue;
            const Vec3 in = at(joint) - at(hinges[h - 1].joint);
            const Vec3 out = at(h + 1 < count(hinges) ? hinges[h + 1].joint : leg.foot()) - at(joint);
            const double bend = way * std::atan2(axis.dot(in.cross(out)), across(in, axis).dot(out));
            const double least = compliance < 1 ? -2 * kLeastBend : kLeastBend;
            if (bend < least) turnJoint(skeleton, joint, fromRotationVector(way * (least - bend) * axis), pose);
        }
        Mat3 system = std::pow(kDamping * leg.length(skeleton), 2) * Mat3::Identity();
        std::vector<Vec3> columns;
        for (const auto& [joint, about] : freedoms) {
            columns.push_back(about.cross(at(leg.foot()) - at(joint)));
            system += columns.back() * columns.back().transpose();
        }
        Vec3 error = place - at(leg.foot());
        error *= std::min(0.08 * leg.length(skeleton) / (error.norm() + 1e-12), 1.0);
        const Vec3 force = system.inverse() * error;
        for (int f = count(freedoms) - 1; f >= 0; --f)
            turnJoint(skeleton, freedoms[f].first, fromRotationVector(columns[f].dot(force) * freedoms[f].second),
                      pose);
    }
    turnJoint(skeleton, leg.foot(), (foot * pose[leg.foot()].rotation.conjugate()).normalized(), pose);
}

}  // namespace sinew
