/// Cloth and hair as particles and constraints, on plain arrays.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

struct DrapeParticle {
    Vec3f rest = Vec3f::Zero();
    float mass = 1;       ///< [kg]; not used if it is held
    bool isHeld = false;  ///< it goes where its goal does
    float reach = 1e3F;   ///< how far it may stray from its goal [m]
    int anchor = -1;      ///< the particle to whose goal it is tethered (Kim, Chentanez and Mueller 2012)
    float tether = 1e3F;  ///< the way there, along the cloth or the rod [m]
    float thickness = 0;  ///< that it keeps from the body and from obstacles [m]
    float friction = 0;
    float drag = 0;                 ///< half the air's density, times its drag area, over its mass [1/m]
    float damping = 0;              ///< of its motion against its goal [1/s]
    float pull = 0;                 ///< towards its goal [1/s^2]
    float lift = 1;                 ///< the share that is cancelled of the weight that its tether cannot bear at rest
    int layer = 0;                  ///< a higher one lies outside a lower
    Vec3f outward = Vec3f::Zero();  ///< the normal of the body under it, at rest
};

/// A spring that also stops hard at two strains.
struct DrapeLink {
    std::array<int, 2> ends;
    float stiffness;         ///< [N/m]
    float squeeze, stretch;  ///< the most of each, over its rest length
};

/// The bending of the cloth around one particle. Its energy is |sum of w (x - centre) - c n|^2 / 2 over three
/// weightings w, where n is the cloth's normal and c that sum's length at rest.
struct DrapePatch {
    int centre;
    std::vector<int> ring;
    std::vector<Vec3f> weights;  ///< by point of the ring [sqrt(N/m)]
};

/// Its energy is k |change of direction - b|^2 / 2, where b is that change at rest, turned as the rod has.
struct DrapeRodBend {
    std::array<int, 3> points;
    float stiffness;  ///< [N m]
};

struct Fabric {
    float density;  ///< [kg/m^2]
    float stretch;  ///< [N/m]
    float shear;    ///< [N/m]
    float bending;  ///< [N m]
};

/// Cloth comes before rods.
struct DrapeModel {
    /// Adds a particle for each of the mesh's points, with only its rest place and its mass set.
    void addCloth(const TriangleMesh& mesh, const Fabric& fabric);
    /// Likewise for a rod of `density` [kg/m] and `bending` stiffness [N m^2].
    void addRod(std::span<const Vec3f> points, float density, float bending);
    /// Ties each particle to the nearest, along the links, that is held or is its own anchor.
    void tether();

    std::vector<DrapeParticle> particles;
    std::vector<DrapeLink> links;
    std::vector<DrapePatch> patches;
    std::vector<DrapeRodBend> rodBends;
    std::vector<Triangle> triangles;
    std::vector<std::pair<int, int>> rods;  ///< their first particles, and those past their last
    float stepRate = 576;                   ///< the least [Hz]
    float layerReach = 0;  ///< a little over the particles' spacing [m]; at 0 cloth does not meet cloth or hair
    float layerGap = 0;    ///< that two layers keep between them [m]
};

}  // namespace sinew
