/// The skin as a cloth that is anchored to the flesh, slides over it, and is held off the anatomy by Hertz contact.
#pragma once

#include "solvers/geometry/surface_walk.hpp"
#include "solvers/skin/cloth.hpp"
#include "solvers/skin/skinned_surface.hpp"

namespace sinew {

struct SkinSheet {
    SkinSheet() = default;
    /// Its first `freeCount` points move. `figureSize` is against an adult human.
    SkinSheet(const TriangleMesh& rest, int freeCount, float figureSize);

    Cloth cloth;
    TriangleFans fans;
    SurfaceWalk walk;
    std::vector<Vec3fs> restAreaNormals;
    float size = 1;
};

/// By point of the sheet, as on an adult.
struct SkinProperties {
    std::vector<float> springStiffness;  ///< [N/m]
    std::vector<float> bending;          ///< 1 is usual
    std::vector<float> slideLimit;       ///< [m]
    std::vector<float> looseness;        ///< 1 is usual; it divides the attachment along the surface
    std::vector<float> dampingRatio;
};

/// By point of the sheet, at the end of a step.
struct SkinSupport {
    std::vector<Vec3f> flesh;            ///< the point of the flesh's surface that it is anchored to [m]
    std::vector<Vec3f> shapeDeltas;      ///< of blend shapes, in the bind pose; springs leave them alone [m]
    std::vector<float> anatomyDepth;     ///< how far muscle or bone stands out of the flesh; negative beneath it [m]
    std::vector<float> anatomyFirmness;  ///< of that contact; 1 is usual
    std::vector<float> headroom;         ///< how far it may go before it meets other skin or an obstacle [m]
    std::vector<Vec3f> obstacleNormals;  ///< zero unless that is an obstacle
};

class SlidingSkin {
public:
    void reset(const SkinSheet& sheet, const SkinProperties& properties, const SkinSupport& support,
               const SkinnedSurface& skinned);
    void step(const SkinSheet& sheet, const SkinProperties& properties, const SkinSupport& support,
              const SkinnedSurface& skinned, const RateStencil& stencil, int sweeps);

    /// From its anchor [m].
    [[nodiscard]] Vec3f offset(int point) const { return state_[point / kBlock].offset[point % kBlock]; }
    [[nodiscard]] Vec3f normal(int point) const { return anchors_[point / kBlock].normal[point % kBlock]; }
    /// The part of its offset that lies along the flesh.
    [[nodiscard]] Vec3f slide(int point) const {
        return offset(point) - normal(point) * normal(point).dot(offset(point));
    }

private:
    void placeAnchors(const SkinSheet& sheet, const SkinProperties& properties, const SkinSupport& support,
                      const SkinnedSurface& skinned);

    [[nodiscard]] Vec3fs normalsUnderSkin(const SkinSheet& sheet, int block, const Floats& tautness);

    ClothState state_;
    std::vector<int> hosts_;  ///< by point: the triangle of the flesh that it has slid onto
    std::vector<ClothAnchor> anchors_;
    // Scratch space:
    PointField flesh_;
    PointField normals_;  ///< of the flesh, with the length of its area
    ClothSolver solver_;
};

}  // namespace sinew
