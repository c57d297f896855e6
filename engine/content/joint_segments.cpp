#include "engine/content/joint_segments.hpp"

namespace sinew {

JointSegments::JointSegments(const Skeleton& skeleton) : starts_(jointPositions(skeleton)), ends_(skeleton.size()) {
    for (int j = count(skeleton) - 1; j >= 0; --j) {
        const int parent = skeleton[j].parent;
        if (ends_[j].empty()) ends_[j].push_back(mix(starts_[parent < 0 ? j : parent], starts_[j], 1.5));
        if (parent >= 0) ends_[parent].push_back(starts_[j]);
    }
}

JointSegments::JointSegments(const Skeleton& skeleton, std::span<const Vec3f> points, const Weights& weights)
    : JointSegments(skeleton) {
    std::vector<Eigen::Vector4d> sums(skeleton.size(), Eigen::Vector4d::Zero());
    for (int p = 0; p < count(points); ++p)
        for (const auto& [joint, weight] : weights[p]) sums[joint] += weight * points[p].cast<double>().homogeneous();
    for (int j = 0; j < count(skeleton); ++j)
        if (skeleton[j].parent >= 0) sums[skeleton[j].parent].setZero();
    for (int j = 0; j < count(skeleton); ++j)
        if (sums[j].w() > 0) ends_[j] = {mix(starts_[j], Vec3(sums[j].hnormalized()), 1.9)};
}

Vec3 JointSegments::nearest(int joint, const Vec3& point) const {
    Vec3 best = starts_[joint];
    for (const Vec3& end : ends_[joint]) {
        const Vec3 on = mix(starts_[joint], end, segmentFraction(point, starts_[joint], end));
        if ((on - point).squaredNorm() < (best - point).squaredNorm()) best = on;
    }
    return best;
}

}  // namespace sinew
