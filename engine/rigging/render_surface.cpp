#include "engine/rigging/render_surface.hpp"

#include "engine/core/error.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/roles/clearance.hpp"
#include "engine/rigging/subdivision.hpp"

namespace sinew {
namespace {

/// By shown point: whether most of its piece lies at points of the character that are `marked`.
std::vector<bool> piecesLyingOn(const std::vector<bool>& marked, const TriangleMesh& shown,
                                std::span<const WrapPlace> places) {
    const std::vector<int> pieces = connectedPieces(pointNeighbours(count(shown.points), shown.triangles));
    std::vector<int> votes(pieces.size(), 0);
    for (int p = 0; p < count(places); ++p) votes[pieces[p]] += marked[places[p].corners[0]] ? 1 : -1;
    std::vector<bool> liesOn(pieces.size());
    for (int p = 0; p < count(pieces); ++p) liesOn[p] = votes[pieces[p]] >= 0;
    return liesOn;
}

/// By point. A piece is skin if most of it lies on the figure's skin; one of a render mesh must be large as well.
std::vector<bool> skinOfShown(const Figure& figure, const TriangleMesh& shown, std::span<const WrapPlace> places,
                              bool isRenderMesh) {
    std::vector<bool> isSkin = isRenderMesh ? findSkin(shown) : std::vector(places.size(), true);
    std::vector<bool> liesOnSkin = piecesLyingOn(figure.isSkin, shown, places);
    for (int p = 0; p < count(places); ++p) liesOnSkin[p] = liesOnSkin[p] && isSkin[p];
    return trianglesOn(shown, liesOnSkin).empty() ? isSkin : liesOnSkin;
}

/// `places` is empty if the shown surface is the figure's own.
std::vector<Triangle> wornOfShown(const Figure& figure, const TriangleMesh& shown, std::span<const WrapPlace> places) {
    std::vector<bool> isWorn(figure.isSkin.size(), false);
    for (const MeshPiece& piece : figure.pieces)
        for (const int t : piece.triangles)
            for (const int p : figure.character.surface.triangles[t]) isWorn[p] = isWorn[p] || piece.isWorn();
    return subMesh(shown, trianglesOn(shown, places.empty() ? isWorn : piecesLyingOn(isWorn, shown, places))).triangles;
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

RenderSurface::RenderSurface(const Body& body, std::optional<Character> renderMesh, int subdivisions)
    : character(build(body.figure, std::move(renderMesh), subdivisions)),
      isSkin(isPlain() ? body.figure.isSkin : skinOfShown(body.figure, character.surface, places_, wrap_.has_value())),
      skinTriangles(isPlain() ? body.figure.skinTriangles : trianglesOn(character.surface, isSkin)),
      skin(isPlain() ? body.figure.skin : TriangleTree(subMesh(character.surface, skinTriangles))),
      tension(character.surface),
      relief(ReliefRig::build(body, character.surface, skinTriangles, places_)),
      clearance(relief ? std::make_shared<const Clearance>(skin, wornOfShown(body.figure, character.surface, places_),
                                                           body.figure.size)
                       : nullptr) {
    metresPerUv = measureUvs();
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

std::vector<Vec3f> RenderSurface::deform(const std::vector<Vec3f>& simulated) const {
    std::vector<Vec3f> points = wrap_ ? wrap_->deform(simulated) : simulated;
    for (const Weights& level : stencils_) points = applyStencils(level, points);
    return points;
}

}  // namespace sinew
