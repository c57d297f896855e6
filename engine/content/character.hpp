/// A character in metres with Y up: one welded surface for the simulation, and the file's own meshes over it.
#pragma once

#include <memory>

#include "engine/content/skeleton.hpp"
#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

/// A further set of UVs, or a set of colours, that a model carries and an export hands back.
struct CornerSet {
    std::string name;
    bool isColour = false;
    std::vector<Vec4f> values;  ///< U and V, or linear red, green, blue and alpha
    std::vector<int> corners;   ///< each corner's value
};

/// Faces of any size, counter-clockwise seen from outside.
struct Polygons {
    std::vector<int> faceSizes;
    std::vector<int> cornerPoints;
    std::vector<Vec2f> uvs;      ///< V points up
    std::vector<int> cornerUvs;  ///< empty without UVs
    std::string uvName = {};
    std::vector<CornerSet> sets = {};

    /// The first set of UVs becomes the main one.
    void addSet(CornerSet set);
    /// The main UVs, if there are any, and then the other sets.
    [[nodiscard]] std::vector<CornerSet> allSets() const;
    /// Turns every face over.
    void reverse();
};

/// One of a material's images.
struct Texture {
    std::string file = {};
    std::shared_ptr<const std::string> bytes = {};  ///< a PNG or JPEG, where the character's file embeds it
    /// From a mesh's UVs, with a 1 appended, to the texture's.
    Eigen::Matrix<float, 2, 3> uvTransform = Eigen::Matrix<float, 2, 3>::Identity();
    int channel = 0;  ///< of a roughness or an opacity; an opacity of channel 0 is in alpha, if the image has that

    [[nodiscard]] bool exists() const { return bytes || !file.empty(); }
};

enum TextureSlot { kColourTexture, kNormalTexture, kRoughnessTexture, kOpacityTexture, kHeightTexture, kTextureSlots };

struct Material {
    std::string name;
    Vec3f colour;  ///< linear
    std::array<Texture, kTextureSlots> textures = {};
    float opacity = 1;
    float roughness = -1;  ///< a factor on its texture's; negative if the file gives none
};

struct Mesh {
    std::string name;
    std::vector<int> surfacePoints;  ///< for each of the mesh's points
    Polygons polygons;
    std::vector<int> faceMaterials;
    bool isSkinned = false;  ///< its file gives it weights; otherwise it moves with its node
    Eigen::Affine3d node = Eigen::Affine3d::Identity();  ///< from that node's space to the bind pose
    /// By joint, if it was bound in another pose than the character's: where that joint alone puts its file's points.
    std::vector<Eigen::Affine3d> rebinding = {};

    /// With one point for each of the surface's, as a program that merges vertices numbers them.
    [[nodiscard]] Mesh welded() const;
};

/// The run of a shape's points that lies on one mesh.
struct ShapePart {
    int mesh = 0;
    int first = 0;
    int size = 0;
    float savedWeight = 0;          ///< at which the file shows it; the character's surface includes that much
    std::vector<float> stops;       ///< the weights of its in-between shapes, rising, with 0; empty if it has none
    std::vector<Vec3f> stopDeltas;  ///< by point, then by stop [m]
};

/// The first of the two `stops` that `weight` lies between or beyond, and its share of the way to the second.
[[nodiscard]] std::pair<int, float> betweenStops(std::span<const float> stops, float weight);

struct Shape {
    std::string name;
    std::vector<int> points;
    std::vector<Vec3f> deltas;          ///< at weight 1 [m]
    std::vector<ShapePart> parts = {};  ///< may be empty, for one part with no saved weight

    /// Adds what takes `part` from its saved weight to `weight`. `moves` is by surface point.
    void set(const ShapePart& part, float weight, std::span<Vec3f> moves) const;
    /// Likewise, for all its parts.
    void set(float weight, std::span<Vec3f> moves) const;
    /// Adds what `weight` does on top of the saved weights.
    void raise(float weight, std::span<Vec3f> moves) const;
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
    std::vector<std::string> unused;  ///< a sentence for each thing in the file that would show, and is left out

    [[nodiscard]] bool hasUvs(int triangle) const;
    [[nodiscard]] std::array<Vec2f, 3> uvsOf(int triangle) const;

    /// Fills the surface's triangles from the meshes' polygons.
    void triangulate();
    /// Scales and turns everything, and records that in `space`.
    void changeSpace(double scale, const Mat3& turn);
};

}  // namespace sinew
