/// Poses that try the flesh, and measures of the result that share nothing with the solver.
#pragma once

#include <map>

#include "engine/animation/collider_motion.hpp"
#include "engine/rigging/anatomy/template_anatomy.hpp"
#include "engine/rigging/skin/skin_rig.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"
#include "solvers/geometry/surface_blur.hpp"
#include "tests/support/box_mesh.hpp"
#include "tests/support/poses.hpp"
#include "tests/support/quartered_mesh.hpp"

namespace sinew::test {

/// Flexion of the hip from the bind pose, with the knee swung outward by `spread`.
inline std::pair<int, Quat> hipAt(const Body& body, Side side, double angle, double spread = 0) {
    const Quat facing = bodyFrame(body.character().skeleton, body.figure.tetrapod);
    return {body.figure.tetrapod.legs[side].upper,
            fromRotationVector(facing * Vec3::UnitY() * (side == kLeft ? spread : -spread)) *
                fromRotationVector(facing * Vec3::UnitX() * -angle)};
}

inline MotionPtr bentLegs(const Body& body, double hip, double knee, double spread) {
    return holding(body, {hipAt(body, kLeft, hip, spread), hipAt(body, kRight, hip, spread),
                          hingeAt(body, LimbType::Leg, kLeft, knee), hingeAt(body, LimbType::Leg, kRight, knee)});
}

inline std::vector<std::pair<std::string, MotionPtr>> foldedPoses(const Body& body) {
    return {
        {"knee", holding(body, {hingeAt(body, LimbType::Leg, kLeft, 160 * kDegree)})},
        {"elbow", bentElbow(body, 145 * kDegree)},
        {"hip", holding(body, {hipAt(body, kLeft, 120 * kDegree), hingeAt(body, LimbType::Leg, kLeft, 90 * kDegree)})},
        {"squat", bentLegs(body, 115 * kDegree, 140 * kDegree, 15 * kDegree)}};
}

inline MotionPtr sitting(const Body& body) { return bentLegs(body, 85 * kDegree, 85 * kDegree, 5 * kDegree); }

/// A box under the hips of a figure that faces +Z, which linear skinning would sink into by `depth` [m].
inline std::shared_ptr<const Model> withSeat(Model model, double depth) {
    const Figure& figure = model.body->figure;
    const Character& character = figure.character;
    const Pose pose = toPose(character.skeleton, model.motion->sample(model.motion->takeAt(0), 0));
    const Vec3f hips = midpoint(character.skeleton, figure.tetrapod.legs, &Limb::upper).cast<float>();
    Box3f box(hips + Vec3f(-0.5F, -0.6F, -0.4F), hips + Vec3f(0.5F, 0, 0.22F));
    for (int p = 0; p < count(character.surface.points); ++p) {
        const Vec3f point =
            skinLinearly(pose, character.weights[p], character.surface.points[p].cast<double>()).cast<float>();
        if (box.contains(point) && std::abs(point.x() - hips.x()) < 0.2F) box.max().y() = point.y();
    }
    box.max().y() += static_cast<float>(depth);
    model.colliders = {std::make_shared<const ColliderMotion>(ColliderMotion{TriangleTree(boxMesh(box)), nullptr})};
    return std::make_shared<const Model>(std::move(model));
}

/// [m]
inline double depthInside(const TriangleTree& solid, const Frame& frame) {
    float deepest = 0;
    for (const Vec3f& point : frame.skin)
        deepest = std::max(deepest, -solid.nearest(point + frame.origin.cast<float>()).distance);
    return deepest;
}

inline constexpr double kLandingTime = 0.5;  ///< [s]

/// Falls freely from `height` [m], and is brought to rest in 0.08 s, as knees would bring it.
inline MotionPtr dropped(const Body& body, double height) {
    constexpr double kBraking = 0.08;  // [s]
    const double fall = std::sqrt(2 * height / kGravity);
    return scripted(body, 2.5, [=](double time, LocalPose& pose) {
        const double falling = std::clamp(time - kLandingTime + fall, 0.0, fall);
        const double braking = std::clamp(time - kLandingTime, 0.0, kBraking);
        pose[0].translation.y() =
            0.5 + height - kGravity * (falling * falling / 2 + fall * braking * (1 - braking / (2 * kBraking)));
    });
}

struct Wobble {
    double peak = 0;       ///< [m]
    double frequency = 0;  ///< of the first whole swing [Hz]
    double settling = 0;   ///< from the landing until it stays within 1 mm [s]
};

/// Up and down against the hips, at the front of the belly, in frames of dropped().
inline Wobble bellyWobble(const Body& body, std::span<const Frame> frames, double fps) {
    const Figure& figure = body.figure;
    const Vec3 hips = midpoint(figure.character.skeleton, figure.tetrapod.legs, &Limb::upper);
    const Vec3 navel = mix(hips, midpoint(figure.character.skeleton, figure.tetrapod.arms, &Limb::upper), 0.28);
    const SurfaceHit hit = *figure.skin.cast(navel.cast<float>() + Vec3f(0.02F, 0, 0), Vec3f::UnitZ());
    const int point = figure.skin.mesh().triangles[hit.triangle][0];
    const auto heightAt = [&](int f) {
        return static_cast<double>(frames[f].skin[point].y() - frames.back().skin[point].y());
    };
    Wobble wobble;
    std::vector<double> crossings;
    for (int f = static_cast<int>(kLandingTime * fps) + 1; f < count(frames); ++f) {
        wobble.peak = std::max(wobble.peak, std::abs(heightAt(f)));
        if (std::abs(heightAt(f)) > 0.001) wobble.settling = (f + 1) / fps - kLandingTime;
        if (f / fps > kLandingTime + 0.08 && heightAt(f) * heightAt(f - 1) < 0)
            crossings.push_back((f - heightAt(f) / (heightAt(f) - heightAt(f - 1))) / fps);
    }
    if (crossings.size() > 2) wobble.frequency = 1 / (crossings[2] - crossings[0]);
    return wobble;
}

/// The same body with each triangle cut into four. The old points keep their numbers and places. The new ones lie
/// on the old edges or, if `isCurved`, on arcs between their ends.
inline std::shared_ptr<const Body> denser(const Body& body, bool isCurved = false) {
    const Character& coarse = body.character();
    const std::vector<Vec3f> normals = pointNormals(coarse.surface.points, coarse.surface.triangles);
    Character character = coarse;
    for (Mesh& mesh : character.meshes) mesh = {mesh.name, {}, {}, {}};
    const QuarteredMesh cut(coarse.surface);
    character.surface.points = cut.mesh.points;
    for (int p = count(coarse.surface.points); const auto& [a, b] : cut.edges) {
        const Vec3f edge = coarse.surface.points[b] - coarse.surface.points[a];
        if (isCurved)
            character.surface.points[p++] +=
                (normals[b].dot(edge) * normals[b] - normals[a].dot(edge) * normals[a]) / 8;
        std::vector<Influence> both(coarse.weights[a].begin(), coarse.weights[a].end());
        both.insert(both.end(), coarse.weights[b].begin(), coarse.weights[b].end());
        character.weights.push(tidyInfluences(both));
    }
    std::map<std::pair<int, int>, int> numbers;
    for (int t = 0; t < count(cut.mesh.triangles); ++t) {
        const int m = coarse.triangleOrigins[t / 4].mesh;
        Mesh& mesh = character.meshes[m];
        mesh.polygons.faceSizes.push_back(3);
        mesh.faceMaterials.push_back(0);
        for (const int p : cut.mesh.triangles[t]) {
            const auto [number, isNew] = numbers.emplace(std::pair(m, p), count(mesh.surfacePoints));
            if (isNew) mesh.surfacePoints.push_back(p);
            mesh.polygons.cornerPoints.push_back(number->second);
        }
    }
    character.surface.triangles.clear();
    character.triangleOrigins.clear();
    character.triangulate();
    Figure figure(std::move(character));
    Anatomy anatomy;
    addTemplateAnatomy(figure, {true, true, Actor().settings().fat * figure.size}, anatomy);
    return std::make_shared<const Body>(figure, std::move(anatomy));
}

/// Over the simulated skin of `body`, whose points both have [m].
struct Difference {
    double squares = 0;
    double worst = 0;
    int points = 0;

    void add(const Body& body, const Frame& a, const Frame& b) {
        for (int p = 0; p < count(body.skin->freedom); ++p) {
            if (body.skin->freedom[p] == 0) continue;
            const double apart = ((a.skin[p] - b.skin[p]).cast<double>() + a.origin - b.origin).norm();
            squares += apart * apart;
            worst = std::max(worst, apart);
            ++points;
        }
    }
    [[nodiscard]] double rms() const { return std::sqrt(squares / points); }
};

/// Of the left upper arm, around the place that lies `share` of the way down it [m].
inline double upperArmGirth(const Figure& figure, const Frame& frame, double share) {
    constexpr int kRays = 48;
    const Limb& arm = figure.tetrapod.arms[kLeft];
    const Vec3 shoulder = frame.joints[arm.upper] * figure.jointPosition(arm.upper);
    const Vec3 elbow = frame.joints[arm.middle] * figure.jointPosition(arm.middle);
    TriangleTree skin = figure.skin;
    skin.move(frame.skin);
    const auto outline = [&](int ray) {
        const Vec3 way = frameFrom(elbow - shoulder, Vec3::UnitZ()) *
                         Vec3(0, std::cos(2 * kPi * ray / kRays), std::sin(2 * kPi * ray / kRays));
        return skin.cast(mix(shoulder, elbow, share).cast<float>(), way.cast<float>()).value().position;
    };
    double girth = 0;
    for (int ray = 0; ray < kRays; ++ray) girth += (outline(ray + 1) - outline(ray)).norm();
    return girth;
}

struct Overlap {
    double depth = 0;  ///< [m]
    int point = -1;
};

/// The deepest that simulated skin lies buried in other simulated flesh. It is tried just off each face, beside each
/// point, where rays tell whether it is buried. Its depth is the distance to the nearest face that it lies behind, and
/// that is turned against it or has come much closer.
inline Overlap deepestOverlap(const Body& body, const Frame& frame) {
    const std::vector<Vec3f>& rest = body.character().surface.points;
    const std::vector<Vec3f>& now = frame.skin;
    const std::vector<float>& freedom = body.skin->freedom;
    TriangleTree skin = body.figure.skin;
    skin.move(now);
    const std::vector<Triangle>& triangles = skin.mesh().triangles;
    const std::vector<Vec3f> normals = pointNormals(now, triangles);
    const Ragged<int> fans = pointTriangles(count(now), triangles);
    const auto normalOf = [&](const Triangle& t) {
        return (now[t[1]] - now[t[0]]).cross(now[t[2]] - now[t[0]]).normalized();
    };
    Overlap deepest;
    const auto depthOf = [&](int p, const Triangle& own) {
        const Vec3f ownNormal = normalOf(own);
        const Vec3f point = mix(now[p], Vec3f((now[own[0]] + now[own[1]] + now[own[2]]) / 3), 0.1F) + 2e-5F * ownNormal;
        if (!skin.encloses(point)) return 0.0F;
        std::pair nearest(0.15F, p);
        for (const Triangle& t : triangles) {
            const auto& [a, b, c] = t;
            if (nearest.first <= deepest.depth) break;
            if ((now[a] - point).squaredNorm() > (nearest.first + 0.1F) * (nearest.first + 0.1F)) continue;
            const Vec3f w = nearestInTriangle(point, now[a], now[b], now[c]);
            const Vec3f out = w[0] * now[a] + w[1] * now[b] + w[2] * now[c] - point;
            const bool isCloser =
                out.norm() < 0.5F * (w[0] * rest[a] + w[1] * rest[b] + w[2] * rest[c] - rest[p]).norm();
            if (out.dot(normalOf(t)) > 0 && (isCloser || normalOf(t).dot(ownNormal) < 0))
                nearest = std::min(nearest, {out.norm(), a});
        }
        return freedom[nearest.second] == 1 ? nearest.first : 0;
    };
    for (int p = 0; p < count(rest); ++p) {
        if (freedom[p] < 1 || fans[p].empty() || !skin.encloses(now[p] + 0.0005F * normals[p])) continue;
        float depth = 1;
        for (const int t : fans[p])
            if (depth > deepest.depth) depth = std::min(depth, depthOf(p, triangles[t]));
        if (depth > deepest.depth) deepest = {depth, p};
    }
    return deepest;
}

}  // namespace sinew::test
