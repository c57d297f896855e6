/// A lattice of cubes that fills a skin. Each connected piece of flesh in a cube is a cell of its own, and cells share
/// nodes only where their flesh joins, so limbs that lie close together stay apart.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

/// Bit k of a corner's number is its place along axis k.
inline constexpr int kCorners = 8;

struct LatticePlace {
    int cell = -1;
    Vec3f local = Vec3f::Zero();  ///< from 0 to 1 within the cell

    /// Trilinear.
    [[nodiscard]] float weight(int corner) const {
        const auto along = [&](int axis) { return (corner >> axis & 1) != 0 ? local[axis] : 1 - local[axis]; };
        return along(0) * along(1) * along(2);
    }
    [[nodiscard]] LatticePlace clamped() const { return {cell, local.cwiseMax(0).cwiseMin(1)}; }
};

/// The flesh in one eighth of a cell, as a point to integrate over.
struct FleshSample {
    LatticePlace place;
    float volume;  ///< [m^3]
};

struct Lattice {
    float cellSize = 0;  ///< [m]
    std::vector<Vec3f> nodes;
    std::vector<std::array<int, kCorners>> cells;  ///< neighbours lie together in the list
    std::vector<float> fills;                      ///< by cell, the share that is flesh
    std::vector<FleshSample> samples;
    /// By point of the skin. One on a part that is too thin to hold flesh has no cell.
    std::vector<LatticePlace> places;

    [[nodiscard]] Vec3f positionOf(const LatticePlace& place) const {
        return nodes[cells[place.cell][0]] + cellSize * place.local;
    }
    [[nodiscard]] LatticePlace placeIn(int cell, const Vec3f& point) const {
        return {cell, (point - nodes[cells[cell][0]]) / cellSize};
    }
    template <class T>
    [[nodiscard]] T interpolate(const LatticePlace& place, const std::vector<T>& byNode) const {
        T sum = place.weight(0) * byNode[cells[place.cell][0]];
        for (int k = 1; k < kCorners; ++k) sum += place.weight(k) * byNode[cells[place.cell][k]];
        return sum;
    }
};

/// Leaves out flesh that lies only under points that are not `wanted`. A skin whose bounds would take too many cells
/// gets larger ones.
[[nodiscard]] Lattice buildLattice(const TriangleMesh& skin, const std::vector<bool>& wanted, float cellSize);

/// The places of points inside the flesh. One that lies in no sample's eighth of a cube has no cell.
[[nodiscard]] std::vector<LatticePlace> locate(const Lattice& lattice, std::span<const Vec3f> points);

/// Spreads values from the skin's points to the nodes, as a harmonic function. Both have a column for each.
[[nodiscard]] Eigen::MatrixXf spreadInward(const Lattice& lattice, const TriangleMesh& skin,
                                           const Eigen::MatrixXf& values);

/// For each place, weights over nodes that blend trilinear interpolation half and half with what the corners' own
/// gradients predict (James, "Phong Deformation", 2020), so that the cells do not show. Empty where it has no cell.
[[nodiscard]] Weights embed(const Lattice& lattice, std::span<const LatticePlace> places);

}  // namespace sinew
