#include "engine/animation/inverse_dynamics.hpp"

#include "engine/content/joint_segments.hpp"

namespace sinew {

/// An animal stops each foot about this many times harder than a person does, in its ordinary gaits.
constexpr double kStrideOverStep = 2;

/// Each point of skin stands for the wedge of flesh between it and its bone. A joint's flesh becomes two masses, which
/// have its spread along the bone.
void InverseDynamics::weigh(const Figure& figure) {
    constexpr double kDensity = 1000;  // [kg/m^3]
    const TriangleMesh& skin = figure.skin.mesh();
    const std::vector<float> areas = pointAreas(skin.points, skin.triangles);
    const JointSegments segments(skeleton_);
    std::vector<Eigen::Matrix4d> moments(skeleton_.size(), Eigen::Matrix4d::Zero());
    for (int p = 0; p < count(areas); ++p) {
        const Eigen::Vector4d point = skin.points[p].cast<double>().homogeneous();
        for (const auto& [joint, weight] : figure.character.weights[p])
            moments[joint] +=
                areas[p] * weight * segments.distance(joint, point.head<3>()) / 2 * point * point.transpose();
    }
    double volume = 1e-30;
    for (const Eigen::Matrix4d& own : moments) volume += own(3, 3);
    // Wedges overlap at joints, so where the skin is closed its own volume is the better measure.
    const double share = std::clamp(std::abs(enclosedVolume(skin.points, skin.triangles)) / volume, 0.5, 1.0);
    for (int j = 0; j < count(skeleton_); ++j) {
        if (moments[j](3, 3) <= 0) continue;
        const Eigen::Matrix4d mean = moments[j] / moments[j](3, 3);
        const Vec3 centre = mean.col(3).head<3>();
        const Vec3 axis = (centre - skeleton_[j].position()).normalized();
        const double variance = axis.dot(mean.topLeftCorner<3, 3>() * axis) - std::pow(axis.dot(centre), 2);
        for (const double way : {-1.0, 1.0})
            masses_.push_back(
                {j, centre + way * std::sqrt(std::max(variance, 0.0)) * axis, kDensity * share * moments[j](3, 3) / 2});
        mass_ += 2 * masses_.back().mass;
    }
}

/// The four corners of the underside of a hand or foot, drawn in to where pressure can centre.
void InverseDynamics::addSole(const Figure& figure, int end) {
    constexpr double kInset = 0.05;
    const Quat facing = bodyFrame(skeleton_, figure.tetrapod);
    std::vector<Vec3> points;
    for (int p = 0; p < figure.weights.size(); ++p)
        if (figure.isSkin[p] && isWithin(skeleton_, figure.deformJoints.jointOf(figure.weights[p][0].joint), end))
            points.emplace_back(figure.character.surface.points[p].cast<double>());
    if (points.empty()) points.push_back(skeleton_[end].position());
    Vec3 middle = Vec3::Zero();
    for (const Vec3& way : {Vec3(-1, -2, -1), Vec3(1, -2, -1), Vec3(-1.5, -2, 1), Vec3(1.5, -2, 1)}) {
        supports_.push_back(
            {end, std::ranges::max(points, {}, [&](const Vec3& point) { return point.dot(facing * way); }), 0});
        middle += supports_.back().position / 4;
    }
    for (Support& corner : std::span(supports_).last(4)) corner.position = mix(corner.position, middle, kInset);
}

InverseDynamics::InverseDynamics(const Figure& figure)
    : skeleton_(figure.character.skeleton),
      size_(figure.size),
      brakingScale_(figure.tetrapod.isOnAllFours ? kStrideOverStep * std::max(figure.size, 1.0) : 1) {
    constexpr double kRootLead = 0.03;  // [adult m]; extensors of the hip and the elbow work through most of the stance
    weigh(figure);
    const Tetrapod& rig = figure.tetrapod;
    const auto addJoint = [&](int joint) {
        const Vec3& position = skeleton_[joint].position();
        supports_.push_back({joint, position, std::abs(figure.skin.nearest(position.cast<float>()).distance)});
    };
    for (const Limb& limb : rig.limbs()) {
        if (limb.end >= 0) limbEnds_.push_back(limb.end);
        if (!rig.isComplete()) continue;
        const std::size_t first = supports_.size();
        addSole(figure, rig.isOnAllFours ? limb.foot() : limb.end);
        addJoint(limb.middle);
        addJoint(limb.upper);
        for (const LimbType type : {LimbType::Arm, LimbType::Leg})
            for (const Side side : kSides)
                if (const auto& own = figure.deformJoints.limb(type, side);
                    rig.isOnAllFours && own.joints.upper == limb.upper)
                    for (Support& support : std::span(supports_).subspan(first)) {
                        support.rootJoint = own.base;
                        support.root = own.root + kRootLead * size_ * (bodyFrame(skeleton_, rig) * Vec3::UnitZ());
                    }
    }
}

Vec3 InverseDynamics::groundVelocity(const Motion& motion) const {
    constexpr int kSamples = 101;
    constexpr double kInterval = 0.03;  // [s]
    if (skeleton_.empty() || motion.duration() <= kInterval) return Vec3::Zero();
    // A figure with nothing to stand on travels with its root.
    const std::vector<Support> supports =
        supports_.empty() ? std::vector{Support{0, skeleton_[0].position(), 0}} : supports_;
    std::vector<Vec3> samples;  // the lowest support's velocity along x, its height, and its velocity along z
    for (int i = 0; i < kSamples; ++i) {
        const double time = (motion.duration() - kInterval) * i / (kSamples - 1);
        const Pose now = toPose(skeleton_, motion.sample(motion.takeAt(time), time));
        const Pose next = toPose(skeleton_, motion.sample(motion.takeAt(time), time + kInterval));
        const auto heightOf = [&](const Support& s) { return (now[s.joint] * s.position).y() - s.radius; };
        const Support lowest = std::ranges::min(supports, {}, heightOf);
        const Vec3 velocity = (next[lowest.joint] * lowest.position - now[lowest.joint] * lowest.position) / kInterval;
        samples.emplace_back(velocity.x(), heightOf(lowest), velocity.z());
    }
    const auto median = [&](int axis) {
        const auto middle = samples.begin() + count(samples) / 2;
        std::ranges::nth_element(samples, middle, {}, [&](const Vec3& sample) { return sample[axis]; });
        return (*middle)[axis];
    };
    // A runner is in the air for half of the time.
    std::erase_if(samples, [height = median(1)](const Vec3& sample) { return sample.y() > height; });
    return {median(0), 0, median(2)};
}

double InverseDynamics::floorUnder(const Pose& pose) const {
    double floor = std::numeric_limits<double>::max();
    for (const auto& [joint, position, radius, rootJoint, limbRoot] : supports_)
        floor = std::min(floor, (pose[joint] * position).y() - radius);
    return floor;
}

std::vector<Vec3> InverseDynamics::groundForces(const std::array<Pose, 3>& poses, double interval,
                                                const Vec3& groundVelocity, const Vec3& centreOfMass,
                                                const Vec3& force) const {
    // A support this high, or this quick, takes a third of what one at rest on the ground does. A sole rolls from heel
    // to toe, but a paw or a hoof is either down or up.
    const bool hasSoles = supports_.empty() || supports_[0].rootJoint < 0;
    const double clearance = (hasSoles ? 0.04 : 0.015) * size_;  // [m]
    const double slip = hasSoles ? 1.0 : 0.6;                    // [m/s]
    constexpr double kLift = 0.15;                               // [m/s], of the joint above it
    constexpr double kAirborne = 9;  // the cost at which even the likeliest support is off the ground
    // The weight of giving the force's direction, against that of sharing it evenly. Struts have little say in it.
    const double balance = hasSoles ? 30 : 1;
    constexpr int kSweeps = 40;
    std::vector<Vec3> ways;
    std::vector<double> costs;
    const double floor = floorUnder(poses[1]);
    for (const auto& [joint, position, radius, rootJoint, limbRoot] : supports_) {
        const Vec3 point = poses[1][joint] * position;
        const Vec3 velocity =
            (poses[2][joint] * position - poses[0][joint] * position) / (2 * interval) - groundVelocity;
        // A foot whose heel is rising is on its way off the ground.
        const Vec3& root = skeleton_[joint].position();
        const double rising = std::max((poses[2][joint] * root - poses[0][joint] * root).y(), 0.0) / (2 * interval);
        costs.push_back(rising / kLift + std::pow((point.y() - radius - floor) / clearance, 2) +
                        velocity.norm() / slip);
        const Vec3 toCentre = (rootJoint < 0 ? centreOfMass : poses[1][rootJoint] * limbRoot) - point;
        ways.emplace_back(toCentre / std::max(toCentre.y(), toCentre.norm() / 2 + 1e-9));
    }
    const double least = costs.empty() ? 0 : std::ranges::min(costs);
    for (double& cost : costs) cost = std::exp(std::min(cost - least, 30.0));

    // Least squares with no pulling, by coordinate descent.
    std::vector<double> pushes(supports_.size(), 0.0);
    Vec3 lacking = force;
    for (int i = 0; i < kSweeps * count(pushes); ++i) {
        const int s = i % count(pushes);
        lacking += pushes[s] * ways[s];
        const double wanted = std::max(ways[s].dot(lacking) / (ways[s].squaredNorm() + costs[s] / balance), 0.0);
        pushes[s] = mix(pushes[s], wanted, 0.5);
        lacking -= pushes[s] * ways[s];
    }
    const double borne = std::max(force.y(), 0.0) / (force.y() - lacking.y() + 1e-9);
    const double gain = std::clamp(borne, 0.0, 2.0) * smoothstep(kAirborne, kAirborne / 3, least);
    for (int s = 0; s < count(ways); ++s) ways[s] *= pushes[s] * gain;
    return ways;
}

JointEfforts InverseDynamics::efforts(const std::array<Pose, 3>& poses, double interval,
                                      const Vec3& groundVelocity) const {
    constexpr double kBlow = 3.3;
    const int jointCount = count(skeleton_);
    const Pose& pose = poses[1];
    const std::vector<Vec3> joints = jointPositions(skeleton_, pose);
    JointEfforts result{std::vector<Vec3>(jointCount, Vec3::Zero()), std::vector<double>(jointCount, 0.0),
                        std::vector<double>(jointCount, 0.0), std::vector<double>(jointCount, 0.0)};
    std::vector<Vec3> forces(jointCount, Vec3::Zero());
    const auto apply = [&](int joint, const Vec3& point, const Vec3& force) {
        forces[joint] += force;
        result.moments[joint] += (point - joints[joint]).cross(force);
    };
    Vec3 total = Vec3::Zero();
    Vec3 centreOfMass = Vec3::Zero();
    for (const auto& [joint, position, mass] : masses_) {
        const Vec3 point = pose[joint] * position;
        const Vec3 acceleration =
            (poses[0][joint] * position - 2 * point + poses[2][joint] * position) / (interval * interval);
        apply(joint, point, mass * (acceleration + kGravity * Vec3::UnitY()));
        total += mass * (acceleration + kGravity * Vec3::UnitY());
        centreOfMass += mass / mass_ * point;
    }
    const std::vector<Vec3> pushes = groundForces(poses, interval, groundVelocity, centreOfMass, total);
    for (int s = 0; s < count(pushes); ++s) {
        apply(supports_[s].joint, pose[supports_[s].joint] * supports_[s].position, -pushes[s]);
        result.bearing[supports_[s].joint] += pushes[s].y() / (mass_ * kGravity);
    }
    for (const int end : limbEnds_) {
        const auto speedFrom = [&](int i) {
            return ((poses[i + 1][end] * skeleton_[end].position() - poses[i][end] * skeleton_[end].position()) /
                        interval -
                    groundVelocity)
                .norm();
        };
        // The ground stops a foot. A blow, well above it, has only its own muscles to rely on.
        const double aloft = supports_.empty() ? 0 : smoothstep(0.4, 0.9, (joints[end].y() - floorUnder(pose)) / size_);
        result.aloft[end] = aloft;
        result.braking[end] =
            (1 + kBlow * aloft) * std::max(speedFrom(0) - speedFrom(1), 0.0) / interval / brakingScale_;
    }

    std::vector<double> carried(jointCount, 0.0);
    for (const PointMass& each : masses_) carried[each.joint] += each.mass;
    for (int j = jointCount - 1; j >= 0; --j) {
        const int parent = skeleton_[j].parent;
        if (parent < 0) continue;
        apply(parent, joints[j], forces[j]);
        result.moments[parent] += result.moments[j];
        result.moments[j] = pose[parent].rotation.conjugate() * result.moments[j];
        result.braking[parent] = std::max(result.braking[parent], result.braking[j]);
        result.aloft[parent] = std::max(result.aloft[parent], result.aloft[j]);
        result.bearing[parent] += result.bearing[j];
        carried[parent] += carried[j];
        // A finger or a jaw is too little of the body to wake it, and a root only places it.
        if (carried[j] > 0.004 * mass_ && carried[j] < 0.95 * mass_)
            result.departure = std::max(result.departure, pose[parent].rotation.angularDistance(pose[j].rotation));
    }
    return result;
}

}  // namespace sinew
