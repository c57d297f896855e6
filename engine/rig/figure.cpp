#include "engine/rig/figure.hpp"

#include <numeric>

#include "engine/rig/centred_skinning.hpp"

namespace sinew {
namespace {

std::vector<bool> findSkin(const TriangleMesh& surface, const Ragged<int>& neighbours) {
    constexpr float kSmallestShare = 0.1F;  // of the largest piece's area
    const std::vector<int> pieces = connectedPieces(neighbours);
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
        if (points[surface.triangles[t][0]]) triangles.push_back(t);
    return triangles;
}

TriangleMesh partOf(const TriangleMesh& surface, std::span<const int> triangles) {
    TriangleMesh part{surface.points, {}};
    for (const int t : triangles) part.triangles.push_back(surface.triangles[t]);
    return part;
}

}  // namespace

Figure::Figure(Character source)
    : character(std::move(source)),
      humanoid(standingHumanoid(character.skeleton)),
      neighbours(pointNeighbours(count(character.surface.points), character.surface.triangles)),
      isSkin(findSkin(character.surface, neighbours)),
      skinTriangles(trianglesOn(character.surface, isSkin)),
      skin(partOf(character.surface, skinTriangles)) {
    constexpr double kAdultArm = 0.53;  // shoulder to wrist [m]
    constexpr double kAdultSkin = 1.8;  // [m^2]
    const std::vector<float> areas = pointAreas(skin.mesh().points, skin.mesh().triangles);
    size = std::sqrt(std::accumulate(areas.begin(), areas.end(), 1e-12) / kAdultSkin);
    for (const Limb& arm : humanoid.arms)
        if (arm.exists() && !humanoid.isComplete()) size = arm.length(character.skeleton) / kAdultArm;
    carriers = Carriers(character.skeleton, humanoid);
    for (int p = 0; p < character.weights.size(); ++p)
        weights.push(carriers.spreadTwist(character.surface.points[p].cast<double>(), character.weights[p]));
    centres = rotationCentres(skin.mesh(), weights);
}

}  // namespace sinew
