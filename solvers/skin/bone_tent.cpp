#include "solvers/skin/bone_tent.hpp"

#include <Eigen/Eigenvalues>

namespace sinew {
namespace {

constexpr float kSkirt = 4;  // rims, over which the skin comes back to its own level

}  // namespace

BoneTent::BoneTent(std::span<const Vec3f> bone, const Shape& shape, std::span<const Vec3f> skin,
                   std::span<const Vec3f> normals)
    : shape_(shape) {
    const Eigen::Map<const Eigen::Matrix3Xf> cloud(bone[0].data(), 3, count(bone));
    centre_ = cloud.rowwise().mean();
    const Eigen::Matrix3Xf spread = cloud.colwise() - centre_;
    Eigen::SelfAdjointEigenSolver<Mat3f> modes;
    const Mat3f axes = modes.computeDirect(spread * spread.transpose()).eigenvectors();
    const auto nearest = std::ranges::min_element(skin, {}, [&](const Vec3f& p) { return (p - centre_).norm(); });
    normal_ = std::copysign(1.0F, axes.col(0).dot(*nearest - centre_)) * axes.col(0);
    for (int k = 0; k < kSides; ++k) {
        const auto angle = static_cast<float>(2 * kPi * k / kSides);
        sideNormals_.row(k) = std::cos(angle) * axes.col(1) + std::sin(angle) * axes.col(2);
        sideLevels_[k] = (sideNormals_.row(k) * cloud).maxCoeff();
    }
    for (int p = 0; p < count(skin); ++p)
        if (std::abs(normal_.dot(skin[p] - centre_)) < 2 * shape.reach && normals[p].dot(normal_) > -0.2F &&
            outside(skin[p]) < shape.reach + kSkirt * shape.rim)
            points_.push_back(p);
}

float BoneTent::outside(const Vec3f& place) const { return ((sideNormals_ * place).array() - sideLevels_).maxCoeff(); }

float BoneTent::heightAt(const Vec3f& place) const {
    const float out = outside(place) / shape_.rim;
    const float covered = smoothstep(shape_.reach, shape_.reach / 2, std::abs(normal_.dot(place - centre_)));
    const float free = smoothstep(0.55F, 1.0F, (place - shape_.root).norm() / (shape_.rootReach + 1e-9F));
    return shape_.step * covered * free * (smoothstep(1.0F, -1.0F, out) - smoothstep(kSkirt, -kSkirt, out));
}

}  // namespace sinew
