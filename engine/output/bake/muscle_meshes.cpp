#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/output/bake/anatomy_stretch.hpp"
#include "engine/output/bake/muscle_containment.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/runtime/fixes.hpp"

namespace sinew {
namespace {

/// The face that a muscle turns to the skin takes the fixes that are tied to it. Returns the volume added [m^3].
double reachSculptedShape(const Model& model, const Frame& frame, const TriangleTree& skin, int muscle,
                          std::vector<Vec3f>& points) {
    std::vector<Vec3f> moves;
    for (int fix = 0; fix < count(model.fixes); ++fix) {
        if (model.fixes[fix]->muscle != muscle) continue;
        const auto weight = static_cast<float>(fixWeight(model, fix, frame, frame.number));
        moves.resize(frame.shown().size(), Vec3f::Zero());
        for (int p = 0; p < count(moves); ++p) moves[p] += weight * model.fixes[fix]->moves[p];
    }
    if (moves.empty()) return 0;
    const std::vector<Quatf> turns = surfaceTurns(*model.surface, frame.shown());
    for (int p = 0; p < count(moves); ++p) moves[p] = turns[p] * moves[p];
    const std::vector<Triangle>& triangles = model.body->anatomy.surfaces[muscle].rest.triangles;
    const double before = enclosedVolume(points, triangles);
    const std::vector<Vec3f> normals = pointNormals(points, triangles);
    for (int p = 0; p < count(points); ++p) {
        const std::optional<SurfaceHit> over = skin.cast(points[p], normals[p]);
        if (!over) continue;
        const Triangle& corners = skin.mesh().triangles[over->triangle];
        const float share = smoothstep(2 * kAnatomyReach, kAnatomyReach / 2,
                                       std::abs(over->distance) / static_cast<float>(model.body->figure.size));
        for (int k = 0; k < 3; ++k) points[p] += share * over->weights[k] * moves[corners[k]];
    }
    return enclosedVolume(points, triangles) - before;
}

}  // namespace

std::vector<std::vector<Vec3f>> muscleMeshes(const Model& model, const Frame& frame) {
    return muscleMeshes(model, frame, model.timeOf(frame.number));
}

std::vector<std::vector<Vec3f>> muscleMeshes(const Model& model, const Frame& frame, double time) {
    const Body& body = *model.body;
    TriangleTree skin = model.surface->skin;
    skin.move(frame.shown());
    const AnatomyStretch stretch(model, frame, time);
    const std::vector<TubeSection> sections = stretch.sections();
    std::vector<std::vector<Vec3f>> meshes(body.anatomy.muscles.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(meshes); ++m) {
        meshes[m] = body.anatomy.surfacePoints(m, sections);
        const MuscleSurface& surface = body.anatomy.surfaces[m];
        if (!surface.isUnderSkin) continue;
        // A sheet that is wrung out, or a modelled surface, only roughly holds the volume of its sections.
        const MuscleSettings& settings = model.muscles[m];
        const double volume = settings.volumeGain == 1
                                  ? stretch.volumeGain(m) *
                                        enclosedVolume(surface.rest.points, surface.rest.triangles) *
                                        std::pow(settings.size, body.anatomy.muscles[m].isSheet() ? 1 : 2)
                                  : enclosedVolume(meshes[m], surface.rest.triangles);
        const double sculpted = reachSculptedShape(model, frame, skin, m, meshes[m]);
        containMuscle({model.surface->skin, skin, static_cast<float>(body.figure.size)}, surface, volume + sculpted,
                      meshes[m]);
    }
    return meshes;
}

}  // namespace sinew
