/// The contacts of one step: penalty springs with friction, between points of a surface that rides on the lattice, or
/// between such a point and an obstacle. Their pressure has a ceiling, so where bones leave no room the sides pass.
#pragma once

#include "solvers/flesh/lattice.hpp"

namespace sinew {

struct alignas(16) NodeLoad {
    Vec3f force = Vec3f::Zero();  ///< [N]
    float stiffness = 0;          ///< a bound on what gave the force [N/m]

    [[nodiscard]] float* data() { return force.data(); }
    [[nodiscard]] Eigen::Map<Vec4f, Eigen::Aligned16> whole() { return Eigen::Map<Vec4f, Eigen::Aligned16>(data()); }
    NodeLoad& operator+=(NodeLoad other) {
        whole() += other.whole();
        return *this;
    }
};

/// How a point of the surface follows the lattice. The weights sum to its freedom; the animation has the rest.
struct SurfaceBinding {
    std::array<int, kCorners> nodes{};
    std::array<float, kCorners> weights{};
};

struct FleshContact {
    int point;             ///< -1 if it is a point of an obstacle that presses
    Triangle others;       ///< the triangle that it presses on; -1 on an obstacle
    Vec3f weights;         ///< barycentric
    Vec3f obstacle;        ///< the obstacle's point at the step's start [m]
    Vec3f obstacleTravel;  ///< over the step [m]
    Vec3f normal;
    float gap;        ///< [m]
    float stiffness;  ///< [N/m]
    float mostForce;  ///< [N]
    /// Past this depth the force grows with its square, so that a light touch is soft and a blow does not sink in [m].
    float softDepth = 1;
};

class FleshContacts {
public:
    /// Forgets the last step's. The surface is at `points` while the nodes are at `nodes`, and the animation moves each
    /// point on by `travels`.
    void start(std::span<const FleshContact> contacts, std::span<const SurfaceBinding> bindings,
               std::span<const Vec3f> points, std::span<const Vec3f> travels, std::span<const Vec4f> nodes,
               float friction);

    /// Every thread of a parallel region calls it, and none waits for the others. `progress` runs from 0 to 1 in the
    /// step.
    void findLoads(std::span<const Vec4f> nodes, float progress);
    /// Adds what was found for the nodes from `first` on.
    void takeLoads(int first, std::span<NodeLoad> loads);

private:
    struct Point {
        SurfaceBinding binding;
        Vec4f offset;
        Vec4f travel;
        Vec4f position = Vec4f::Zero();
        NodeLoad load = {};
    };
    struct Spring {
        FleshContact contact;  ///< over its share's points
        float deepest;         ///< at which its force reaches the ceiling [m]
        Vec4f normal;
        Vec4f lastApart = Vec4f::Zero();
        Vec4f shear = Vec4f::Zero();  ///< how far its sides have moved along each other in this step, while stuck [m]
    };
    /// Contacts are summed in fixed shares, for threads to take.
    struct Share {
        std::vector<Point> points;
        std::vector<Spring> springs;
        std::vector<NodeLoad> loads;  ///< by node
        std::vector<char> isLoaded;   ///< by run of eight nodes
    };
    void press(Spring& spring, float progress, Share& share) const;

    std::array<Share, 2> shares_;
    std::vector<int> numbers_;
    float friction_ = 0;
};

}  // namespace sinew
