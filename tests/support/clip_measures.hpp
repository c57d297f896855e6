/// What goes wrong with a skin in motion: pops and flipped faces.
#pragma once

#include <map>
#include <utility>

#include "engine/rigging/body.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew::test {

/// Linear skinning, dual quaternions and the simulation.
inline std::array<std::vector<Vec3f>, 3> threeWays(const Character& character, const Frame& frame) {
    std::array<std::vector<Vec3f>, 3> ways{{{}, {}, frame.skin}};
    const DualQuaternions blender(frame.joints);
    for (int p = 0; p < count(frame.skin); ++p) {
        const Vec3 rest = character.surface.points[p].cast<double>();
        ways[0].emplace_back(skinLinearly(frame.joints, character.weights[p], rest).cast<float>());
        ways[1].emplace_back(
            (blender.blend(tidyInfluences({character.weights[p].begin(), character.weights[p].end()})) * rest)
                .cast<float>());
    }
    return ways;
}

/// Takes one way of posing through a clip, frame by frame.
class MotionFaults {
public:
    explicit MotionFaults(const Figure& figure) : figure_(figure), across_(triangles().size()) {
        const std::vector<Vec3f> normals = faceNormals(figure.character.surface.points);
        std::map<std::pair<int, int>, int> owners;
        for (int t = 0; t < count(triangles()); ++t) {
            for (int c = 0; c < 3; ++c) {
                const auto [owner, isNew] =
                    owners.emplace(std::minmax(triangles()[t][c], triangles()[t][(c + 1) % 3]), t);
                if (isNew || normals[t].dot(normals[owner->second]) < 0) continue;
                across_[t].push_back(owner->second);
                across_[owner->second].push_back(t);
            }
        }
    }

    void add(const Frame& frame, std::span<const Vec3f> linear, std::span<const Vec3f> points) {
        std::vector<OnBone> now(points.size());
        for (int p = 0; p < count(points); ++p) {
            const Rigid toBone = frame.joints[figure_.character.weights[p][0].joint].inverse();
            now[p] << toBone * points[p].cast<double>(), toBone * linear[p].cast<double>();
        }
        if (frame.startsSegment) last_.clear();
        for (int p = 0; p < count(points) && !beforeLast_.empty() && !last_.empty(); ++p) {
            const Vec2 jerks = (last_[p] - (now[p] + beforeLast_[p]) / 2).colwise().norm();
            if (const double pop = jerks[0] - jerks[1]; pop > worstPop)
                std::tie(worstPop, popFrame, popPoint) = std::tuple(pop, frame.number - 1, p);
        }
        beforeLast_ = std::exchange(last_, now);
        const int flipped = flippedInView(points);
        flips += flipped;
        if (flipped > mostFlips) std::tie(mostFlips, flipFrame) = std::pair(flipped, frame.number);
    }

    /// How much farther than under linear skinning a point lies, on its bone, from midway between the frames around it
    /// [m].
    double worstPop = 0;
    int popFrame = 0;
    int popPoint = 0;
    /// Triangles that are folded by over 120 degrees against two neighbours, and that show their back to the outside.
    int flips = 0;
    int mostFlips = 0;  ///< in one frame
    int flipFrame = 0;
    int flipPoint = 0;

private:
    using OnBone = Eigen::Matrix<double, 3, 2>;  ///< the point, and where linear skinning puts it

    [[nodiscard]] const std::vector<Triangle>& triangles() const { return figure_.skin.mesh().triangles; }

    [[nodiscard]] std::vector<Vec3f> faceNormals(std::span<const Vec3f> points) const {
        std::vector<Vec3f> normals;
        for (const Triangle& t : triangles())
            normals.push_back((points[t[1]] - points[t[0]]).cross(points[t[2]] - points[t[0]]).normalized());
        return normals;
    }

    [[nodiscard]] int flippedInView(std::span<const Vec3f> points) {
        const std::vector<Vec3f> normals = faceNormals(points);
        std::optional<TriangleTree> tree;
        int flipped = 0;
        for (int t = 0; t < count(normals); ++t) {
            if (std::ranges::count_if(across_[t], [&](int other) { return normals[t].dot(normals[other]) < -0.5F; }) <
                2)
                continue;
            if (!tree) (tree = figure_.skin)->move({points.begin(), points.end()});
            const Triangle& corners = triangles()[t];
            const Vec3f middle = (points[corners[0]] + points[corners[1]] + points[corners[2]]) / 3;
            if (tree->cast(middle - 1e-5F * normals[t], -normals[t])) continue;
            if (++flipped > mostFlips) flipPoint = corners[0];
        }
        return flipped;
    }

    const Figure& figure_;
    std::vector<std::vector<int>> across_;  ///< each triangle's neighbours that are not folded against it at rest
    std::vector<OnBone> last_;
    std::vector<OnBone> beforeLast_;
};

}  // namespace sinew::test
