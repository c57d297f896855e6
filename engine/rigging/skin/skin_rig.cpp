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

}  // namespace

SkinRig::SkinRig(const Figure& figure) : freedom(freedomOf(figure)) {
    const TriangleMesh& surface = figure.character.surface;
    std::vector<int> clothPoints(surface.points.size(), -1);
    const auto include = [&](int p) {
        if (clothPoints[p] < 0) {
            clothPoints[p] = count(points);
            points.push_back(p);
            rest.points.push_back(surface.points[p]);
        }
        return clothPoints[p];
    };
    std::vector<int> free;
    for (int p = 0; p < count(surface.points); ++p)
        if (freedom[p] > 0) free.push_back(p);
    sortInSpace(free, surface.points);
    for (const int p : free) include(p);
    for (const Triangle& t : surface.triangles)
        if (std::ranges::any_of(t, [&](int p) { return freedom[p] > 0; }))
            rest.triangles.push_back({include(t[0]), include(t[1]), include(t[2])});
    sheet = SkinSheet(rest, count(free), static_cast<float>(figure.size));
    bound = BoundPoints(surface.points, figure.weights, figure.centres, points);
}

}  // namespace sinew
