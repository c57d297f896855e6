/// Solids modelled as a smooth blend of simple shapes, and their surfaces.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"

namespace sinew {

struct SolidPart {
    enum class Shape {
        Rod,        ///< from points[0] to points[1], with radii x and y at those ends
        Plate,      ///< the triangle of the three points, with half-thicknesses x, y and z at its corners
        Ellipsoid,  ///< centred on points[0], with radii along the axes
    };
    Shape shape = Shape::Rod;
    std::array<Vec3f, 3> points{Vec3f::Zero(), Vec3f::Zero(), Vec3f::Zero()};
    Vec3f radii = Vec3f::Zero();
    bool carves = false;     ///< removes what the parts before it added
    bool continues = false;  ///< joins the part before it without melting, which would leave a knot

    [[nodiscard]] float distance(const Vec3f& point) const;
    [[nodiscard]] Box3f bounds() const;
};

/// Meshes the solid by surface nets on a grid of `cellSize`. Parts melt into each other within `blend`.
/// The mesh is closed; parts thinner than a cell may get holes.
[[nodiscard]] TriangleMesh meshSolid(std::span<const SolidPart> parts, float cellSize, float blend);

}  // namespace sinew
