#include "engine/animation/pose_fit.hpp"

#include <Eigen/SVD>
#include <map>

namespace sinew {
namespace {

using Matrix34 = Eigen::Matrix<double, 3, 4>;

double firmness(double weight) { return std::pow(weight, 6); }

Matrix34 matrixOf(const Rigid& rigid) {
    Matrix34 matrix;
    matrix << rigid.rotation.toRotationMatrix(), rigid.translation;
    return matrix;
}

/// Procrustes' problem: `moments` is the sum of p p^T and `targets` that of q p^T, with p homogeneous.
struct Alignment {
    Alignment(const Eigen::Matrix4d& moments, const Matrix34& targets)
        : from(moments.col(3).head<3>() / moments(3, 3)),
          to(targets.col(3) / moments(3, 3)),
          covariance(targets.leftCols<3>() - targets.col(3) * from.transpose()) {}

    [[nodiscard]] Rigid with(const Quat& rotation) const { return {rotation, to - rotation * from}; }

    [[nodiscard]] Rigid solve() const {
        const Eigen::JacobiSVD<Mat3> svd(covariance, Eigen::ComputeFullU | Eigen::ComputeFullV);
        const Vec3 signs(1, 1, (svd.matrixU() * svd.matrixV().transpose()).determinant());
        return with(Quat(Mat3(svd.matrixU() * signs.asDiagonal() * svd.matrixV().transpose())).normalized());
    }

    /// One Newton step, which is far quicker where `start` is near.
    [[nodiscard]] Rigid refine(const Quat& start) const {
        const Mat3 m = covariance * start.toRotationMatrix().transpose();
        const Mat3 curvature = m.trace() * Mat3::Identity() - (m + m.transpose()) / 2;
        const Vec3 turn = curvature.inverse() * Vec3(m(2, 1) - m(1, 2), m(0, 2) - m(2, 0), m(1, 0) - m(0, 1));
        const bool isNear = m.trace() > 0 && curvature.determinant() > 0 && turn.norm() < 0.2;
        return isNear ? with((fromRotationVector(turn) * start).normalized()) : solve();
    }

    Vec3 from;
    Vec3 to;
    Mat3 covariance;
};

}  // namespace

PoseFit::PoseFit(const Skeleton& skeleton, std::vector<Vec3f> rest, Weights weights)
    : rest_(std::move(rest)),
      weights_(std::move(weights)),
      own_(skeleton.size(), Moments::Zero()),
      shared_(skeleton.size()),
      firm_(own_) {
    constexpr double kJointSpring = 0.02;  // in points
    constexpr double kTurnSpring = 1e-9;   // likewise, at the figure's size from the joint
    std::map<std::pair<int, int>, Moments> pairs;
    const auto add = [&](int a, int b, const Moments& moments) {
        (a == b ? own_[a] : pairs.try_emplace({a, b}, Moments::Zero()).first->second) += moments;
    };
    for (int p = 0; p < count(rest_); ++p) {
        const Eigen::Vector4d point = rest_[p].cast<double>().homogeneous();
        const Moments moments = point * point.transpose();
        for (const Influence& a : weights_[p]) {
            firm_[a.joint] += firmness(a.weight) * moments;
            for (const Influence& b : weights_[p])
                add(a.joint, b.joint, static_cast<double>(a.weight) * b.weight * moments);
        }
    }
    const double size = boundsOf(rest_).diagonal().norm();
    for (int j = 0; j < count(skeleton); ++j) {
        const int parent = parents_.emplace_back(skeleton[j].parent);
        if (parent < 0) continue;
        const Eigen::Vector4d joint = skeleton[j].position().homogeneous();
        Moments spring = kJointSpring * joint * joint.transpose();
        spring.diagonal().head<3>().array() += kTurnSpring * size * size;
        for (const int a : {j, parent})
            for (const int b : {j, parent}) add(a, b, a == b ? spring : Moments(-spring));
    }
    for (const auto& [joints, moments] : pairs) shared_[joints.first].emplace_back(joints.second, moments);
}

Pose PoseFit::fit(std::span<const Vec3f> posed) const {
    constexpr int kMostSweeps = 200;
    constexpr double kFewestPoints = 2;
    const int joints = count(parents_);
    const Vec3 origin = posed[0].cast<double>();
    std::vector<Transform> targets(joints, Transform::Zero());
    std::vector<Transform> firmTargets = targets;
    for (int p = 0; p < count(rest_); ++p) {
        const Transform outer = (posed[p].cast<double>() - origin) * rest_[p].cast<double>().homogeneous().transpose();
        for (const auto& [joint, weight] : weights_[p]) {
            targets[joint] += weight * outer;
            firmTargets[joint] += firmness(weight) * outer;
        }
    }
    // A joint starts from the points that it nearly owns, or else as its parent, or else as the joint with the most.
    Pose pose(joints);
    int firmest = 0;
    for (int j = 0; j < joints; ++j)
        if (firm_[j](3, 3) > firm_[firmest](3, 3)) firmest = j;
    for (int j = 0; j < joints && firm_[firmest](3, 3) > 0; ++j) {
        const int guide = firm_[j](3, 3) >= kFewestPoints ? j : firmest;
        pose[j] =
            guide != j && parents_[j] >= 0 ? pose[parents_[j]] : Alignment(firm_[guide], firmTargets[guide]).solve();
    }
    std::vector<Transform> matrices(joints);
    std::ranges::transform(pose, matrices.begin(), matrixOf);
    for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
        double change = 0;
        for (int j = 0; j < joints; ++j) {
            if (own_[j](3, 3) <= 0) continue;
            Transform left = targets[j];
            for (const auto& [other, moments] : shared_[j]) left -= matrices[other] * moments;
            pose[j] = Alignment(own_[j], left).refine(pose[j].rotation);
            const Transform matrix = matrixOf(pose[j]);
            change = std::max(change, (matrix - matrices[j]).squaredNorm());
            matrices[j] = matrix;
        }
        if (change < 1e-12) break;
    }
    for (Rigid& joint : pose) joint.translation += origin;
    return pose;
}

}  // namespace sinew
