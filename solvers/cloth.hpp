/// Mass-spring cloth held to moving anchors, with bending against the rotated rest shape and Hertz contacts.
/// Each implicit step minimises its energy by a fixed number of accelerated Jacobi sweeps. A sweep only gathers from
/// the sweep before, so the result is the same at any thread count.
///
/// Positions are floats in a frame that travels with the body, without turning.
#pragma once

#include "solvers/mesh_geometry.hpp"
#include "solvers/time_scheme.hpp"

namespace sinew {

struct ClothSpring {
    int other;
    float restLength;  ///< [m]
};

/// The constant part of a cloth. Its first `freeCount` points move; the rest sit on their anchors.
struct Cloth {
    int freeCount = 0;
    Ragged<ClothSpring> springs;
    std::vector<float> areas;       ///< [m^2]
    std::vector<Vec3f> restBulges;  ///< each point less the mean of its neighbours, at rest [m]
};

[[nodiscard]] Cloth makeCloth(const TriangleMesh& rest, int freeCount);

struct ClothMaterial {
    float massPerArea;       ///< [kg/m^2]
    float springStiffness;   ///< [N/m]
    float bendingStiffness;  ///< [N m]
    float normalHold;        ///< the anchor's stiffness along the normal [N/m^3]
    float tangentHold;       ///< and along the surface [N/m^3]
    float dampingRatio;      ///< of sliding on the anchor
    float slideLimit;        ///< [m]
    float hertzStiffness;    ///< k in pressure = k d^1.5 [Pa/m^1.5]
};

/// A plane that a point may not sink into: the depth is `depth - normal . offset`, at an offset from the anchor.
struct ClothContact {
    Vec3f normal = Vec3f::UnitY();
    float depth = -1;  ///< [m]
};
inline constexpr int kContactsPerPoint = 3;

struct ClothAnchor {
    Vec3f position = Vec3f::Zero();
    Vec3f detail = Vec3f::Zero();  ///< the part of `position` that springs and bending leave alone, such as a bulge
    Vec3f normal = Vec3f::UnitY();
    Quatf rotation = Quatf::Identity();  ///< of the rest shape here
    Vec3f load = Vec3f::Zero();          ///< an acceleration [m/s^2], that of the travelling frame included
    std::array<ClothContact, kContactsPerPoint> contacts;
};

struct ClothPoint {
    Vec3f offset = Vec3f::Zero();  ///< from the anchor [m]
    Vec3f anchor = Vec3f::Zero();  ///< as it was at the last step
    Quatf rotation = Quatf::Identity();
    MotionHistory<Vec3f> motion;
    MotionHistory<Vec3f> anchorMotion;
};
using ClothState = std::vector<ClothPoint>;  ///< the free points

[[nodiscard]] ClothState restOnAnchors(const Cloth& cloth, std::span<const ClothAnchor> anchors);

/// Holds the scratch space of a step.
class ClothSolver {
public:
    void step(const Cloth& cloth, const ClothMaterial& material, std::span<const ClothAnchor> anchors,
              const RateStencil& stencil, int sweeps, ClothState& state);

private:
    struct Row {
        Mat3f inverseBound;  ///< of a matrix that is no smaller than this point's share of the Hessian
        Vec3f constantForce;
        float isotropicStiffness;
        float normalStiffness;
        float hertzStiffness;
    };
    struct Problem;
    void prepareRow(const Problem& problem, const ClothPoint& point, int i);
    [[nodiscard]] Vec3f bendingForce(const Cloth& cloth, std::span<const Vec3f> trial, int i) const;
    [[nodiscard]] Vec3f descend(const Problem& problem, std::span<const Vec3f> trial, int i) const;

    std::vector<Row> rows_;
    std::vector<float> bendingWeights_;
    std::vector<Vec3f> bases_;  ///< anchor less detail
    std::vector<Vec3f> targetBulges_;
    std::vector<Vec3f> bendingForces_;  ///< over the number of neighbours
    std::vector<Vec3f> offsets_;
    std::array<std::vector<Vec3f>, 2> trials_;  ///< base plus the offset at which a sweep takes its gradient, in turns
};

}  // namespace sinew
