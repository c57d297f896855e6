/// The flesh's lattice in a figure, which needs only a skin and a skeleton.
///
/// Flesh is solved on the figure as if it were scaled to an adult human's size, so one set of constants serves a mouse
/// and a giant. Lengths marked [adult m] are in that space.
#pragma once

#include "engine/rigging/skin/skin_rig.hpp"
#include "solvers/flesh/contact_search.hpp"
#include "solvers/flesh/flesh_contacts.hpp"
#include "solvers/geometry/decimation.hpp"

namespace sinew {

/// Points of the skin that ride on the lattice.
struct EmbeddedPoints {
    Weights weights;             ///< over nodes
    std::vector<float> freedom;  ///< 0 where the animation alone places a point
    /// The share that a point keeps of what skinning does beyond the lattice's reach, as on an ear or a toe.
    std::vector<float> skinningDetail;
};

/// Where a sample of the lattice lies in the body.
struct SampleSite {
    float depth;         ///< under the skin [adult m]
    float boneDistance;  ///< from the skeleton [adult m]
    int boundaryPoint;   ///< the nearest
};

struct FleshRig {
    FleshRig(const Figure& figure, const SkinRig& skin);

    [[nodiscard]] bool isEmpty() const { return lattice.cells.empty(); }

    float scale;  ///< adult metres in a metre
    /// A giant's flesh is slower, by the square root of its size. A small figure's is no quicker than an adult's, since
    /// frames could not show that.
    float timeScale;
    Lattice lattice;                 ///< [adult m]
    BoundPoints guide;               ///< the nodes [m]
    std::vector<float> heldShares;   ///< by node
    std::vector<int> nodeJoints;     ///< by node, the joint that mostly moves it
    std::vector<float> jointShares;  ///< by cell, as in FleshCell
    std::vector<int> regions;        ///< by cell, the nearest joint
    std::vector<SampleSite> sites;   ///< by sample

    /// The whole skin at an even density, on which contacts are found and the anatomy is measured [adult m].
    Decimated boundary;
    BoundPoints boundaryPoints;  ///< [m]
    TriangleFans boundaryFans;
    std::vector<Vec3f> boundaryNormals;
    std::vector<float> boundaryAreas;  ///< [adult m^2]
    std::vector<float> facingAreas;    ///< the same, as seen along their normals
    std::vector<float> leastApart;     ///< it touches only skin that lies farther off than this at rest [adult m]
    std::vector<SurfaceBinding> bindings;
    std::vector<int> nodeBoundaryPoints;  ///< by node, the nearest
    std::optional<ContactSearch> search;
    std::optional<TriangleTree> boundaryTree;

    EmbeddedPoints onBoundary;
    EmbeddedPoints onRiders;  ///< the skin's
};

}  // namespace sinew
