#include "engine/rigging/face/soft_face.hpp"

#include "solvers/geometry/block_mesh.hpp"

namespace sinew {
namespace {

float softnessAt(const FaceLandmarks& marks, const Vec3f& point) {
    Vec3f at = (marks.local(point) - marks.mouth) / marks.millimetre;
    at.x() = std::abs(at.x());
    const auto within = [&](const Vec3f& centre, const Vec3f& reach) {
        return smoothstep(1.0F, 0.25F, (at - centre).cwiseQuotient(reach).norm());
    };
    const float chin = (marks.chin - marks.mouth).y() / marks.millimetre;
    const float cheek = within({46, 4, -32}, {38, 46, 48});
    const float lips = 0.55F * within({0, -3, -4}, {44, 24, 34});
    const float jowl = 0.8F * within({0, chin - 8, -48}, {46, 28, 36});
    return 1 - (1 - cheek) * (1 - lips) * (1 - jowl);
}

}  // namespace

SoftFace::SoftFace(const Figure& figure, const FaceLandmarks& marks) {
    millimetre = marks.millimetre;
    const TriangleMesh& surface = figure.character.surface;
    std::vector<int> numbers(surface.points.size(), -1);
    const auto include = [&](int p) {
        if (numbers[p] < 0) {
            numbers[p] = count(points);
            points.push_back(p);
            softness.push_back(softnessAt(marks, surface.points[p]));
            rest.points.push_back(surface.points[p]);
        }
        return numbers[p];
    };
    std::vector<int> free;
    for (int p = 0; p < count(surface.points); ++p)
        if (figure.isSkin[p] && softnessAt(marks, surface.points[p]) > 0) free.push_back(p);
    sortInSpace(free, surface.points);
    for (const int p : free) include(p);
    for (const Triangle& t : figure.skin.mesh().triangles)
        if (std::ranges::any_of(t, [&](int p) { return numbers[p] >= 0 && numbers[p] < count(free); }))
            rest.triangles.push_back({include(t[0]), include(t[1]), include(t[2])});
    // Away from the middle of the skull, since the lining of the mouth faces the other way.
    for (const Vec3f& point : rest.points) normals.push_back((point - marks.facing * marks.hinge()).normalized());
    cloth = makeCloth(rest, count(free));
}

}  // namespace sinew
