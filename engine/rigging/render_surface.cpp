#include "engine/rigging/render_surface.hpp"

#include "engine/core/error.hpp"
#include "engine/rigging/subdivision.hpp"

namespace sinew {
namespace {

/// By point. A piece is skin if most of it lies on the figure's skin; one of a render mesh must be large as well.
std::vector<bool> skinOfShown(const Figure& figure, const TriangleMesh& shown, std::span<const WrapPlace> places,
                              bool isRenderMesh) {
    std::vector<bool> isSkin = isRenderMesh ? findSkin(shown) : std::vector(places.size(), true);
    const std::vector<int> pieces = connectedPieces(pointNeighbours(count(shown.points), shown.triangles));
    std::vector<int> votes(pieces.size(), 0);
    for (int p = 0; p < count(places); ++p) votes[pieces[p]] += figure.isSkin[places[p].corners[0]] ? 1 : -1;
    std::vector<bool> liesOnSkin(isSkin.size());
    for (int p = 0; p < count(places); ++p) liesOnSkin[p] = isSkin[p] && votes[pieces[p]] >= 0;
    return trianglesOn(shown, liesOnSkin).empty() ? isSkin : liesOnSkin;
}

}  // namespace

Character RenderSurface::build(const Figure& figure, std::optional<Character> renderMesh, int subdivisions) {
    if (!renderMesh && subdivisions == 0) return figure.character;
    const TriangleTree driver(figure.character.surface);
    if (renderMesh) {
        std::vector<WrapPlace> places = placeOnMesh(driver, renderMesh->surface);
        const auto far = std::ranges::count_if(
            places, [&](const WrapPlace& place) { return !(place.offset.norm() < 0.06 * figure.size); });
        if (2 * far > count(places))
            throw Error("{}: most of it lies far from {}. Export it in that character's bind pose, place and units.",
                        renderMesh->source, figure.character.source);
        wrap_.emplace(figure.character.surface, std::move(places));
    }
    Character built = std::move(renderMesh).value_or(figure.character);
    for (int level = 0; level < subdivisions; ++level) {
        Subdivided finer = subdivide(built);
        built = std::move(finer.character);
        stencils_.push_back(std::move(finer.stencils));
    }
    places_ = placeOnMesh(driver, built.surface);
    return built;
}

RenderSurface::RenderSurface(const Figure& figure, const Anatomy& anatomy, std::optional<Character> renderMesh,
                             int subdivisions)
    : character(build(figure, std::move(renderMesh), subdivisions)),
      isSkin(isPlain() ? figure.isSkin : skinOfShown(figure, character.surface, places_, wrap_.has_value())),
      skinTriangles(isPlain() ? figure.skinTriangles : trianglesOn(character.surface, isSkin)),
      skin(isPlain() ? figure.skin : TriangleTree(subMesh(character.surface, skinTriangles))),
      tension(character.surface) {
    metresPerUv = measureUvs();
    if (isPlain()) return;
    std::vector<Vec3f> feet;
    std::vector<Vec3f> normals;
    const std::vector<Vec3f> driverNormals =
        pointNormals(figure.character.surface.points, figure.character.surface.triangles);
    for (const WrapPlace& place : places_) {
        feet.push_back(place.of(figure.character.surface.points));
        normals.push_back(place.of(driverNormals).normalized());
    }
    ties_ = tieToMuscles(anatomy, feet, normals, static_cast<float>(figure.size));
}

double RenderSurface::measureUvs() const {
    double area = 0;
    double uvArea = 0;
    for (int t = 0; t < count(character.surface.triangles); ++t) {
        if (!character.hasUvs(t) || !isSkin[character.surface.triangles[t][0]]) continue;
        const UvChart chart = tension.chart(t, character.uvsOf(t));
        if (chart.uvPerMetre.isZero(0)) continue;
        uvArea += chart.uvArea();
        area += chart.uvArea() / std::abs(chart.uvPerMetre.determinant());
    }
    return uvArea > 0 ? std::sqrt(area / uvArea) : 0;
}

std::vector<Vec3f> RenderSurface::deform(const Figure& figure, std::span<const TubeSection> sections,
                                         const std::vector<Vec3f>& simulated, const SkinRelief& relief) const {
    const auto size = static_cast<float>(figure.size);
    const float most = 0.003F * size;
    std::vector<Vec3f> points = wrap_ ? wrap_->deform(simulated) : simulated;
    for (const Weights& level : stencils_) points = applyStencils(level, points);
    const std::vector<Vec3f> normals = pointNormals(simulated, figure.character.surface.triangles);
    std::vector<float> details(points.size(), 0.0F);
#pragma omp parallel
    parallelForDynamic(count(ties_), [&](int b) {
        const auto placeOf = [&](int lane) -> const WrapPlace& {
            return places_[std::min(b * kBlock + lane, count(points) - 1)];
        };
        const auto numbers = [&](const auto& values) {
            return Floats::of([&](int k) { return placeOf(k).of(values); });
        };
        const auto vectors = [&](const auto& values) {
            return Vec3fs::of([&](int k) { return placeOf(k).of(values); });
        };
        const Floats effect = numbers(relief.effects);
        if (!any(effect != 0)) return;
        Floats detail = numbers(relief.definitions) * prominenceOf(ties_[b], numbers(relief.muscleDepths), size) -
                        numbers(relief.rises);
        const Vec3fs foot = vectors(simulated) - vectors(relief.moves);
        const Vec3fs normal = vectors(normals).normalized();
        for (const MuscleTie& tie : ties_[b])
            if (any(tie.weight > 0)) detail += tie.weight * liftOf(sections, tie, foot, normal, size).nearer;
        setBlock(details, b, effect * detail / sqrt(1 + square(detail / most)));
    });
    // One blur takes off the step where a point's nearest muscles change.
    std::vector<Vec2f> sums(points.size(), Vec2f::Zero());
    for (const Triangle& t : character.surface.triangles)
        for (const int p : t) sums[p] += Vec2f(details[t[0]] + details[t[1]] + details[t[2]], 3);
    for (int p = 0; p < count(points); ++p)
        if (sums[p].x() != 0) points[p] += sums[p].x() / sums[p].y() * places_[p].of(normals).normalized();
    return points;
}

}  // namespace sinew
