#include "engine/animation/firing.hpp"

namespace sinew {

/// Each point of skin stands for the wedge of flesh between it and the middle of the body beneath it.
void Firing::weighJoints(const Figure& figure) {
    constexpr double kDensity = 1000;
    const TriangleMesh& skin = figure.skin.mesh();
    const std::vector<float> areas = pointAreas(skin.points, skin.triangles);
    std::vector<double> jointAreas(skeleton_.size(), 1e-12);
    centres_.assign(skeleton_.size(), Vec3::Zero());
    for (int p = 0; p < count(areas); ++p) {
        for (const Influence& influence : figure.character.weights[p]) {
            jointAreas[influence.joint] += areas[p] * influence.weight;
            centres_[influence.joint] += areas[p] * influence.weight * skin.points[p].cast<double>();
        }
    }
    for (int j = 0; j < count(skeleton_); ++j) {
        centres_[j] /= jointAreas[j];
        const double depth = std::max(-figure.skin.nearest(centres_[j].cast<float>()).distance, 0.0F);
        masses_.push_back(kDensity * jointAreas[j] * 0.6 * depth);
    }
}

Firing::Firing(const Figure& figure, const Anatomy& anatomy)
    : skeleton_(figure.character.skeleton), strengths_(skeleton_.size(), 1e-9), size_(figure.size) {
    constexpr double kPeakStress = 0.6e6;  // [Pa]
    constexpr double kPullingShare = 0.3;  // of the muscles around a joint, in any one direction
    weighJoints(figure);
    const Humanoid& humanoid = figure.humanoid;
    if (humanoid.isComplete())
        supports_ = {humanoid.legs[kLeft].end, humanoid.legs[kRight].end, humanoid.arms[kLeft].end,
                     humanoid.arms[kRight].end};

    const std::vector<Vec3> joints = jointPositions(skeleton_);
    const Pose bind(skeleton_.size());
    std::vector<std::vector<BeamNode>> restPaths;
    for (const Muscle& muscle : anatomy.muscles) {
        const std::vector<BeamNode>& paths = restPaths.emplace_back(muscle.restPaths());
        double belly = 0;
        for (const float share : muscle.belly) belly += share / static_cast<double>(muscle.sectionCount());
        Pull& pull = pulls_.emplace_back(Pull{{}, muscle.length(paths), belly * muscle.length(paths), 0});
        const int middle = count(muscle.strands) / 2;
        const Weights& weights = muscle.strands[middle].weights;
        const int origin = figure.deformJoints.jointOf(weights[0][0].joint);
        const int insertion = figure.deformJoints.jointOf(weights[muscle.rows() - 1][0].joint);
        const std::span inner = std::span(paths).subspan(middle * std::size_t(muscle.rows()) + 1, muscle.rows() - 2);
        for (const int end : {origin, insertion}) {
            for (const int joint : chainBelow(skeleton_, commonAncestor(skeleton_, origin, insertion), end)) {
                const auto nearest = std::ranges::min_element(
                    inner, {}, [&](const BeamNode& node) { return (node.position - joints[joint]).norm(); });
                pull.levers.push_back(
                    {joint, static_cast<int>(&*nearest - paths.data()), end == insertion ? 1.0 : -1.0});
                strengths_[joint] += kPullingShare * kPeakStress * muscle.restVolume() / pull.restLength *
                                     momentArm(pull.levers.back(), paths, joints).norm();
            }
        }
    }
    const JointEfforts standing = efforts({bind, bind, bind}, 1);
    for (int m = 0; m < count(pulls_); ++m)
        pulls_[m].restLoad = std::max(loadOn(pulls_[m], restPaths[m], joints, standing), 0.0);
}

JointEfforts Firing::efforts(const std::array<Pose, 3>& poses, double interval) const {
    const int jointCount = count(skeleton_);
    const std::vector<Vec3> joints = jointPositions(skeleton_, poses[1]);
    JointEfforts result{std::vector<Vec3>(jointCount), std::vector<Vec3>(jointCount)};
    std::vector<Vec3> forces(jointCount);
    Vec3 total = Vec3::Zero();
    Vec3 totalMoment = Vec3::Zero();  // about the first joint
    for (int j = 0; j < jointCount; ++j) {
        const Vec3 centre = poses[1][j] * centres_[j];
        const Vec3 acceleration =
            (poses[0][j] * centres_[j] - 2 * centre + poses[2][j] * centres_[j]) / (interval * interval);
        forces[j] = masses_[j] * (acceleration + kGravity * Vec3::UnitY());
        result.moments[j] = (centre - joints[j]).cross(forces[j]);
        result.spins[j] = toRotationVector(poses[2][j].rotation * poses[0][j].rotation.conjugate()) / (2 * interval);
        total += forces[j];
        totalMoment += (centre - joints[0]).cross(forces[j]);
    }

    double lowest = std::numeric_limits<double>::max();
    for (const int joint : supports_) lowest = std::min(lowest, joints[joint].y());
    const auto bearing = [&](int joint) { return smoothstep(0.12 * size_, 0.0, joints[joint].y() - lowest); };
    double bearings = 0;
    for (const int joint : supports_) bearings += bearing(joint);
    for (const int joint : supports_) {
        if (total.y() <= 0) break;
        // The floor pushes where it leaves no moment on the whole body, as far as the foot reaches.
        const Vec3 lever = joints[joint] - joints[0];
        const Vec3 toBalance = Vec3::UnitY().cross(totalMoment - lever.cross(total)) / (total.y() + 1);
        const Vec3 toes = across(poses[1][joint] * centres_[joint] - joints[joint], Vec3::UnitY());
        const Vec3 pressed = toes * std::clamp(toBalance.dot(toes) / (toes.squaredNorm() + 1e-4), 0.0, 2.5);
        const Vec3 push = total * bearing(joint) / bearings * smoothstep(0.0, 0.5, total.normalized().y());
        forces[joint] -= push;
        result.moments[joint] -= pressed.cross(push);
    }
    for (int j = jointCount - 1; j >= 0; --j) {
        const int parent = skeleton_[j].parent;
        if (parent < 0) continue;
        forces[parent] += forces[j];
        result.moments[parent] += result.moments[j] + (joints[j] - joints[parent]).cross(forces[j]);
        result.spins[j] -= result.spins[parent];
    }
    return result;
}

/// The moment about the joint of one newton of tension [m].
Vec3 Firing::momentArm(const Lever& lever, std::span<const BeamNode> paths, std::span<const Vec3> joints) {
    return lever.sign *
           pathTangent(paths, lever.section).normalized().cross(paths[lever.section].position - joints[lever.joint]);
}

double Firing::loadOn(const Pull& pull, std::span<const BeamNode> paths, std::span<const Vec3> joints,
                      const JointEfforts& efforts) const {
    double needed = 0;
    double available = 1e-12;
    for (const Lever& lever : pull.levers) {
        const Vec3 arm = momentArm(lever, paths, joints);
        needed += efforts.moments[lever.joint].dot(arm) / strengths_[lever.joint];
        available += arm.norm() + 0.003 * size_;
    }
    return needed / available;
}

double Firing::excitation(const Muscle& muscle, int index, std::span<const BeamNode> paths,
                          std::span<const Vec3> joints, const JointEfforts& efforts) const {
    const Pull& pull = pulls_[index];
    if (pull.bellyLength == 0) return 0;
    double speed = 0;  // belly lengths a second
    for (const Lever& lever : pull.levers)
        speed += efforts.spins[lever.joint].dot(momentArm(lever, paths, joints)) / pull.bellyLength;
    const auto saturating = [](double value, double half) { return value > 0 ? value / (value + half) : 0.0; };
    const double byLength = 0.5 * smoothstep(0.0, 0.4, (pull.restLength - muscle.length(paths)) / pull.bellyLength);
    const double bySpeed = 0.7 * saturating(speed, 1.5);
    const double byLoad = saturating(loadOn(pull, paths, joints, efforts) - pull.restLoad, 0.35);
    return 1 - (1 - byLength) * (1 - bySpeed) * (1 - byLoad);
}

}  // namespace sinew
