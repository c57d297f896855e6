#include "solvers/garment/drape_finish.hpp"

namespace sinew {

std::vector<Vec3f> coverBody(const TriangleTree& cloth, const ContactBody& body, const ContactBody::Pose& pose) {
    // In the body's spacings:
    constexpr float kMargin = 0.07F;
    constexpr float kDeepest = 0.6F;  // that the body shows by; any more is another part, which lies on the cloth
    const TriangleMesh& mesh = cloth.mesh();
    const Box3f bounds = boundsOf(mesh.points);
    std::vector<float> lifts(mesh.points.size(), 0.0F);
    std::vector<Vec3f> lifted = mesh.points;
    for (int b = 0; b < count(pose.points); ++b) {
        const Vec3fs raised = pose.points[b] + kMargin * body.spacing * pose.normals[b];
        const Floats outside = squaredGap(raised, raised, Vec3fs::all(bounds.min()), Vec3fs::all(bounds.max()));
        forEachSet(outside < std::pow(kDeepest * body.spacing, 2.0F), [&](int lane) {
            const std::optional<SurfaceHit> hit = cloth.nearestWithin(raised[lane], kDeepest * body.spacing);
            if (!hit || hit->distance <= 0) return;
            const Vec3f shown = raised[lane] - hit->position;
            const Vec3f normal = pose.normals[b][lane];
            // Each factor fades, so that nothing pops: past a hem, in a fold, and where it lies deep.
            const float lift = hit->distance * smoothstep(0.3F, 0.7F, normal.dot(shown) / hit->distance) *
                               smoothstep(0.2F, 0.6F, normal.dot(hit->normal)) *
                               smoothstep(kDeepest, 0.7F * kDeepest, hit->distance / body.spacing);
            for (int c = 0; c < 3; ++c) {
                const int p = mesh.triangles[hit->triangle][c];
                lifts[p] = std::max(lifts[p], lift * hit->weights[c] / hit->weights.squaredNorm());
            }
        });
    }
    const std::vector<Vec3f> normals = pointNormals(mesh.points, mesh.triangles);
    for (int p = 0; p < count(lifted); ++p) lifted[p] += lifts[p] * normals[p];
    return lifted;
}

void relaxOntoBody(const DrapeSystem& system, const ContactBody* body, const ContactBody::Pose& pose,
                   std::span<Vec3f> points) {
    constexpr int kSearches = 2;
    constexpr int kMostBatches = 20000;  // of links, after each search; a dense mesh takes fewer sweeps
    constexpr float kDeepest = 1.5F;     // the body's spacings, that a point is brought out from
    const int sweeps = std::clamp(kMostBatches / (count(system.links) + 1), 8, 64);
    const int blocks = count(system.blocks);
    std::vector<Vec3fs> places = system.inSlots(points);
    SlotField field(blocks);
    for (int b = 0; b < blocks; ++b) field.setBlock(b, places[b]);
    BodyStage stage;
    if (body != nullptr) stage.set(*body, pose, regionAround(places, 2 * kDeepest * body->spacing));
    std::vector<BlockWalls> walls(blocks);
    for (int search = 0; search < kSearches; ++search) {
#pragma omp parallel for schedule(dynamic, 16) if (blocks > 64)
        for (int b = 0; b < blocks; ++b) {
            walls[b].size = 0;
            if (body != nullptr)
                stage.addWalls(system.blocks[b], {places[b], Vec3fs::Zero(), Vec3fs::Zero(), kDeepest * body->spacing},
                               walls[b]);
        }
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            system.sweepLinks(0, {}, field);
            for (int b = 0; b < blocks; ++b) {
                places[b] = field.block(b);
                for (const WallBlock& wall : std::span(walls[b].walls).first(walls[b].size))
                    places[b] += wall.normal * max(wall.level - wall.normal.dot(places[b]), 0);
                field.setBlock(b, places[b]);
            }
        }
    }
    system.fromSlots(places, points);
}

}  // namespace sinew
