#include "engine/runtime/obstacles.hpp"

#include "engine/animation/collider_motion.hpp"

namespace sinew {

void Obstacles::add(const std::shared_ptr<const ColliderMotion>& collider, double from, double to, float progress) {
    PosedCollider& posed = colliders_.emplace_back(PosedCollider{{collider, &collider->rest}, {}, collider.get()});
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

Obstacles::Obstacles(const Model& model, double time, float progress) : floor_(model.floor), progress_(progress) {
    for (const auto* kind : {&model.colliders, &model.partners})
        for (const auto& collider : *kind) add(collider, time - model.stepTime(), time, progress);
}

std::optional<ObstacleHit> Obstacles::nearest(int obstacle, const Vec3& point, float reach) const {
    if (obstacle == count(colliders_)) {
        const auto height = static_cast<float>(point.y() - floor_.value_or(0));
        return height < reach ? std::optional(ObstacleHit{Vec3f::UnitY(), height, Vec3f::Zero()}) : std::nullopt;
    }
    const auto& [tree, travels, source] = colliders_[obstacle];
    const std::vector<float>& softnesses = source->softness;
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

/// By conservative advancement (Mirtich 1996), with the obstacle held still and the point going the other way.
std::optional<ObstacleHit> Obstacles::firstMet(int obstacle, const Vec3& point, const Vec3f& travel,
                                               float reach) const {
    constexpr int kMostAdvances = 6;
    const float touching = reach / 25;
    std::optional<ObstacleHit> now = nearest(obstacle, point, reach);
    if (!now || obstacle == count(colliders_)) return now;
    const Vec3f closing = now->travel - travel;
    const float speed = closing.norm();
    if (speed < touching || now->distance > progress_ * speed) return now;
    float before = progress_;  // in steps
    for (int advance = 0; advance < kMostAdvances && before > 0; ++advance) {
        std::optional<ObstacleHit> then = nearest(obstacle, point + (before * closing).cast<double>(), reach);
        const float distance = then ? then->distance : reach;
        if (then && distance < touching) {
            if (then->normal.dot(closing) <= 0) break;
            then->distance -= before * then->normal.dot(closing);
            return then;
        }
        before -= distance / speed;
    }
    return now;
}

std::vector<ObstacleTip> Obstacles::tipsIn(int obstacle, const Box3f& region, float softest) const {
    std::vector<ObstacleTip> tips;
    if (obstacle == count(colliders_)) return tips;
    const auto& [tree, travels, source] = colliders_[obstacle];
    for (const auto& [p, area] : source->tips) {
        const Vec3f& point = tree->mesh().points[p];
        if (!region.contains(point) || (!source->softness.empty() && source->softness[p] > softest)) continue;
        const Vec3f travel = travels.empty() ? Vec3f::Zero() : travels[p];
        tips.push_back({point - progress_ * travel, travel, tree->normals()[p], area});
    }
    return tips;
}

}  // namespace sinew
