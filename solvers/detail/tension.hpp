/// Stretch of a deformed surface against its rest shape.
///
/// Each triangle's 2x2 deformation F = U S V^T gives the tensor V (S - I) V^T in its rest plane. Tensors, never ratios
/// or axes, are averaged at the points, after being turned into a tangent frame that the point's triangles share.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/simd/blocks.hpp"

namespace sinew {

/// The entries xx, yy, xy of the stretch tensor less the identity; zero at rest.
using Strain = Vec3f;

struct PrincipalStretch {
    float major = 1;              ///< the larger ratio of deformed to rest length
    float minor = 1;              ///< the smaller, at right angles to it
    Vec2f axis = Vec2f::UnitX();  ///< of `major`, unit, without meaning in its sign

    /// The ratio that is farther from 1.
    [[nodiscard]] float dominant() const { return major - 1 >= 1 - minor ? major : minor; }
};

[[nodiscard]] PrincipalStretch principalStretch(const Strain& strain);

[[nodiscard]] inline Mat2f asMatrix(const Strain& strain) {
    return (Mat2f() << strain.x(), strain.z(), strain.z(), strain.y()).finished();
}

/// `strain` in another frame; `change` is the rotation or reflection that takes vectors there.
[[nodiscard]] Strain changeFrame(const Strain& strain, const Mat2f& change);

/// How one triangle lies in UV space. Its frame has X along +U on the surface and Y towards +V, mirrored or not.
struct UvChart {
    std::array<Vec2f, 3> uvs;
    std::array<Mat2f, 3> fromPoint;  ///< takes vectors from each corner's point frame to this frame
    Mat2f uvPerMetre;                ///< takes vectors from this frame to UV space; zero if the triangle has no area
    Mat2f fromTriangle = Mat2f::Identity();

    [[nodiscard]] float uvArea() const {
        return std::abs((Mat2f() << uvs[1] - uvs[0], uvs[2] - uvs[0]).finished().determinant()) / 2;
    }
};

class TensionMesh {
public:
    explicit TensionMesh(TriangleMesh rest);

    /// One strain per point, in that point's frame.
    [[nodiscard]] std::vector<Strain> pointStrains(std::span<const Vec3f> deformed) const;

    /// In the triangle's own frame.
    [[nodiscard]] Strain triangleStrain(int triangle, std::span<const Vec3f> deformed) const;

    /// The direction of each point's larger ratio on the deformed surface: unit, without meaning in its sign.
    [[nodiscard]] std::vector<Vec3f> pointAxes(std::span<const Vec3f> deformed, std::span<const Strain> strains) const;

    [[nodiscard]] UvChart chart(int triangle, const std::array<Vec2f, 3>& uvs) const;

    /// The X and Y axes of a point's frame on the rest shape.
    [[nodiscard]] const std::array<Vec3f, 2>& pointFrame(int point) const { return pointFrames_[point]; }

    [[nodiscard]] const TriangleMesh& rest() const { return rest_; }

private:
    [[nodiscard]] Eigen::Matrix<float, 3, 2> deformation(int triangle, std::span<const Vec3f> deformed) const;

    struct RestTriangle {
        Mat2f inverseEdges = Mat2f::Zero();
        std::array<Mat2f, 3> toPoint{Mat2f::Identity(), Mat2f::Identity(), Mat2f::Identity()};
        float area = 0;
    };
    struct TriangleBlock {
        std::array<Ints, 3> points;
        Floats first, mixed, second;  ///< the entries 11, 12 and 22 of `inverseEdges`
    };
    /// One triangle of each point of a block.
    struct Corners {
        Ints triangle = 0;
        Floats weight = 0;            ///< its share of the area around the point
        Floats cosine = 0, sine = 0;  ///< of twice the turn to the point's frame
    };
    void layOutBlocks();

    TriangleMesh rest_;
    std::vector<RestTriangle> triangles_;
    std::vector<std::array<Vec3f, 2>> pointFrames_;
    std::vector<TriangleBlock> blocks_;
    Ragged<Corners> corners_;  ///< by block of points
};

}  // namespace sinew
