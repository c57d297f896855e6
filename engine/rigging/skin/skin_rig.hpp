/// Which points of the surface are simulated, as a cloth. It has an even density, so that neither its look nor its cost
/// follows the model's; the points of a finer mesh ride on it.
#pragma once

#include "engine/rigging/figure/figure.hpp"
#include "solvers/geometry/decimation.hpp"
#include "solvers/geometry/surface_blur.hpp"
#include "solvers/skin/sliding_skin.hpp"

namespace sinew {

struct SkinRig {
    explicit SkinRig(const Figure& figure);

    [[nodiscard]] int freeCount() const { return sheet.cloth.freeCount; }

    /// By surface point. It fades to 0 towards the parts that follow the animation, such as head, hands and feet.
    std::vector<float> freedom;
    Decimated coarse;  ///< of the whole skin, on a figure scaled to an adult's size
    /// The surface point of each cloth point: the free ones, with neighbours together, then the held ones around them.
    std::vector<int> points;
    std::vector<int> coarsePoints;  ///< and its point of `coarse`
    TriangleMesh rest;
    SkinSheet sheet;
    BoundPoints bound;

    std::vector<int> riders;  ///< the free points of the surface that are not the cloth's
    BoundPoints boundRiders;
    Weights carriers;              ///< by rider, over the cloth's points; empty beyond its rim
    std::vector<float> standoffs;  ///< by rider, its distance from there at rest [m]
    /// Over the cloth's points and then the riders. It hides the cloth's facets.
    SurfaceBlur fairing;
};

}  // namespace sinew
