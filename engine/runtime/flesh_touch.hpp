/// Finds what the flesh's boundary may press on during a step: itself, the colliders and the floor.
#pragma once

#include "engine/runtime/obstacles.hpp"
#include "solvers/flesh/contact_search.hpp"
#include "solvers/flesh/flesh_contacts.hpp"

namespace sinew {

/// By boundary point, relative to the origin [adult m].
struct BoundaryMotion {
    std::span<const Vec3f> start;
    std::span<const Vec3f> end;        ///< as far as it can be foreseen
    std::span<const Vec3f> skinned;    ///< where the skeleton alone would end it [m]
    std::span<const float> soundness;  ///< from 1, falling to 0 where the lattice is crushed and can push no more
    Vec3 startOrigin;                  ///< in world space [m]
};

class FleshTouch {
public:
    [[nodiscard]] std::span<const FleshContact> find(const Model& model, const StepPose& pose,
                                                     const BoundaryMotion& motion);

    /// By boundary point: how far it may rise before it meets what it faced in the last find() [adult m].
    /// `headroom` comes as the step before left it, or empty.
    void measureHeadroom(std::span<const Vec3f> points, std::vector<float>& headroom) const;
    /// At the end of that step. `point` is in world space, and `reach` in metres.
    [[nodiscard]] std::optional<ObstacleHit> nearestObstacle(const Vec3& point, float reach) const;

private:
    /// The skin that a point last faced from outside, or has been pressed into since.
    struct Approach {
        int other = -1;  ///< a point of it
        float age = 0;   ///< [s]
    };

    void findPairs(const FleshRig& rig);
    void findSelfContacts(const Model& model, const BoundaryMotion& motion);
    void findObstacleContacts(const Model& model, const StepPose& pose, const BoundaryMotion& motion);
    void findTipContacts(const Model& model, const StepPose& pose, const BoundaryMotion& motion,
                         std::span<const ObstacleTip> tips);

    Obstacles obstacles_;
    std::vector<Vec3f> points_;    ///< late in the step
    std::vector<Vec3f> starts_;    ///< at its start
    float creep_ = 0;              ///< by which headroom may change in it, where nothing moves [adult m]
    std::vector<Vec3f> searched_;  ///< on which the pairs were found
    std::vector<FacingPair> pairs_;
    std::vector<Approach> approaches_;    ///< by point
    std::vector<FleshContact> facing_;    ///< all that was found
    std::vector<FleshContact> contacts_;  ///< those of them that may close in this step
};

}  // namespace sinew
