/// Cloth and hair as particles and constraints, on plain arrays.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

struct DrapeParticle {
    Vec3f rest = Vec3f::Zero();
    float mass = 1;       ///< [kg]; not used if it is held
    bool isHeld = false;  ///< it goes where its goal does
    float reach = 1e3F;   ///< how far it may stray from its goal [m]
    int anchor = -1;      ///< the held particle that it is tethered to (Kim, Chentanez and Mueller 2012)
    float thickness = 0;  ///< that it keeps from the body and from obstacles [m]
    float friction = 0;
    float drag = 0;     ///< half the air's density, times its drag area, over its mass [1/m]
    float damping = 0;  ///< of its motion against its goal [1/s]
    float pull = 0;     ///< towards its goal [1/s^2]
    float lift = 1;     ///< the share that is cancelled of the weight that its tether cannot bear at rest
    int layer = 0;      ///< a higher one lies outside a lower
};

/// A spring that also stops hard at two lengths.
struct DrapeLink {
    std::array<int, 2> ends;
    float stiffness;          ///< [N/m]
    float shortest, longest;  ///< over its rest length
};

/// Its energy is k |sum of w x - b|^2 / 2, where b is that sum at rest, turned as the bend has (Bergou et al. 2006).
struct DrapeBend {
    std::array<int, 4> points;  ///< a hinge's edge and then its two flaps; or three along a rod, and the last again
    Vec4f weights;              ///< [1/m]
    float stiffness;            ///< [N m]
};

struct Fabric {
    float density;  ///< [kg/m^2]
    float stretch;  ///< [N/m]
    float shear;    ///< [N/m]
    float bending;  ///< [N m]
};

struct DrapeModel {
    /// Adds a particle for each of the mesh's points, with only its rest place and its mass set.
    void addCloth(const TriangleMesh& mesh, const Fabric& fabric);
    /// Likewise for a rod of `density` [kg/m] and `bending` stiffness [N m^2].
    void addRod(std::span<const Vec3f> points, float density, float bending);

    std::vector<DrapeParticle> particles;
    std::vector<DrapeLink> links;
    std::vector<DrapeBend> hinges, rodBends;
    std::vector<Triangle> triangles;
    std::vector<std::pair<int, int>> rods;  ///< their first particles, and those past their last
};

}  // namespace sinew
