/// The colliders and the floor over one step.
#pragma once

#include "engine/runtime/posing.hpp"

namespace sinew {

struct ObstacleHit {
    Vec3f normal;        ///< out of the obstacle
    float distance;      ///< along it; negative inside [m]
    Vec3f travel;        ///< of the obstacle there, over the step [m]
    float softness = 0;  ///< as in ColliderMotion
};

/// One of a collider's tips, over the step.
struct ObstacleTip {
    Vec3f start;   ///< in world space [m]
    Vec3f travel;  ///< [m]
    Vec3f normal;
    float area;  ///< [m^2]
};

class Obstacles {
public:
    Obstacles() = default;
    /// As they stand at `progress`, from 0 to 1, through the step that ends at `time`.
    Obstacles(const Model& model, double time, float progress);

    /// The props, the other actors, and then the floor.
    [[nodiscard]] int size() const { return count(colliders_) + (floor_ ? 1 : 0); }
    /// `point` is in world space, and `reach` in metres.
    [[nodiscard]] std::optional<ObstacleHit> nearest(int obstacle, const Vec3& point, float reach) const;
    /// Likewise for a point that moves by `travel` [m] over the step. If the two meet early in it, as under a blow, the
    /// hit is where they first touch, since the point may since have passed to the obstacle's far side.
    [[nodiscard]] std::optional<ObstacleHit> firstMet(int obstacle, const Vec3& point, const Vec3f& travel,
                                                      float reach) const;
    /// Those that lie in `region`, and are no softer than `softest`.
    [[nodiscard]] std::vector<ObstacleTip> tipsIn(int obstacle, const Box3f& region, float softest) const;

private:
    struct PosedCollider {
        std::shared_ptr<const TriangleTree> tree;
        std::vector<Vec3f> travels;  ///< by point [m]; empty if it stands still
        const ColliderMotion* source;
    };
    void add(const std::shared_ptr<const ColliderMotion>& collider, double from, double to, float progress);

    std::vector<PosedCollider> colliders_;
    std::optional<double> floor_;
    float progress_ = 0;
};

}  // namespace sinew
