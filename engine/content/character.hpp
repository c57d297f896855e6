/// A character in metres with Y up: one welded surface for the simulation, and the file's own meshes over it.
#pragma once

#include <memory>

#include "engine/content/skeleton.hpp"
#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

/// Faces of any size, counter-clockwise seen from outside.
struct Polygons {
    std::vector<int> faceSizes;
    std::vector<int> cornerPoints;
    std::vector<Vec2f> uvs;      ///< V points up
    std::vector<int> cornerUvs;  ///< empty without UVs
};

struct Material {
    std::string name;
    Vec3f colour;                                          ///< linear
    std::string texture = {};                              ///< the colour texture's file, or empty
    std::shared_ptr<const std::string> textureBytes = {};  ///< its PNG or JPEG, where the character's file embeds it
};

struct Mesh {
    std::string name;
    std::vector<int> surfacePoints;  ///< for each of the mesh's points
    Polygons polygons;
    std::vector<int> faceMaterials;
};

struct Shape {
    std::string name;
    std::vector<int> points;
    std::vector<Vec3f> deltas;  ///< [m]
};

/// Where a triangle of the surface came from.
struct TriangleOrigin {
    int mesh;
    int face;
    std::array<int, 3> corners;
};

/// Takes the file's own coordinates to metres with Y up.
struct FileSpace {
    double metresPerUnit = 1;
    Mat3 toYUp = Mat3::Identity();

    [[nodiscard]] Vec3 fromFile(const Vec3& vector) const { return toYUp * vector * metresPerUnit; }
    [[nodiscard]] Vec3 toFile(const Vec3& vector) const { return toYUp.transpose() * vector / metresPerUnit; }
};

/// The quarter or half turn that takes the signed coordinate axis `up` to +Y.
[[nodiscard]] Mat3 rotationToYUp(const Vec3& up);

struct Character {
    std::string source;  ///< the file, for messages
    FileSpace space;
    Skeleton skeleton;
    TriangleMesh surface;
    std::vector<TriangleOrigin> triangleOrigins;
    Weights weights;  ///< a row for each point; the rows are empty without a skeleton
    std::vector<Shape> shapes;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;

    [[nodiscard]] bool hasUvs(int triangle) const;
    [[nodiscard]] std::array<Vec2f, 3> uvsOf(int triangle) const;

    /// Fills the surface's triangles from the meshes' polygons.
    void triangulate();
    /// Scales and turns everything, and records that in `space`.
    void changeSpace(double scale, const Mat3& turn);
};

}  // namespace sinew
