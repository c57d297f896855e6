/// The shown surface on the GPU. It is posed once and may then be drawn by several programs.
#pragma once

#include <functional>
#include <set>

#include "app/render/relief_texture.hpp"
#include "engine/rigging/render_surface.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew {

/// A run of triangles that share their textures.
struct SkinBatch {
    int material;
    int tile;  ///< 0 if they have no UVs
    bool isSkin;
    int size = 0;
    double metresPerUv = 0;  ///< the mean

    [[nodiscard]] auto key() const { return std::tuple(material, tile, isSkin); }
};

class SkinDrawing {
public:
    explicit SkinDrawing(const RenderSurface& surface);

    /// Leaves the meshes of these names out of what is drawn from now on.
    void hide(const RenderSurface& surface, const std::set<std::string>& meshes);
    /// `paint` may be null.
    void pose(const RenderSurface& surface, const Frame& frame, const std::vector<Vec4f>* paint) const;
    /// For shaders/skin.vert. `prepare` is told the number of each batch before it is drawn.
    void draw(const std::function<void(int)>& prepare) const;
    /// For shaders/shadow.vert, which is far quicker.
    void drawPositions() const;

    [[nodiscard]] const std::vector<SkinBatch>& batches() const { return batches_; }

private:
    /// The triangles of one mesh in one batch.
    struct MeshRun {
        int batch;
        int mesh;
        int first;
        int size = 0;
        bool isShown = true;
    };

    std::vector<ChartedTriangle> charts_;  ///< of every triangle, batch after batch
    std::vector<SkinBatch> batches_;
    std::vector<MeshRun> runs_;
    GlObject noAttributes_{GlObject::Kind::VertexArray};
    GlObject positions_{GlObject::Kind::VertexArray};
    ReliefTexture relief_;
    GlBuffer points_, faces_, strains_, paint_, triangles_;
};

}  // namespace sinew
