#include "solvers/garment/flesh_press.hpp"
#include <numeric>

namespace sinew {

FleshPress::FleshPress(const TriangleMesh& body, float pointSpacing, std::vector<float> paddings,
                       const TriangleTree& cloth, float reach)
    : spacing_(pointSpacing), triangles_(body.triangles), paddings_(std::move(paddings)), blur_(body, pointSpacing) {
    constexpr float kSlide = 5;  // spacings, that cloth slides onto other skin
    const std::vector<Vec3f> normals = pointNormals(body.points, triangles_);
    std::vector<int> covered;
    for (int p = 0; p < count(normals); ++p)
        if (const std::optional<SurfaceHit> hit = cloth.cast(body.points[p], normals[p]);
            hit && hit->distance < reach && hit->normal.dot(normals[p]) > 0)
            covered.push_back(p);
    shares = edgeDistances(body.points, pointNeighbours(count(normals), triangles_), covered);
    for (float& share : shares) share = smoothstep(kSlide, kSlide / 2, std::min(share / spacing_, kSlide));
    TriangleMesh worn{body.points, {}};
    for (const Triangle& t : triangles_)
        if (std::ranges::any_of(t, [&](int p) { return shares[p] > 0; })) worn.triangles.push_back(t);
    if (!worn.triangles.empty()) worn_.emplace(std::move(worn));
    paddings_.resize(shares.size(), 0.0F);
    restExcesses_ = excesses(cloth, body.points, normals);
}

std::vector<float> FleshPress::excesses(const TriangleTree& cloth, std::span<const Vec3f> points,
                                        std::span<const Vec3f> normals) const {
    // In spacings:
    constexpr float kMargin = 0.15F;  // for the skin that is finer than these points
    constexpr float kDeepest = 2;     // any more is cloth that has gone through the body
    std::vector<float> found(points.size(), 0.0F);
    if (!worn_) return found;
    // Each factor fades, so that nothing pops: past a hem, in a fold, and where it lies deep.
    const auto faded = [&](float depth) { return depth * smoothstep(kDeepest, 0.7F * kDeepest, depth / spacing_); };
    std::vector<Vec3f> raised(points.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int p = 0; p < count(found); ++p) {
        raised[p] = points[p] + (paddings_[p] + kMargin * spacing_) * normals[p];
        const auto hit = shares[p] > 0 ? cloth.nearestWithin(raised[p], kDeepest * spacing_) : std::nullopt;
        if (!hit || hit->distance <= 0) continue;
        found[p] = faded(hit->distance) * smoothstep(0.0F, 0.4F, normals[p].dot(hit->normal)) *
                   smoothstep(0.2F, 0.7F, normals[p].dot(raised[p] - hit->position) / hit->distance);
    }
    // The nearest cloth is not the deepest where a fold is tucked under. In a pinch, it lies in two parts.
    TriangleTree skin = *worn_;
    const std::vector<Vec3f>& folds = cloth.mesh().points;
    std::vector<int> sunk(folds.size());
    std::iota(sunk.begin(), sunk.end(), 0);
    for (int part = 0; part < 2 && !sunk.empty(); ++part) {
        std::vector<Vec3f> dented = raised;
        for (int p = 0; p < count(dented) && part > 0; ++p) dented[p] -= found[p] * normals[p];
        const std::vector<float> before = part > 0 ? found : std::vector(found.size(), 0.0F);
        skin.move(std::move(dented));
        std::vector<std::optional<SurfaceHit>> hits(folds.size());
#pragma omp parallel for schedule(dynamic, 256)
        for (int i = 0; i < count(sunk); ++i) hits[sunk[i]] = skin.nearestWithin(folds[sunk[i]], kDeepest * spacing_);
        std::erase_if(sunk, [&](int i) { return !hits[i] || hits[i]->distance >= 0; });
        for (const int i : sunk) {
            const SurfaceHit& hit = *hits[i];
            const float depth =
                faded(-hit.distance) * smoothstep(0.2F, 0.7F, hit.normal.dot(folds[i] - hit.position) / hit.distance);
            for (int c = 0; c < 3; ++c) {
                const int p = skin.mesh().triangles[hit.triangle][c];
                found[p] = std::max(found[p], before[p] + depth * std::min(6 * hit.weights[c], 1.0F));
            }
        }
    }
    return found;
}

std::vector<Vec3f> FleshPress::dents(const TriangleTree& cloth, std::span<const Vec3f> points) const {
    std::vector<Vec3f> moves = pointNormals(points, triangles_);
    std::vector<float> depths = excesses(cloth, points, moves);
    for (int p = 0; p < count(depths); ++p) depths[p] = std::max(depths[p] - restExcesses_[p], 0.0F);
    // Flesh goes down with what is pressed beside it.
    const std::vector<float> spread = blur_.blurred(depths);
    for (int p = 0; p < count(moves); ++p) moves[p] *= -shares[p] * std::max(depths[p], spread[p]);
    return moves;
}

}  // namespace sinew
