#include "engine/runtime/flesh_touch.hpp"

#include <utility>

#include "engine/rigging/flesh/flesh_rig.hpp"

namespace sinew {
namespace {

/// Pairs are found this far through the step, since its end is what is seen.
constexpr float kSearchTime = 0.67F;
constexpr float kContactStiffness = 5e6F;   // [Pa/m], for each side
constexpr float kObstacleStiffness = 4e7F;  // [Pa/m]
// [Pa]. A hand or a chin gives nothing, and pressed as hard as flesh is, it would throw the flesh about.
constexpr float kMostFleshPressure = 3e5F;
constexpr float kMostHeldPressure = 6e4F;
constexpr float kMostObstaclePressure = 2e5F;
constexpr float kHeadroomCreep = 0.0005F;  // [adult m/s]
constexpr float kHardestFlesh = 0.1F;      // softer flesh of another actor does not lie where its skinning does
// [adult m]
constexpr float kColliderGap = 0.0015F;
constexpr float kColliderReach = 0.1F;
constexpr float kClosing = 0.012F;  // that the step may add to what was foreseen

float blended(std::span<const float> values, const Triangle& corners, const Vec3f& weights) {
    return weights.dot(Vec3f(values[corners[0]], values[corners[1]], values[corners[2]]));
}

float separation(const FleshContact& contact, std::span<const Vec3f> points, float progress) {
    Vec3f other = contact.obstacle + progress * contact.obstacleTravel;
    for (int k = 0; k < 3 && contact.others[k] >= 0; ++k) other += contact.weights[k] * points[contact.others[k]];
    return contact.normal.dot(points[contact.point] - other);
}

}  // namespace

/// Pairs are found on points that trail the real ones, as a gear with backlash does. A pair that pushes itself out of
/// sight would otherwise let go and take hold by turns, and a held fold would never be still.
void FleshTouch::findPairs(const FleshRig& rig) {
    constexpr float kBacklash = 0.0005F;  // [adult m]
    if (searched_.empty()) searched_ = points_;
    for (int p = 0; p < count(points_); ++p) {
        const Vec3f lag = searched_[p] - points_[p];
        if (const float length = lag.norm(); length > kBacklash) searched_[p] = points_[p] + kBacklash / length * lag;
    }
    std::vector<Vec3f> normals = rig.boundaryFans.areaNormals(searched_);
    for (int b = 0; b < blocksFor(count(normals)); ++b) setBlock(normals, b, blockOf(normals, b).normalized());
    rig.search->find(searched_, normals, pairs_);
}

/// A point is behind other skin only if it came through it. Otherwise that is the far side of its own flesh, as the
/// floor of the mouth is to a throat.
void FleshTouch::findSelfContacts(const Model& model, const BoundaryMotion& motion) {
    constexpr float kEntryDepth = 0.006F;  // [adult m]
    constexpr float kSoftDepth = 0.001F;   // likewise
    constexpr float kMemory = 0.25F;       // [s]; the search may lose a crushed point for a while
    const FleshRig& rig = *model.body->flesh;
    findPairs(rig);
    approaches_.resize(pairs_.size());
    for (int p = 0; p < count(pairs_); ++p) {
        const FacingPair& pair = pairs_[p];
        Approach& approach = approaches_[p];
        if ((approach.age += static_cast<float>(model.stepTime())) > kMemory) approach = {};
        if (pair.triangle < 0) continue;
        const Triangle& others = rig.boundary.mesh.triangles[pair.triangle];
        const std::vector<Vec3f>& rest = rig.boundary.mesh.points;
        if ((rest[p] - rest[others[0]]).norm() < std::max(rig.leastApart[p], rig.leastApart[others[0]])) continue;
        const auto there = [&](std::span<const float> values) { return blended(values, others, pair.weights); };
        const float freedom = std::max(rig.onBoundary.freedom[p], there(rig.onBoundary.freedom));
        const float area = rig.boundaryAreas[p] * pair.certainty * freedom * freedom *
                           std::min(motion.soundness[p], there(motion.soundness));
        // Sides that have gone through each other let go before the search would lose them.
        const float holding = std::clamp(3 * (1 + pair.distance / kContactReach), 0.0F, 1.0F);
        const float yields = smoothstep(0.9F, 1.0F, std::min(rig.onBoundary.freedom[p], there(rig.onBoundary.freedom)));
        const FleshContact contact{p,
                                   others,
                                   pair.weights,
                                   Vec3f::Zero(),
                                   Vec3f::Zero(),
                                   pair.normal,
                                   pair.gap,
                                   kContactStiffness * area,
                                   mix(kMostHeldPressure, kMostFleshPressure, yields) * area * holding,
                                   kSoftDepth / std::max(yields, 1e-3F)};
        const bool goesOn = approach.other >= 0 &&
                            (rest[approach.other] - rest[others[0]]).norm() < 2 * kContactReach &&
                            rig.boundaryNormals[approach.other].dot(rig.boundaryNormals[others[0]]) > 0;
        if (!goesOn && std::max(separation(contact, motion.start, 0), pair.distance) <= -kEntryDepth) continue;
        approach = {others[0], 0};
        facing_.push_back(contact);
    }
}

void FleshTouch::findObstacleContacts(const Model& model, const StepPose& pose, const BoundaryMotion& motion) {
    const FleshRig& rig = *model.body->flesh;
    const Vec3 origin = mix(motion.startOrigin, pose.contactOrigin, kSearchTime);
    const Vec3f originTravel = (pose.contactOrigin - motion.startOrigin).cast<float>();
    obstacles_ = Obstacles(model, pose.contactTime, kSearchTime);
    std::vector<ObstacleTip> tips;
    std::vector<std::optional<ObstacleHit>> hits(obstacles_.size() > 0 ? points_.size() : 0);
    for (int obstacle = 0; obstacle < obstacles_.size(); ++obstacle) {
#pragma omp parallel for schedule(static, 256)
        for (int p = 0; p < count(points_); ++p)
            if (rig.onBoundary.freedom[p] > 0)
                hits[p] = obstacles_.firstMet(obstacle, origin + points_[p].cast<double>() / rig.scale,
                                              originTravel + (motion.end[p] - motion.start[p]) / rig.scale,
                                              kColliderReach / rig.scale);
        Box3f near;
        for (int p = 0; p < count(points_); ++p) {
            const std::optional<ObstacleHit>& hit = hits[p];
            if (!hit) continue;
            near.extend(origin.cast<float>() + points_[p] / rig.scale);
            const float area = rig.boundaryAreas[p] * rig.onBoundary.freedom[p] * motion.soundness[p];
            const Vec3f travel = (hit->travel - originTravel) * rig.scale;
            // Two actors share the depth by which their plain skinnings overlap, so that they meet on one surface.
            const float overlap =
                hit->normal.dot(motion.end[p] - rig.scale * motion.skinned[p]) - hit->distance * rig.scale;
            const float yielded = std::max(overlap, 0.0F) * hit->softness / (hit->softness + rig.onBoundary.freedom[p]);
            facing_.push_back({p,
                               {-1, -1, -1},
                               Vec3f::Zero(),
                               points_[p] - hit->distance * rig.scale * hit->normal - kSearchTime * travel,
                               travel,
                               hit->normal,
                               kColliderGap - yielded,
                               kObstacleStiffness * area,
                               kMostObstaclePressure * area * pose.arrival * pose.arrival});
        }
        if (near.isEmpty()) continue;
        const Vec3f margin = Vec3f::Constant(kColliderReach / rig.scale);
        std::ranges::copy(obstacles_.tipsIn(obstacle, {near.min() - margin, near.max() + margin}, kHardestFlesh),
                          std::back_inserter(tips));
    }
    if (!tips.empty()) findTipContacts(model, pose, motion, tips);
}

/// A fist or a stick is narrow enough to part the boundary's points, and slip in between them.
void FleshTouch::findTipContacts(const Model& model, const StepPose& pose, const BoundaryMotion& motion,
                                 std::span<const ObstacleTip> tips) {
    constexpr float kDeepestTip = 0.03F;   // [adult m]; one that is deeper has been driven through
    constexpr float kWidestTip = 0.0015F;  // [adult m^2]; what lies further off is the boundary's own points' to find
    const FleshRig& rig = *model.body->flesh;
    TriangleTree boundary = rig.boundaryTree.value();
    boundary.move({motion.start.begin(), motion.start.end()});
    const Vec3f originTravel = (pose.contactOrigin - motion.startOrigin).cast<float>();
    for (const ObstacleTip& tip : tips) {
        const Vec3f start = (tip.start.cast<double>() - motion.startOrigin).cast<float>() * rig.scale;
        const Vec3f travel = (tip.travel - originTravel) * rig.scale;
        const auto hit = boundary.nearestWithin(start, kDeepestTip + travel.norm());
        if (!hit) continue;
        const Triangle& corners = rig.boundary.mesh.triangles[hit->triangle];
        const auto there = [&](std::span<const float> values) { return blended(values, corners, hit->weights); };
        const float area = std::min(tip.area * rig.scale * rig.scale, kWidestTip) * there(rig.onBoundary.freedom) *
                           there(motion.soundness) * smoothstep(0.0F, 0.5F, -tip.normal.dot(hit->normal)) *
                           smoothstep(-kDeepestTip, -kDeepestTip / 2, hit->distance);
        if (area > 0)
            contacts_.push_back({-1, corners, hit->weights, start, travel, hit->normal, 0, kObstacleStiffness * area,
                                 kMostObstaclePressure * area * pose.arrival * pose.arrival});
    }
}

std::optional<ObstacleHit> FleshTouch::nearestObstacle(const Vec3& point, float reach) const {
    std::optional<ObstacleHit> nearest;
    for (int obstacle = 0; obstacle < obstacles_.size(); ++obstacle) {
        std::optional<ObstacleHit> hit = obstacles_.nearest(obstacle, point, reach);
        if (!hit || hit->softness > kHardestFlesh) continue;
        hit->distance -= (1 - kSearchTime) * hit->travel.dot(hit->normal);
        if (!nearest || hit->distance < nearest->distance) nearest = hit;
    }
    return nearest;
}

std::span<const FleshContact> FleshTouch::find(const Model& model, const StepPose& pose, const BoundaryMotion& motion) {
    points_.resize(motion.start.size());
    for (int p = 0; p < count(points_); ++p) points_[p] = mix(motion.start[p], motion.end[p], kSearchTime);
    starts_.assign(motion.start.begin(), motion.start.end());
    creep_ = pose.arrival < 1 ? kContactReach : kHeadroomCreep * static_cast<float>(model.stepTime());
    facing_.clear();
    contacts_.clear();
    if (model.settings.skinCreases) findSelfContacts(model, motion);
    if (pose.arrival > 0) findObstacleContacts(model, pose, motion);
    std::ranges::copy_if(facing_, std::back_inserter(contacts_), [&](const FleshContact& contact) {
        return contact.stiffness > 0 &&
               std::min(separation(contact, motion.start, 0), separation(contact, motion.end, 1)) < kClosing;
    });
    return contacts_;
}

void FleshTouch::measureHeadroom(std::span<const Vec3f> points, std::vector<float>& headroom) const {
    constexpr float kSettlingTravel = 1e-4F;  // [adult m] in a step
    const std::vector<float> last = std::exchange(headroom, std::vector(points.size(), kContactReach / 2));
    std::vector<float> travels(last.size());
    for (int p = 0; p < count(last); ++p) travels[p] = (points[p] - starts_[p]).norm();
    for (const FleshContact& contact : facing_) {
        const float room =
            std::max(separation(contact, points, 1) - contact.gap / 2, 0.0F) / (contact.others[0] >= 0 ? 2.0F : 1.0F);
        // A pair fades in, or the skin would pop as the search found it.
        const float sureness = contact.others[0] >= 0 ? smoothstep(0.0F, 0.3F, pairs_[contact.point].certainty) : 1;
        headroom[contact.point] = std::min(headroom[contact.point], mix(kContactReach / 2, room, sureness));
        travels[contact.point] = std::max(travels[contact.point],
                                          std::abs(separation(contact, points, 1) - separation(contact, starts_, 0)));
    }
    // Flesh that has all but settled still brings a new pair into sight now and then, and the skin would jump.
    for (int p = 0; p < count(last); ++p) {
        const float most = creep_ + travels[p] * travels[p] / kSettlingTravel;
        headroom[p] = std::clamp(headroom[p], last[p] - most, last[p] + most);
    }
}

}  // namespace sinew
