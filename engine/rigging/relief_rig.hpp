/// The fine mesh on which the anatomy's relief is found. The rendered mesh carries what it can of that relief as
/// geometry, and the rest is its detail: heights for the viewport and for maps.
#pragma once

#include "engine/rigging/body.hpp"
#include "solvers/geometry/height_split.hpp"
#include "solvers/geometry/surface_wrap.hpp"
#include "solvers/skin/anatomy_distance.hpp"
#include "solvers/skin/belly_crown.hpp"
#include "solvers/skin/bone_tent.hpp"
#include "solvers/skin/cord_tent.hpp"
#include "solvers/skin/fascia.hpp"
#include "solvers/skin/skinned_surface.hpp"

namespace sinew {

/// What lies under the fine points. Nothing else of the relief changes with the muscles' layout.
struct ReliefProbe {
    AnatomyProbe anatomy;
    std::vector<CordTent> cords;
    std::vector<BellyCrown> crowns;  ///< by muscle
};

struct ReliefRig {
    /// `places` are those of the rendered points on the character, or empty if the two are one.
    /// Returns null if there is no anatomy under any of the skin.
    [[nodiscard]] static std::shared_ptr<const ReliefRig> build(const Body& body, const TriangleMesh& rendered,
                                                                std::span<const int> skinTriangles,
                                                                std::span<const WrapPlace> places);

    /// `before`, if given, is this rig's for another layout.
    [[nodiscard]] ReliefProbe probe(const Body& body, const ReliefProbe* before) const;

    float size = 1;  ///< the figure's, times its species' scale of relief
    Tessellation fine;
    Weights onBoundary;        ///< by fine point, over the flesh's boundary points
    std::vector<float> hems;   ///< by fine point: 1, but falling to 0 at the skin's open edges, so that seams stay shut
    std::vector<float> areas;  ///< by fine point [m^2]
    std::vector<float> renderedAreas;  ///< by rendered point [m^2]
    TriangleFans renderedFans, fineFans;
    BoundPoints bound;
    std::vector<Vec3f> smoothPoints, smoothNormals;  ///< by fine point, at rest: where the anatomy is measured from
    std::optional<Fascia> fascia;
    std::vector<std::pair<int, BoneTent>> tents;  ///< each with its bone: a shoulder blade or a kneecap
    HeightSplit split;
};

}  // namespace sinew
