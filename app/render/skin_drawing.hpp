/// The shown surface on the GPU. It is posed once and may then be drawn by several programs.
#pragma once

#include <functional>
#include <set>

#include "app/render/relief_texture.hpp"
#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"
#include "solvers/detail/wrinkle_shape.hpp"

namespace sinew {

/// A run of triangles that share their textures.
struct SkinBatch {
    int material;
    int tile;  ///< 0 if they have no UVs
    bool isSkin;
    double area = 0;  ///< [m^2]
    double uvArea = 0;

    [[nodiscard]] double metresPerUv() const { return uvArea > 0 ? std::sqrt(area / uvArea) : 0; }
    [[nodiscard]] auto key() const { return std::tuple(material, tile, isSkin); }
};

/// What a camera sees of the skin.
struct SkinView {
    Eigen::Matrix4f viewProjection;
    Vec3f eye;
    float pixel;  ///< the size of one on the nearest skin [m]
    bool showsWrinkles;
};

class SkinDrawing {
public:
    explicit SkinDrawing(const RenderSurface& surface);

    /// Leaves the meshes of these names out of what is drawn from now on.
    void hide(const RenderSurface& surface, const std::set<std::string>& meshes);
    /// `paint` may be null.
    void pose(const Model& model, const Frame& frame, const std::vector<Vec4f>* paint);
    /// For shaders/skin.vert. Before a batch's triangles are drawn, `prepare` is told its number, and whether they are
    /// those with wrinkles, which alone pay for them. Triangles that cannot be seen are left out.
    void draw(const SkinView& view, const std::function<void(int, bool)>& prepare) const;

    /// For shaders/shadow.vert, which is far quicker. `isWanted` is told the number of a batch.
    void drawPositions(const std::function<bool(int)>& isWanted) const;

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

    void drawWrinkled(std::span<const int> faces) const;

    std::vector<ChartedTriangle> charts_;  ///< of every triangle, batch after batch
    std::vector<SkinBatch> batches_;
    std::vector<MeshRun> runs_;
    std::vector<bool> isEnclosed_;  ///< by point: its piece is closed, so its back faces are hidden
    std::vector<Vec3f> posed_;
    std::span<const Vec3f> rest_;
    std::shared_ptr<const WrinkleRig> wrinkles_;
    std::vector<FoldPair> folds_;
    GlObject wrinkleAttributes_{GlObject::Kind::VertexArray};
    GlObject noAttributes_{GlObject::Kind::VertexArray};
    GlObject positions_{GlObject::Kind::VertexArray};
    ReliefTexture relief_;
    GlBuffer points_, faces_, strains_, paint_, triangles_, seen_, wrinkleCorners_;
};

}  // namespace sinew
