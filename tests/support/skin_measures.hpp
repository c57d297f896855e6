/// How well a posed skin keeps its shape. These read two meshes only, so any way of posing can be judged alike.
#pragma once

#include "engine/rigging/body.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew::test {

/// The skin's triangles at `points`.
inline double volumeOf(const Figure& figure, std::span<const Vec3f> points) {
    return enclosedVolume(points, figure.skin.mesh().triangles);
}

/// Whether the point lies within `radius` [m] of the joint at rest, on the bone above it or the one below.
inline bool isAround(const Figure& figure, int point, int joint, double radius) {
    const int deformJoint = figure.deformJoints.jointOf(figure.weights[point][0].joint);
    const auto limbOf = [&](int j) {
        for (const auto& limbs : {figure.tetrapod.arms, figure.tetrapod.legs})
            for (const Limb& limb : limbs)
                if (isWithin(figure.character.skeleton, j, limb.upper)) return limb.upper;
        return -1;
    };
    return figure.isSkin[point] &&
           (limbOf(deformJoint) == limbOf(joint) || (limbOf(deformJoint) < 0 && limbOf(joint) == joint)) &&
           (figure.character.surface.points[point].cast<double>() - figure.jointPosition(joint)).norm() < radius;
}

/// Posed over rest, of the cone from the joint to the skin within 0.4 of the upper bone's length (0.5 at a hip or
/// shoulder).
inline double volumeAround(const Figure& figure, const Frame& frame, std::span<const Vec3f> points, const Limb& limb,
                           int joint) {
    const double radius = (joint == limb.upper ? 0.5 : 0.4) *
                          (figure.jointPosition(limb.middle) - figure.jointPosition(limb.upper)).norm();
    std::vector<Triangle> triangles = figure.skin.mesh().triangles;
    std::erase_if(triangles, [&](const Triangle& t) { return !isAround(figure, t[0], joint, radius); });
    const auto cone = [&](std::span<const Vec3f> of, const Vec3& apex) {
        double volume = 0;
        for (const Triangle& t : triangles)
            volume +=
                (of[t[0]].cast<double>() - apex).dot((of[t[1]] - of[t[0]]).cross(of[t[2]] - of[t[0]]).cast<double>());
        return volume;
    };
    return cone(points, frame.joints[joint] * figure.jointPosition(joint)) /
           cone(figure.character.surface.points, figure.jointPosition(joint));
}

inline double edgeStretch(const Figure& figure, std::span<const Vec3f> points, double share) {
    const std::vector<Vec3f>& rest = figure.character.surface.points;
    std::vector<double> stretches;
    for (int p = 0; p < count(rest); ++p)
        for (const int q : figure.neighbours[p])
            if (q > p && figure.isSkin[p])
                stretches.push_back((points[q] - points[p]).norm() / ((rest[q] - rest[p]).norm() + 1e-9));
    std::sort(stretches.begin(), stretches.end());
    return stretches[static_cast<std::size_t>(share * (count(stretches) - 1))];
}

/// Whether the edge passes through the triangle, and then how far its nearer end lies past the triangle's plane [m].
inline float crossingDepth(const Vec3f& from, const Vec3f& to, const Mat3f& corners) {
    const Vec3f normal = (corners.col(1) - corners.col(0)).cross(corners.col(2) - corners.col(0)).normalized();
    const float a = normal.dot(from - corners.col(0));
    const float b = normal.dot(to - corners.col(0));
    if (a * b >= 0) return 0;
    const bool isInside =
        nearestInTriangle(mix(from, to, a / (a - b)), corners.col(0), corners.col(1), corners.col(2)).minCoeff() > 0;
    return isInside ? std::min(std::abs(a), std::abs(b)) : 0;
}

/// The farthest that an edge within 0.25 m of the joint passes through a triangle [m]. It is zero only if nothing
/// crosses, and reads at most half an edge's length.
inline double creaseDepth(const Figure& figure, const std::vector<Vec3f>& points, int joint) {
    std::vector<Triangle> near = figure.skin.mesh().triangles;
    const auto isNear = [&](int p) {
        return isAround(figure, p, joint, 0.25 * figure.size) &&
               !isWithin(figure.character.skeleton, figure.deformJoints.jointOf(figure.weights[p][0].joint),
                         figure.tetrapod.head);
    };
    std::erase_if(near, [&](const Triangle& t) { return std::ranges::none_of(t, isNear); });
    float deepest = 0;
    for (int p = 0; p < count(points); ++p) {
        if (!isNear(p)) continue;
        for (const Triangle& t : near) {
            const Mat3f corners = (Mat3f() << points[t[0]], points[t[1]], points[t[2]]).finished();
            for (const int q : figure.neighbours[p])
                if (std::ranges::count(t, p) + std::ranges::count(t, q) == 0)
                    deepest = std::max(deepest, crossingDepth(points[p], points[q], corners));
        }
    }
    return deepest;
}

/// The least ratio to rest of a slice's mean radius about its own middle, from the left elbow to past the wrist.
inline double thinnestForearm(const Figure& figure, std::span<const Vec3f> points) {
    constexpr int kSlices = 12;
    const Limb& arm = figure.tetrapod.arms[kLeft];
    const Vec3& elbow = figure.jointPosition(arm.middle);
    const Vec3 axis = figure.jointPosition(arm.end) - elbow;
    const std::vector<Vec3f>& rest = figure.character.surface.points;
    double thinnest = 1;
    for (int slice = 0; slice < kSlices; ++slice) {
        std::vector<int> members;
        for (int p = 0; p < count(rest); ++p)
            if (isAround(figure, p, arm.middle, 2 * axis.norm()) &&
                std::floor((rest[p].cast<double>() - elbow).dot(axis) / axis.squaredNorm() * kSlices / 1.1) == slice)
                members.push_back(p);
        const auto radiusOf = [&](std::span<const Vec3f> of) {
            Vec3 middle = Vec3::Zero();
            for (const int p : members) middle += of[p].cast<double>() / count(members);
            double sum = 0;
            for (const int p : members) sum += across(of[p].cast<double>() - middle, axis.normalized()).norm();
            return sum;
        };
        if (members.size() > 2) thinnest = std::min(thinnest, radiusOf(points) / radiusOf(rest));
    }
    return thinnest;
}

/// The four bent joints of harshPose(), each with its limb.
inline std::array<std::pair<Limb, int>, 4> harshJoints(const Tetrapod& h) {
    return {{{h.arms[kLeft], h.arms[kLeft].upper},
             {h.arms[kRight], h.arms[kRight].middle},
             {h.legs[kLeft], h.legs[kLeft].upper},
             {h.legs[kLeft], h.legs[kLeft].middle}}};
}

}  // namespace sinew::test
