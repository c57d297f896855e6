#include "engine/rigging/figure/figure.hpp"

#include <numeric>

#include "engine/content/quadruped.hpp"
#include "engine/core/alongside.hpp"
#include "engine/rigging/roles/followers.hpp"
#include "engine/rigging/skinning/body_landmarks.hpp"
#include "engine/rigging/skinning/rotation_centres.hpp"

namespace sinew {
namespace {

std::vector<bool> cornersOf(const TriangleMesh& surface, std::span<const int> triangles) {
    std::vector<bool> isCorner(surface.points.size(), false);
    for (const int t : triangles)
        for (const int p : surface.triangles[t]) isCorner[p] = true;
    return isCorner;
}

}  // namespace

std::vector<bool> findSkin(const TriangleMesh& surface) {
    constexpr float kSmallestShare = 0.1F;  // of the largest piece's area
    const std::vector<int> pieces = connectedPieces(pointNeighbours(count(surface.points), surface.triangles));
    const std::vector<float> areas = pointAreas(surface.points, surface.triangles);
    std::vector<float> pieceAreas(pieces.size(), 0.0F);
    for (int p = 0; p < count(pieces); ++p) pieceAreas[pieces[p]] += areas[p];
    const float largest = std::ranges::max(pieceAreas);
    std::vector<bool> isSkin(pieces.size());
    for (int p = 0; p < count(pieces); ++p) isSkin[p] = pieceAreas[pieces[p]] >= kSmallestShare * largest;
    return isSkin;
}

std::vector<int> trianglesOn(const TriangleMesh& surface, const std::vector<bool>& points) {
    std::vector<int> triangles;
    for (int t = 0; t < count(surface.triangles); ++t)
        if (std::ranges::all_of(surface.triangles[t], [&](int p) { return points[p]; })) triangles.push_back(t);
    return triangles;
}

TriangleMesh subMesh(const TriangleMesh& surface, std::span<const int> triangles) {
    TriangleMesh part{surface.points, {}};
    for (const int t : triangles) part.triangles.push_back(surface.triangles[t]);
    return part;
}

Figure::Figure(Character source, std::span<const RoleAssignment> roles)
    : character(std::move(source)),
      tetrapod(identifyTetrapod(character.skeleton)),
      species(&speciesFor(tetrapod.isOnAllFours)),
      neighbours(pointNeighbours(count(character.surface.points), character.surface.triangles)),
      pieces(findPieces(character, tetrapod, roles)),
      skinTriangles(skinTrianglesOf(pieces)),
      isSkin(cornersOf(character.surface, skinTriangles)),
      skin(subMesh(character.surface, skinTriangles)) {
    constexpr double kAdultArm = 0.53;  // shoulder to wrist [m]
    constexpr double kAdultSkin = 1.8;  // [m^2]
    const std::vector<float> areas = pointAreas(skin.mesh().points, skin.mesh().triangles);
    size = std::sqrt(std::accumulate(areas.begin(), areas.end(), 1e-12) / kAdultSkin);
    for (const Limb& arm : tetrapod.arms)
        if (arm.exists() && !tetrapod.isComplete()) size = arm.length(character.skeleton) / kAdultArm;
    auto foundCentres = alongside([&] { return rotationCentres(skin.mesh(), character.weights, character.skeleton); });
    followers = std::make_shared<const Followers>(character, pieces, size);
    for (const Side side : kSides) landmarks[side] = findLandmarks(character, skin, tetrapod, *species, side);
    deformJoints = DeformJoints(character.skeleton, tetrapod, *species, landmarks);
    for (int p = 0; p < character.weights.size(); ++p)
        weights.push(deformJoints.spreadTwist(character.surface.points[p].cast<double>(), character.weights[p]));
    centres = foundCentres.get();
    std::vector<int> all(centres.size());
    std::iota(all.begin(), all.end(), 0);
    blockWeights = BlockWeights(weights, centres, all);
}

}  // namespace sinew
