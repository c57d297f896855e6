/// A smooth map of space that takes given points to given places, and is symmetric about x = 0: multiquadric radial
/// basis functions (Hardy 1971) over an affine map.
#pragma once

#include "solvers/math.hpp"

namespace sinew {

class MirrorWarp {
public:
    /// Both lists are of one side. Points nearer together than `softness` share their say.
    MirrorWarp(std::span<const Vec3> from, std::span<const Vec3> to, double softness);

    [[nodiscard]] Vec3 operator()(const Vec3& point) const;

private:
    /// From `point` to each centre, softened.
    [[nodiscard]] Eigen::ArrayXd distances(const Vec3& point) const;

    double softness_;
    Eigen::ArrayX3d centres_;
    Eigen::VectorXd odd_;   ///< gives x: by centre, and then for x
    Eigen::MatrixXd even_;  ///< gives y and z: by centre, and then for 1, y and z
};

}  // namespace sinew
