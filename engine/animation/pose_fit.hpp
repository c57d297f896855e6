/// The joint transforms whose linear skinning best gives a set of posed points: the bone update of Le and Deng,
/// "Smooth Skinning Decomposition with Rigid Bones", 2012, on moments, so that only one pass reads the points.
/// Weak springs hold each joint to its parent, which places those that carry no points.
#pragma once

#include "engine/content/character.hpp"

namespace sinew {

class PoseFit {
public:
    /// `weights` has a row for each of the `rest` points [m].
    PoseFit(const Skeleton& skeleton, std::vector<Vec3f> rest, Weights weights);

    [[nodiscard]] Pose fit(std::span<const Vec3f> posed) const;

private:
    using Transform = Eigen::Matrix<double, 3, 4>;
    using Moments = Eigen::Matrix4d;

    std::vector<int> parents_;
    std::vector<Vec3f> rest_;
    Weights weights_;
    std::vector<Moments> own_;                                  ///< by joint
    std::vector<std::vector<std::pair<int, Moments>>> shared_;  ///< by joint: with each other joint
    std::vector<Moments> firm_;                                 ///< by joint: of the points that it nearly owns
};

}  // namespace sinew
