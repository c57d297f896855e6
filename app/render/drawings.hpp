/// A body's muscles and bones, and the colliders, on the GPU. Each is posed once and may then be drawn by several
/// programs.
#pragma once

#include "app/render/display.hpp"
#include "app/render/gl.hpp"
#include "engine/rigging/body.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew {

/// The length of a muscle's strands over their rest length.
[[nodiscard]] float lengthRatio(const Anatomy& anatomy, int muscle, const Frame& frame);

/// Many meshes in one draw. A point's tag ends in the number of its mesh.
class MeshBatch {
public:
    MeshBatch(std::span<const TriangleMesh* const> meshes, const std::vector<Vec3f>& tags);
    /// `points` are by mesh.
    void move(std::span<const TriangleMesh* const> meshes, std::span<const std::vector<Vec3f>> points) const;
    void draw() const;
    /// Those of the meshes whose entry in `kinds` is `kind`.
    void draw(const std::vector<bool>& kinds, bool kind) const;

private:
    GlObject attributes_{GlObject::Kind::VertexArray};
    GlBuffer positions_;
    GlBuffer normals_;
    GlBuffer tags_;
    GlBuffer triangles_;
    std::vector<int> firstTriangles_{0};  ///< by mesh, and then the total
};

class MuscleDrawing {
public:
    explicit MuscleDrawing(const Anatomy& anatomy);
    void pose(const Model& model, const Frame& frame, const Display& display) const;
    /// All but the sheets of fascia.
    void draw() const;
    void drawFasciae() const;

private:
    MeshBatch batch_;
    std::vector<bool> isFascia_;  ///< by muscle
    GlBuffer states_;
};

class BoneDrawing {
public:
    explicit BoneDrawing(const Anatomy& anatomy);
    void pose(const Model& model, const Frame& frame) const;
    void draw() const;

private:
    MeshBatch batch_;
    GlBuffer placements_;
};

class ColliderDrawing {
public:
    void pose(const Model& model, const Frame& frame);
    void draw() const;
    [[nodiscard]] bool isEmpty() const { return colliders_.empty(); }

private:
    std::vector<std::shared_ptr<const ColliderMotion>> colliders_;
    std::optional<MeshBatch> batch_;
};

}  // namespace sinew
