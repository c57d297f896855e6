#include "engine/output/bake/muscle_meshes.hpp"

namespace sinew {
namespace {

void tuckUnder(const TriangleTree& skin, float margin, std::span<Vec3f> points) {
    constexpr int kTries = 4;  // in a fold, leaving one wall may bring a point out through another
    Vec3f cleared = Vec3f::Zero();
    float clearance = 0;  // neighbours lie close in the list, so one deep point clears those that follow it
    for (Vec3f& point : points) {
        for (int i = 0; i < kTries && (point - cleared).norm() >= clearance; ++i) {
            const SurfaceHit hit = skin.nearest(point);
            cleared = point;
            clearance = -hit.distance - margin;
            // In a crease the nearest skin may belong to the other side, which covers the point.
            if (hit.distance < -0.9F * margin || (hit.distance > margin && skin.encloses(point))) break;
            point = hit.position - margin * hit.normal;
        }
    }
}

}  // namespace

std::vector<std::vector<Vec3f>> muscleMeshes(const Model& model, const Frame& frame) {
    const Body& body = *model.body;
    TriangleTree skin = model.surface->skin;
    skin.move(frame.shown());
    std::vector<std::vector<Vec3f>> meshes(body.anatomy.muscles.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(meshes); ++m) {
        meshes[m] = body.anatomy.surfacePoints(m, frame.sections);
        if (body.anatomy.surfaces[m].isUnderSkin)
            tuckUnder(skin, static_cast<float>(0.0005 * body.figure.size), meshes[m]);
    }
    return meshes;
}

}  // namespace sinew
