#include "app/render/picking.hpp"
#include "engine/output/bake/anatomy_stretch.hpp"

namespace sinew {

int pickMuscle(const Model& model, const Frame& frame, const Vec3f& origin, const Vec3f& direction) {
    const Body& body = *model.body;
    const std::vector<TubeSection> sections = AnatomyStretch(model, frame, model.timeOf(frame.number)).sections();
    std::pair nearest(std::numeric_limits<float>::max(), -1);
    for (int m = 0; m < count(body.anatomy.muscles); ++m) {
        const TriangleTree surface({body.anatomy.surfacePoints(m, sections), body.anatomy.surfaces[m].rest.triangles});
        if (const auto hit = surface.cast(origin, direction)) nearest = std::min(nearest, {hit->distance, m});
    }
    return nearest.second;
}

std::optional<SkinPatch> pickSkin(const RenderSurface& surface, const Frame& frame, const Vec3f& origin,
                                  const Vec3f& direction) {
    // For one ray, trying every triangle (Moller and Trumbore 1997) is far quicker than building a tree.
    const std::vector<Vec3f>& points = frame.shown();
    std::optional<SkinPatch> found;
    float nearest = std::numeric_limits<float>::max();
    for (const int t : surface.skinTriangles) {
        const Triangle& corners = surface.character.surface.triangles[t];
        const Vec3f first = points[corners[1]] - points[corners[0]];
        const Vec3f second = points[corners[2]] - points[corners[0]];
        const Vec3f fromCorner = origin - points[corners[0]];
        const Vec3f normal = first.cross(second);
        const Vec3f moment = fromCorner.cross(direction);
        const Vec3f hit =
            Vec3f(second.dot(moment), -first.dot(moment), fromCorner.dot(normal)) / -direction.dot(normal);
        if (!(hit.x() >= 0 && hit.y() >= 0 && hit.x() + hit.y() <= 1 && hit.z() > 0 && hit.z() < nearest)) continue;
        nearest = hit.z();
        found = SkinPatch{t, {1 - hit.x() - hit.y(), hit.x(), hit.y()}};
    }
    return found;
}

}  // namespace sinew
