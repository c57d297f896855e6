#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/output/bake/anatomy_stretch.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/runtime/fixes.hpp"

namespace sinew {
namespace {

/// The normals mislead on a coarse skin, one ray where it goes on through a hole, and both just behind a loose flap.
/// More rays settle it, but cannot be trusted far from the skin, where they may leave by an open end.
bool liesUnder(const TriangleTree& skin, float margin, const Vec3f& point, const SurfaceHit& nearest) {
    constexpr float kFlapMargins = 20;
    const bool isBehind = nearest.distance < 0;
    const bool isPlain = std::abs(nearest.distance) > kFlapMargins * margin && skin.covers(point, nearest) == isBehind;
    return isPlain ? isBehind : skin.encloses(point);
}

/// Draws each of the `strays` towards the nearest of the other points, until it is `margin` [m] short of the skin.
void drawIn(const TriangleTree& skin, float margin, std::span<const int> strays, std::span<Vec3f> points) {
    std::vector<Vec3f> covered;
    for (int p = 0; p < count(points) && !strays.empty(); ++p)
        if (!std::ranges::binary_search(strays, p)) covered.push_back(points[p]);
    if (covered.empty()) return;
    for (const int p : strays) {
        const Vec3f& from = *std::ranges::min_element(
            covered, {}, [&](const Vec3f& point) { return (point - points[p]).squaredNorm(); });
        const Vec3f way = (points[p] - from).normalized();
        if (const auto hit = skin.cast(from, way))
            points[p] = from + std::clamp(hit->distance - margin, 0.0F, (points[p] - from).norm()) * way;
    }
}

/// Moves the points that are not `margin` [m] under the skin to there, and takes their `freedom`.
void pressUnder(const TriangleTree& skin, float margin, std::span<Vec3f> points, std::span<float> freedom) {
    constexpr int kTries = 4;  // in a fold, leaving one wall may bring a point out through another
    // Neighbours lie close in the list, so the ball that is clear of skin around one point holds those that follow it.
    Vec3f centre = Vec3f::Zero();
    float radius = 0;
    std::vector<int> strays;  // where the skin is crushed flat or inside out, and has no room under it
    for (int p = 0; p < count(points); ++p) {
        Vec3f& point = points[p];
        for (int i = 0; (point - centre).norm() >= radius - margin; ++i) {
            const SurfaceHit hit = skin.nearest(point);
            const float apart = std::abs(hit.distance);
            const bool isCovered =
                (point - centre).norm() < radius + apart - margin || liesUnder(skin, margin, point, hit);
            if (isCovered) std::tie(centre, radius) = std::pair(point, apart);
            if (isCovered && (apart > 0.9F * margin || i == kTries)) break;
            if (i == kTries) {
                strays.push_back(p);
                break;
            }
            point = hit.position - margin * hit.normal;
            freedom[p] = 0;
        }
    }
    drawIn(skin, margin, strays, points);
}

/// Evens out, over the surface, how far each point has been moved from its `unpressed` place.
void spreadDents(const Ragged<int>& neighbours, std::span<const Vec3f> unpressed, std::span<Vec3f> points) {
    constexpr int kPasses = 2;
    std::vector<Vec3f> moves(points.size());
    for (int pass = 0; pass < kPasses; ++pass) {
        for (int p = 0; p < count(points); ++p) moves[p] = points[p] - unpressed[p];
        for (int p = 0; p < count(points); ++p) {
            Vec3f sum = moves[p];
            for (const int other : neighbours[p]) sum += moves[other];
            points[p] = unpressed[p] + sum / static_cast<float>(neighbours[p].size() + 1);
        }
    }
}

/// The skin presses a muscle flat where they meet, and the pressure inside it swells the rest to the `volume` [m^3].
/// Its sheath is elastic, so the muscle gives way as a whole where a crease of the skin would cut into it.
void contain(const TriangleTree& skin, float margin, const MuscleSurface& surface, double volume,
             std::vector<Vec3f>& points) {
    constexpr int kElasticRounds = 3;
    constexpr int kRounds = 8;
    constexpr double kVolumeTolerance = 0.01;
    constexpr float kTendonGive = 0.1F;  // of the belly's
    const std::vector<Vec3f> unpressed = points;
    std::vector<float> freedom(points.size());
    Ragged<int> neighbours;
    for (int round = 0;; ++round) {
        if (round <= kElasticRounds)
            for (int p = 0; p < count(points); ++p) freedom[p] = kTendonGive + surface.fibreCoordinates[p].y();
        pressUnder(skin, margin, points, freedom);
        const bool spreads = round < kElasticRounds && std::ranges::count(freedom, 0.0F) > 0;
        const double lost = volume - enclosedVolume(points, surface.rest.triangles);
        if (round == kRounds || (!spreads && std::abs(lost) <= kVolumeTolerance * volume)) return;
        const std::vector<Vec3f> areas = areaNormals(points, surface.rest.triangles);
        double area = 0;
        for (int p = 0; p < count(points); ++p) area += freedom[p] * areas[p].norm();
        if (area == 0) return;
        for (int p = 0; p < count(points); ++p)
            points[p] += freedom[p] * static_cast<float>(lost / area) * areas[p].normalized();
        if (!spreads) continue;
        if (neighbours.size() == 0) neighbours = pointNeighbours(count(points), surface.rest.triangles);
        spreadDents(neighbours, unpressed, points);
    }
}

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
        contain(skin, static_cast<float>(0.0005 * body.figure.size), surface, volume + sculpted, meshes[m]);
    }
    return meshes;
}

}  // namespace sinew
