#include "app/render/picking.hpp"

namespace sinew {

int pickMuscle(const Body& body, const Frame& frame, const Vec3f& origin, const Vec3f& direction) {
    std::pair nearest(std::numeric_limits<float>::max(), -1);
    for (int m = 0; m < count(body.anatomy.muscles); ++m) {
        const TriangleTree surface(
            {body.anatomy.surfacePoints(m, frame.sections), body.anatomy.surfaces[m].rest.triangles});
        if (const auto hit = surface.cast(origin, direction)) nearest = std::min(nearest, {hit->distance, m});
    }
    return nearest.second;
}

std::optional<SkinPatch> pickSkin(const Body& body, const Frame& frame, const Vec3f& origin, const Vec3f& direction) {
    const auto hit = TriangleTree({frame.shown(), body.shown.skin.mesh().triangles}).cast(origin, direction);
    if (!hit) return std::nullopt;
    return SkinPatch{body.shown.skinTriangles[hit->triangle], hit->weights};
}

}  // namespace sinew
