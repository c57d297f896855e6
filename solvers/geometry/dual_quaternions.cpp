#include "solvers/geometry/dual_quaternions.hpp"

namespace sinew {

DualQuaternions::DualQuaternions(std::span<const Rigid> pose) : parts_(pose.size()) {
    for (int j = 0; j < count(pose); ++j) {
        const Vec3 half = pose[j].translation / 2;
        parts_[j] << pose[j].rotation.coeffs(), (Quat(0, half.x(), half.y(), half.z()) * pose[j].rotation).coeffs();
    }
}

Rigid DualQuaternions::blend(std::span<const Influence> influences) const {
    if (influences.empty()) return {};
    Eigen::Matrix<double, 4, 2> parts = sum(influences);
    parts /= parts.col(0).norm();
    const Quat real(parts.col(0));
    return {real, 2 * (Quat(parts.col(1)) * real.conjugate()).vec()};
}

}  // namespace sinew
