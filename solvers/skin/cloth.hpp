/// Mass-spring cloth held to moving anchors, with bending against the rotated rest shape and Hertz contacts.
/// Bending acts on heights along the anchors' normals alone, so an uneven mesh does not make the cloth slide.
/// Each implicit step minimises its energy by a fixed number of Chebyshev-accelerated Jacobi sweeps. A sweep only
/// gathers from the sweep before, so the result is the same at any thread count.
///
/// Positions are floats in a frame that travels with the body, without turning. Anchors and states are by block.
#pragma once

#include "solvers/dynamics/time_scheme.hpp"
#include "solvers/geometry/block_mesh.hpp"

namespace sinew {

/// One spring of each point of a block. A point that has fewer is joined to itself.
struct ClothSprings {
    Ints other;
    Floats restLength;  ///< [m]
};

struct ClothBlock {
    Floats::Mask isFree;
    Floats area;        ///< [m^2]
    Floats neighbours;  ///< how many
    Vec3fs restBulge;   ///< the point less the mean of its neighbours, at rest [m]
};

/// The constant part of a cloth. Its first `freeCount` points move; the rest sit on their anchors.
struct Cloth {
    int freeCount = 0;
    std::vector<ClothBlock> blocks;
    Ragged<ClothSprings> springs;  ///< by block

    [[nodiscard]] float area(int point) const { return blocks[point / kBlock].area[point % kBlock]; }
};

[[nodiscard]] Cloth makeCloth(const TriangleMesh& rest, int freeCount);

struct ClothMaterial {
    Floats massPerArea = 0;        ///< [kg/m^2]
    Floats springStiffness = 0;    ///< [N/m]; as in skin, it grows steeply past a stretch of 1.3
    Floats bendingStiffness = 0;   ///< [N m]
    Floats mostBending = 12;       ///< on a fine mesh, over the normal hold
    Floats normalAttachment = 0;   ///< the anchor's stiffness along the normal [N/m^3]
    Floats tangentAttachment = 0;  ///< and along the surface [N/m^3]
    Floats flattening = 0;         ///< the share of the rest shape's curvature that bending forgets
    Floats borneShare = 0;         ///< of the springs' pull along the normal, that the ground under the anchor takes
    Floats dampingRatio = 0;       ///< of the motion on the anchor
    Floats slideLimit = 0;         ///< [m]; the hold stiffens towards it, so that no fold marks where it begins
    Jiggle<float> jiggle{};        ///< of its load too
};

/// A plane that a point sinks into by `depth - normal . offset`, at an offset from its anchor.
struct ClothContact {
    Vec3fs normal{0, 1, 0};
    Floats depth = -1;     ///< [m]
    Floats stiffness = 0;  ///< k in pressure = k d^1.5 [Pa/m^1.5]
};

struct ClothAnchor {
    ClothMaterial material;
    Vec3fs position = Vec3fs::Zero();
    Vec3fs detail = Vec3fs::Zero();  ///< the part of `position` that springs and bending leave alone, such as a bulge
    Vec3fs normal{0, 1, 0};
    Quatfs rotation = Quatfs::Identity();  ///< of the rest shape here
    Vec3fs load = Vec3fs::Zero();          ///< an acceleration [m/s^2], that of the travelling frame included
    ClothContact contact;
    ClothContact wall;  ///< rigid, whatever its stiffness
};

struct ClothPoints {
    Vec3fs offset = Vec3fs::Zero();  ///< from the anchor [m]
    Vec3fs anchor = Vec3fs::Zero();  ///< as it was at the last step
    Quatfs rotation = Quatfs::Identity();
    MotionHistory<Vec3fs> motion;  ///< of the offset
    MotionHistory<Vec3fs> anchorMotion;
};
using ClothState = std::vector<ClothPoints>;

[[nodiscard]] ClothState restOnAnchors(std::span<const ClothAnchor> anchors);

/// Holds the scratch space of a step.
class ClothSolver {
public:
    void step(const Cloth& cloth, std::span<const ClothAnchor> anchors, const RateStencil& stencil, int sweeps,
              ClothState& state);

private:
    /// One block's equations, and its place in the sweeps.
    struct Row {
        Vec3fs offset;
        Vec3fs lastMove;
        Vec3fs force;          ///< of the springs at this sweep, with `constantForce`
        Vec3fs constantForce;  ///< `inertialForce`, and the springs' linear model where offsets are zero
        Floats constantBend;   ///< the bulge along the normal that is lacking there, times the number of neighbours
        Floats bendingWeight;  ///< over the square of that number
        Vec3fs normal;
        Floats isotropicStiffness;
        Floats normalStiffness;
        Floats slideLimit;
        Floats borneShare;
        Vec3fs inverseDiagonal;  ///< of a matrix that is no smaller than the point's share of the Hessian
        Vec3fs inverseRest;      ///< its entries yz, xz and xy
        bool hasContact;
        bool hasWall;
        ClothContact contact;  ///< with stiffness times area
        Vec3fs inertialForce;
    };
    void startRow(const Cloth& cloth, const ClothAnchor& anchor, const RateStencil& stencil, int block,
                  ClothPoints& points);
    void boundRow(const Cloth& cloth, const ClothAnchor& anchor, int block);
    void lineariseSprings(const Cloth& cloth, int block, bool renewsStiffness);
    void pull(const Cloth& cloth, int block);
    void descend(const Cloth& cloth, const ClothAnchor& anchor, const Vec2f& weights, int block);

    std::vector<Row> rows_;
    std::vector<Floats> springStiffnesses_;
    std::vector<float> neighbourBending_;  ///< by point: the bending's weight, over the number of neighbours
    PointField bases_;  ///< a spring's end: the anchor less its detail, and half of the spring's modulus
    PointField offsets_;
    std::vector<float> heights_;  ///< by point: its offset along the normal
    std::vector<float> bendingForces_;
};

}  // namespace sinew
