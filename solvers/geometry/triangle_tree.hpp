#pragma once

#include <optional>

#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/simd/blocks.hpp"

namespace sinew {

/// The barycentric coordinates of the point of triangle (a, b, c) that is nearest to `point`.
[[nodiscard]] Vec3f nearestInTriangle(const Vec3f& point, const Vec3f& a, const Vec3f& b, const Vec3f& c);

struct SurfaceHit {
    int triangle = -1;
    Vec3f weights = Vec3f::Zero();  ///< barycentric
    Vec3f position = Vec3f::Zero();
    Vec3f normal = Vec3f::Zero();  ///< interpolated from the points' normals
    float distance = 0;
};

/// A bounding volume hierarchy over a mesh with at least one triangle. Boxes and triangles are tested eight at a time.
class TriangleTree {
public:
    explicit TriangleTree(TriangleMesh mesh);

    /// A hit's triangle is then the number of a point.
    [[nodiscard]] static TriangleTree ofPoints(std::vector<Vec3f> points);

    /// Keeps the hierarchy, which is far quicker than building one and serves while neighbours stay near each other.
    void move(std::vector<Vec3f> points);

    /// The distance is negative behind the surface.
    [[nodiscard]] SurfaceHit nearest(const Vec3f& point) const;

    /// The same, and far quicker, if only what lies within `reach` matters.
    [[nodiscard]] std::optional<SurfaceHit> nearestWithin(const Vec3f& point, float reach) const;

    /// As `nearest`, for a surface of overlapping pieces: nothing if `point` has left one only to lie in another.
    [[nodiscard]] std::optional<SurfaceHit> nearestOuter(const Vec3f& point) const;

    /// The first triangle, facing either way, along the unit `direction`.
    [[nodiscard]] std::optional<SurfaceHit> cast(const Vec3f& origin, const Vec3f& direction) const;

    /// Whether the surface winds around `point`, by a vote of three rays, or of more if a hole divides those. It may
    /// pass through itself.
    [[nodiscard]] bool encloses(const Vec3f& point) const;

    /// The same by one ray, through the triangle that is `nearest` to `point`, so that it holds for an open surface
    /// too. A distance's sign comes from the normals, which mislead on a coarse or crumpled one.
    [[nodiscard]] bool covers(const Vec3f& point, const SurfaceHit& nearest) const;

    /// The place with those barycentric `weights`, at no distance.
    [[nodiscard]] SurfaceHit hitAt(int triangle, const Vec3f& weights) const;

    [[nodiscard]] const TriangleMesh& mesh() const { return mesh_; }
    [[nodiscard]] const std::vector<Vec3f>& normals() const { return normals_; }  ///< by point

private:
    struct Node {
        Vec3fs lows{}, highs{};              ///< of its children
        std::array<int, kBlock> children{};  ///< a later node, or the complement of a leaf
        int size = 0;
    };
    struct Leaf {
        Ints triangles;  ///< spare lanes repeat the last
        std::array<Vec3fs, 3> corners;
    };
    int build(std::span<int> triangles, std::span<const Vec3f> middles);
    void refit();
    template <class BoxDistances, class Visit>
    void search(const BoxDistances& boxDistances, const float& limit, const Visit& visit) const;
    [[nodiscard]] int windingAlong(const Vec3f& origin, const Vec3f& direction) const;

    TriangleMesh mesh_;
    std::vector<Vec3f> normals_;
    std::vector<Leaf> leaves_;
    std::vector<Node> nodes_;
};

}  // namespace sinew
