/// Points that ride on a deforming mesh. Each blends its triangle's linear motion half and half with the motion that
/// its corners' own deformation gradients predict (James, "Phong Deformation", 2020), so the facets do not show.
#pragma once

#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

struct WrapPlace {
    Triangle corners;
    Vec3f weights;
    Vec3f offset;  ///< from that point of the mesh, at rest [m]

    template <class T>
    [[nodiscard]] T of(const std::vector<T>& byPoint) const {
        return weights[0] * byPoint[corners[0]] + weights[1] * byPoint[corners[1]] + weights[2] * byPoint[corners[2]];
    }
};

/// Where surfaces touch, as lips do, a point takes the one that faces its own way.
[[nodiscard]] std::vector<WrapPlace> placeOnMesh(const TriangleTree& mesh, const TriangleMesh& riders);

class SurfaceWrap {
public:
    SurfaceWrap(TriangleMesh rest, std::vector<WrapPlace> places);

    [[nodiscard]] std::vector<Vec3f> deform(std::span<const Vec3f> deformed) const;

private:
    [[nodiscard]] Mat3f moment(int point, std::span<const Vec3f> points, const Vec3f& normal) const;

    TriangleMesh rest_;
    std::vector<WrapPlace> places_;
    Ragged<int> neighbours_;
    std::vector<Vec3f> restNormals_;
    std::vector<Mat3f> inverseMoments_;
};

}  // namespace sinew
