#include "solvers/geometry/mirror_warp.hpp"

#include <Eigen/LU>

namespace sinew {
namespace {

Eigen::MatrixXd solveBordered(const Eigen::MatrixXd& kernel, const Eigen::MatrixXd& border,
                              const Eigen::MatrixXd& values) {
    const Eigen::Index size = kernel.rows() + border.cols();
    Eigen::MatrixXd system = Eigen::MatrixXd::Zero(size, size);
    system.topLeftCorner(kernel.rows(), kernel.cols()) = kernel;
    system.topRightCorner(border.rows(), border.cols()) = border;
    system.bottomLeftCorner(border.cols(), border.rows()) = border.transpose();
    Eigen::MatrixXd right = Eigen::MatrixXd::Zero(size, values.cols());
    right.topRows(values.rows()) = values;
    return system.partialPivLu().solve(right);
}

}  // namespace

MirrorWarp::MirrorWarp(std::span<const Vec3> from, std::span<const Vec3> to, double softness)
    : softness_(softness), centres_(from.size(), 3) {
    constexpr double kSmoothing = 0.15;  // of `softness`
    const int size = count(from);
    for (int i = 0; i < size; ++i) centres_.row(i) = from[i];
    Eigen::MatrixXd odd(size, size), even(size, size), border(size, 3), places(size, 3);
    for (int i = 0; i < size; ++i) {
        const Eigen::ArrayXd own = distances(from[i]);
        const Eigen::ArrayXd mirrored = distances({-from[i].x(), from[i].y(), from[i].z()});
        odd.row(i) = own - mirrored;
        even.row(i) = own + mirrored;
        odd(i, i) -= kSmoothing * softness;
        even(i, i) -= kSmoothing * softness;
        border.row(i) << 1, from[i].y(), from[i].z();
        places.row(i) = to[i];
    }
    odd_ = solveBordered(odd, centres_.col(0), places.col(0));
    even_ = solveBordered(even, border, places.rightCols(2));
}

Eigen::ArrayXd MirrorWarp::distances(const Vec3& point) const {
    return ((centres_.col(0) - point.x()).square() + (centres_.col(1) - point.y()).square() +
            (centres_.col(2) - point.z()).square() + softness_ * softness_)
        .sqrt();
}

Vec3 MirrorWarp::operator()(const Vec3& point) const {
    const Eigen::Index size = centres_.rows();
    const Eigen::ArrayXd own = distances(point);
    const Eigen::ArrayXd mirrored = distances({-point.x(), point.y(), point.z()});
    Vec3 placed(odd_.head(size).dot((own - mirrored).matrix()) + odd_[size] * point.x(), 0, 0);
    for (int axis = 0; axis < 2; ++axis)
        placed[axis + 1] = even_.col(axis).head(size).dot((own + mirrored).matrix()) +
                           even_.col(axis).tail<3>().dot(Vec3(1, point.y(), point.z()));
    return placed;
}

}  // namespace sinew
