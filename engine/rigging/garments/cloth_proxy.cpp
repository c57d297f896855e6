#include "engine/rigging/garments/cloth_proxy.hpp"

#include <numeric>

#include "engine/rigging/roles/clearance.hpp"
#include "solvers/geometry/decimation.hpp"

namespace sinew {
namespace {

Vec3f triangleNormal(std::span<const Vec3f> points, const Triangle& t) {
    return (points[t[1]] - points[t[0]]).cross(points[t[2]] - points[t[0]]).normalized();
}

/// The pieces of cloth, by garment, with the largest first. A garment is a mesh, with those that are sewn to it.
std::map<int, std::vector<const MeshPiece*>> garmentsOf(const Figure& figure) {
    std::vector<int> numbers(figure.character.meshes.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::map<int, int> meshOfShell;
    for (const MeshPiece& piece : figure.pieces) {
        if (piece.role != MeshRole::Cloth) continue;
        const int own = numbers[piece.mesh];
        const int sewn = numbers[meshOfShell.try_emplace(piece.shell, piece.mesh).first->second];
        std::ranges::replace(numbers, own, sewn);
    }
    std::map<int, std::vector<const MeshPiece*>> garments;
    for (const MeshPiece& piece : figure.pieces)
        if (piece.role == MeshRole::Cloth) garments[numbers[piece.mesh]].push_back(&piece);
    for (auto& [number, pieces] : garments) std::ranges::stable_sort(pieces, std::greater(), &MeshPiece::area);
    return garments;
}

/// Without linings and trinkets, and facing away from the body.
TriangleMesh outerSheet(const Figure& figure, std::span<const MeshPiece* const> pieces) {
    constexpr float kThickest = 0.02F;   // [adult m]
    constexpr float kSmallest = 0.004F;  // [adult m^2], of a piece that is not the garment's largest
    const TriangleMesh& surface = figure.character.surface;
    const auto size = static_cast<float>(figure.size);
    TriangleMesh sheet{surface.points, {}};
    for (const MeshPiece* piece : pieces)
        if (piece == pieces[0] || piece->area > kSmallest * size * size)
            for (const int t : piece->triangles) sheet.triangles.push_back(surface.triangles[t]);
    const auto middleOf = [&](const Triangle& t) -> Vec3f {
        return (surface.points[t[0]] + surface.points[t[1]] + surface.points[t[2]]) / 3;
    };
    const auto facesOut = [&](const Triangle& t) {
        return figure.skin.nearest(middleOf(t)).normal.dot(triangleNormal(surface.points, t)) > 0;
    };
    TriangleMesh outward{surface.points, {}};
    std::ranges::copy_if(sheet.triangles, std::back_inserter(outward.triangles), facesOut);
    if (4 * outward.triangles.size() < sheet.triangles.size()) {
        for (Triangle& t : sheet.triangles) std::swap(t[1], t[2]);
        return sheet;
    }
    const TriangleTree tree(outward);
    std::erase_if(sheet.triangles, [&](const Triangle& t) {
        const Vec3f normal = triangleNormal(surface.points, t);
        const std::optional<SurfaceHit> hit = tree.cast(middleOf(t) + 1e-4F * size * normal, -normal);
        return hit && hit->distance < kThickest * size &&
               triangleNormal(surface.points, outward.triangles[hit->triangle]).dot(normal) < -0.6F && !facesOut(t);
    });
    return sheet;
}

}  // namespace

ClothProxy::ClothProxy(const Figure& figure) : spacing(static_cast<float>(0.016 * figure.size)) {
    const TriangleMesh& surface = figure.character.surface;
    for (const auto& [number, pieces] : garmentsOf(figure)) {
        const Decimated sheet =
            decimate(outerSheet(figure, pieces), std::vector(surface.points.size(), 0.75F * spacing));
        if (sheet.mesh.triangles.empty()) continue;
        std::vector<Triangle> own;
        for (const MeshPiece* piece : pieces)
            for (const int t : piece->triangles) own.push_back(surface.triangles[t]);
        const TriangleTree tree(sheet.mesh);
        const int first = count(sources);
        for (const int p : pointsOfTriangles(own)) {
            if (figure.isSkin[p]) continue;
            const SurfaceHit hit = tree.nearest(surface.points[p]);
            const auto& [a, b, c] = sheet.mesh.triangles[hit.triangle];
            riders.push_back(p);
            places.push_back({{first + a, first + b, first + c}, hit.weights, surface.points[p] - hit.position});
        }
        append(sheet.mesh, mesh);
        sources.insert(sources.end(), sheet.sources.begin(), sheet.sources.end());
    }
    if (sources.empty()) return;
    const std::vector<int> parts = connectedPieces(pointNeighbours(count(sources), mesh.triangles));
    std::vector<Vec2f> sums(std::ranges::max(parts) + 1, Vec2f::Zero());
    for (int p = 0; p < count(sources); ++p) {
        const SurfaceHit under = figure.skin.nearest(mesh.points[p]);
        sums[parts[p]] += Vec2f(gaps.emplace_back(under.distance), 1);
        slopes.push_back(under.normal.y());
    }
    for (const int part : parts)
        layers.push_back(static_cast<int>(std::ranges::count_if(
            sums, [&](const Vec2f& sum) { return sum.x() / sum.y() < sums[part].x() / sums[part].y(); })));
    wrap.emplace(mesh, places);
}

std::vector<float> guessedHolds(const ClothProxy& proxy, float size) {
    constexpr float kHeldBand = 0.035F;  // [adult m] under a garment's top
    constexpr float kFading = 0.025F;
    constexpr float kSnug = 0.012F;       // past its least gap
    constexpr float kLyingSlope = 0.45F;  // the mean of `slopes` under that band
    constexpr float kLyingHold = 0.5F;
    std::map<int, std::pair<float, float>> fits;  // by layer: the least gap, and the top of what is snug
    for (int p = 0; p < count(proxy.gaps); ++p) {
        float& least = fits.try_emplace(proxy.layers[p], proxy.gaps[p], -INFINITY).first->second.first;
        least = std::max(std::min(least, proxy.gaps[p]), 0.0F);
    }
    for (int p = 0; p < count(proxy.gaps); ++p)
        if (auto& [least, top] = fits[proxy.layers[p]]; proxy.gaps[p] <= least + kSnug * size)
            top = std::max(top, proxy.mesh.points[p].y());
    std::vector<float> holds;
    holds.reserve(proxy.gaps.size());
    for (int p = 0; p < count(proxy.gaps); ++p)
        holds.push_back(smoothstep(kHeldBand + kFading, kHeldBand,
                                   (fits[proxy.layers[p]].second - proxy.mesh.points[p].y()) / size));
    // A waistband grips. A shirt only lies on the shoulders, and must slide as the skin there stretches.
    std::map<int, float> lying;
    for (int p = 0; p < count(holds); ++p) lying[proxy.layers[p]] += holds[p] * (proxy.slopes[p] - kLyingSlope);
    for (int p = 0; p < count(holds); ++p)
        if (lying[proxy.layers[p]] > 0) holds[p] *= kLyingHold;
    return holds;
}

}  // namespace sinew
