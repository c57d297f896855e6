#pragma once

#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew::test {

struct Relief {
    double rms;             ///< [m]
    double correlation;     ///< with the anatomy's, as the distance to its nearest muscle or bone gives it
    double rayCorrelation;  ///< as rays find it, which also fall down slots that no skin could enter
};

/// The muscles' and bones' meshes.
inline TriangleMesh posedAnatomy(const Anatomy& anatomy, const Frame& frame) {
    TriangleMesh all;
    for (int m = 0; m < count(anatomy.muscles); ++m)
        append({anatomy.surfacePoints(m, frame.sections), anatomy.surfaces[m].rest.triangles}, all);
    for (int b = 0; b < count(frame.bones); ++b) {
        TriangleMesh bone = anatomy.bones[b].mesh;
        for (Vec3f& point : bone.points) point = (frame.bones[b] * point.cast<double>()).cast<float>();
        append(bone, all);
    }
    return all;
}

/// The height of the shown skin, with its detail map, over linear skinning, and that of the anatomy beneath it, both in
/// the band from 5 to 40 mm. It covers the simulated skin that has anatomy within 40 mm. A mesh must be subdivided to
/// hold that band. Skin that is pressed against other skin is left out: what lies under its skinned place is the
/// other's.
inline Relief reliefOf(const Model& model, const Frame& frame) {
    constexpr float kReach = 0.04F;
    const Character& character = model.body->character();
    const RenderSurface& surface = *model.surface;
    const TriangleMesh& rest = surface.skin.mesh();
    const TriangleTree anatomy(posedAnatomy(model.body->anatomy, frame));
    std::vector<Vec3f> linear;
    linear.reserve(frame.skin.size());
    for (int p = 0; p < count(frame.skin); ++p)
        linear.emplace_back(
            skinLinearly(frame.joints, character.weights[p], character.surface.points[p].cast<double>()).cast<float>());
    if (!surface.isPlain()) linear = surface.deform(linear);
    const std::vector<Vec3f> normals = pointNormals(linear, rest.triangles);
    const std::vector<float> freedom = surface.sampled(model.body->skin->freedom);
    const TriangleTree plain({linear, rest.triangles});
    const TriangleTree shown({{frame.shown().begin(), frame.shown().end()}, rest.triangles});
    std::vector<float> isOpen(linear.size(), 1.0F);
    std::vector<float> detail(linear.size(), 0.0F);
    for (int p = 0; p < count(frame.detail); ++p)
        if (const auto sources = surface.relief->fine.sources[p]; sources.size() == 1)
            detail[sources[0].joint] = frame.detail[p];
    std::vector<Vec3f> heights(linear.size(), Vec3f(0, -kReach, -kReach));
#pragma omp parallel for
    for (int p = 0; p < count(linear); ++p) {
        if (freedom[p] == 0) continue;
        // Skin slides, so its height is taken over the place that it has come to.
        const SurfaceHit under = plain.nearest(frame.shown()[p]);
        const bool isOwn = under.normal.dot(normals[p]) > 0.5F;
        const Vec3f base = isOwn ? under.position : linear[p];
        const Vec3f normal = isOwn ? under.normal : normals[p];
        const float skin = normal.dot(frame.shown()[p] - base) + detail[p];
        const float above = std::max(skin, 0.0F) + 0.005F;
        if (shown.nearest(base + above * normal).distance < 0) {
            isOpen[p] = 0;
            heights[p].setZero();
            continue;
        }
        const auto hit = anatomy.cast(base + above * normal, -normal);
        heights[p] = {skin, hit ? std::max(normal.dot(hit->position - base), -kReach) : -kReach,
                      std::max(above - std::abs(anatomy.nearest(base + above * normal).distance), -kReach)};
    }
    const auto blurredBy = [&](float width) {
        const SurfaceBlur blur(rest, width);
        std::vector<Vec3f> means = blur.blurred(heights);
        for (int p = 0; const float share : blur.blurred(isOpen)) means[p++] /= share;
        return means;
    };
    const std::vector<Vec3f> fine = blurredBy(0.005F);
    const std::vector<Vec3f> wide = blurredBy(0.04F);
    const std::vector<float> areas = pointAreas(rest.points, rest.triangles);
    Mat3 products = Mat3::Zero();
    double area = 0;
    for (int p = 0; p < count(linear); ++p) {
        if (freedom[p] < 0.999F || isOpen[p] == 0 || heights[p].y() == -kReach) continue;
        const Vec3 band = (fine[p] - wide[p]).cast<double>();
        products += areas[p] * band * band.transpose();
        area += areas[p];
    }
    const auto correlationWith = [&](int k) { return products(0, k) / std::sqrt(products(0, 0) * products(k, k)); };
    return {std::sqrt(products(0, 0) / area), correlationWith(2), correlationWith(1)};
}

}  // namespace sinew::test
