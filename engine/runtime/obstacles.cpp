#include "engine/runtime/obstacles.hpp"

#include "engine/animation/collider_motion.hpp"

namespace sinew {

void Obstacles::add(const std::shared_ptr<const ColliderMotion>& collider, double from, double to, float progress) {
    PosedCollider& posed = colliders_.emplace_back(PosedCollider{{collider, &collider->rest}, {}, collider->softness});
    if (!collider->pointsAt) return;
    std::vector<Vec3f> points = collider->pointsAt(from);
    posed.travels = collider->pointsAt(to);
    for (int p = 0; p < count(points); ++p) {
        posed.travels[p] -= points[p];
        points[p] += progress * posed.travels[p];
    }
    auto moved = std::make_shared<TriangleTree>(collider->rest);
    moved->move(std::move(points));
    posed.tree = std::move(moved);
}

Obstacles::Obstacles(const Model& model, double time, float progress) : floor_(model.floor) {
    for (const auto* kind : {&model.colliders, &model.partners})
        for (const auto& collider : *kind) add(collider, time - model.stepTime(), time, progress);
}

std::optional<ObstacleHit> Obstacles::nearest(int obstacle, const Vec3& point, float reach) const {
    if (obstacle == count(colliders_)) {
        const auto height = static_cast<float>(point.y() - floor_.value_or(0));
        return height < reach ? std::optional(ObstacleHit{Vec3f::UnitY(), height, Vec3f::Zero()}) : std::nullopt;
    }
    const auto& [tree, travels, softnesses] = colliders_[obstacle];
    const std::optional<SurfaceHit> hit = tree->nearestWithin(point.cast<float>(), reach);
    if (!hit) return std::nullopt;
    const std::vector<Vec3f>& points = tree->mesh().points;
    const Triangle& corners = tree->mesh().triangles[hit->triangle];
    const Vec3f apart = point.cast<float>() - hit->position;
    const bool isOverFace = hit->weights.minCoeff() > 0 || std::abs(hit->distance) < 1e-6F;
    const Vec3f normal =
        isOverFace
            ? (points[corners[1]] - points[corners[0]]).cross(points[corners[2]] - points[corners[0]]).normalized()
            : Vec3f(apart / hit->distance);
    Vec3f travel = Vec3f::Zero();
    for (int k = 0; k < 3 && !travels.empty(); ++k) travel += hit->weights[k] * travels[corners[k]];
    float softness = 0;
    for (int k = 0; k < 3 && !softnesses.empty(); ++k) softness += hit->weights[k] * softnesses[corners[k]];
    return ObstacleHit{normal, normal.dot(apart), travel, softness};
}

}  // namespace sinew
