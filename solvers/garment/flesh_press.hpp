/// The dents that taut cloth leaves in the flesh under it. They have no memory, and neither simulation sees them.
#pragma once

#include "solvers/geometry/surface_blur.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

class FleshPress {
public:
    /// Both meshes are at rest. `pointSpacing` and `paddings` are as a ContactBody's. Skin wears the cloth that lies
    /// within `reach` over it [m].
    FleshPress(const TriangleMesh& body, float pointSpacing, std::vector<float> paddings, const TriangleTree& cloth,
               float reach);

    /// The move of each of the body's `points` that keeps it under `cloth`. It is zero at rest.
    [[nodiscard]] std::vector<Vec3f> dents(const TriangleTree& cloth, std::span<const Vec3f> points) const;

    /// By point of the body: 1 where it wears the cloth, and falling to 0 a little way past the hems.
    std::vector<float> shares;

private:
    /// How far each point stands through the cloth [m].
    [[nodiscard]] std::vector<float> excesses(const TriangleTree& cloth, std::span<const Vec3f> points,
                                              std::span<const Vec3f> normals) const;

    float spacing_;
    std::vector<Triangle> triangles_;
    std::vector<float> paddings_, restExcesses_;
    std::optional<TriangleTree> worn_;  ///< the triangles that can be dented, if any can
    SurfaceBlur blur_;
};

}  // namespace sinew
