#include "engine/rigging/skin/skin_rig.hpp"

#include "engine/rigging/anatomy/segment_joints.hpp"

namespace sinew {
namespace {

std::vector<float> freedomOf(const Figure& figure) {
    const Character& character = figure.character;
    const std::vector<bool> isHeld = heldJoints(figure);
    std::vector<float> freedom(character.surface.points.size(), 0.0F);
    for (int p = 0; p < count(freedom); ++p) {
        if (!figure.isSkin[p] || character.weights[p].empty()) continue;
        float held = 0;
        for (const Influence& influence : character.weights[p])
            if (isHeld[influence.joint]) held += influence.weight;
        freedom[p] = smoothstep(0.9F, 0.3F, held);
    }
    return freedom;
}

Decimated evenSkin(const Figure& figure, std::span<const float> freedom) {
    constexpr float kFreeSpacing = 0.011F;  // [adult m]
    constexpr float kHeldSpacing = 0.015F;
    constexpr float kFlatSpacing = 4;  // over those; as long as a plain model's longest edges
    TriangleMesh adult = figure.skin.mesh();
    std::vector<float> spacings;
    for (int p = 0; p < count(adult.points); ++p) {
        adult.points[p] *= static_cast<float>(1 / figure.size);
        spacings.push_back(freedom[p] > 0 ? kFreeSpacing : kHeldSpacing);
    }
    return decimate(adult, spacings, kFlatSpacing);
}

}  // namespace

SkinRig::SkinRig(const Figure& figure) : freedom(freedomOf(figure)), coarse(evenSkin(figure, freedom)) {
    constexpr float kFairingWidth = 0.004F;  // [adult m]
    const TriangleMesh& surface = figure.skin.mesh();
    const auto size = static_cast<float>(figure.size);
    std::vector<int> numbers(surface.points.size(), -1);
    const auto include = [&](int c) {
        const int p = coarse.sources[c];
        if (numbers[p] < 0) {
            numbers[p] = count(points);
            points.push_back(p);
            coarsePoints.push_back(c);
            rest.points.push_back(surface.points[p]);
        }
        return numbers[p];
    };
    const auto isFree = [&](int c) { return freedom[coarse.sources[c]] > 0; };
    std::vector<int> free;
    for (int c = 0; c < count(coarse.sources); ++c)
        if (isFree(c)) free.push_back(c);
    sortInSpace(free, coarse.mesh.points);
    for (const int c : free) include(c);
    for (const Triangle& t : coarse.mesh.triangles)
        if (std::ranges::any_of(t, isFree)) rest.triangles.push_back({include(t[0]), include(t[1]), include(t[2])});
    sheet = SkinSheet(rest, count(free), size);
    bound = BoundPoints(surface.points, figure.weights, figure.centres, points);

    std::vector<int> clothPoints;
    for (const int p : coarse.sources) clothPoints.push_back(numbers[p]);
    TriangleMesh fine{rest.points, {}};
    for (int p = 0; p < count(freedom); ++p) {
        if (freedom[p] == 0 || numbers[p] >= 0) continue;
        std::vector<Influence> row;
        for (const auto& [c, weight] : coarse.interpolation[p]) row.push_back({clothPoints[c], weight});
        if (std::ranges::any_of(row, [](const Influence& each) { return each.joint < 0; })) row.clear();
        carriers.push(row);
        standoffs.push_back(row.empty() ? 0 : (surface.points[p] - weightedSum(row, rest.points)).norm());
        numbers[p] = count(fine.points);
        fine.points.push_back(surface.points[p]);
        riders.push_back(p);
    }
    for (const auto& [a, b, c] : surface.triangles)
        if (std::min({numbers[a], numbers[b], numbers[c]}) >= 0)
            fine.triangles.push_back({numbers[a], numbers[b], numbers[c]});
    boundRiders = BoundPoints(surface.points, figure.weights, figure.centres, riders);
    fairing = SurfaceBlur(fine, kFairingWidth * size);
}

}  // namespace sinew
