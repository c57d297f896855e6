#include "engine/content/character.hpp"

#include <numeric>

namespace sinew {
namespace {

/// Ear clipping: cuts off the convex corner with the shortest diagonal that covers no other corner.
std::vector<Triangle> splitPolygon(std::span<const Vec3f> corners) {
    std::vector<int> left(corners.size());
    std::iota(left.begin(), left.end(), 0);
    Vec3f normal = Vec3f::Zero();
    for (int i = 2; i < count(corners); ++i) normal += (corners[i - 1] - corners[0]).cross(corners[i] - corners[0]);
    const auto turnsLeft = [&](int a, int b, int c) {
        return (corners[b] - corners[a]).cross(corners[c] - corners[a]).dot(normal) > 0;
    };
    std::vector<Triangle> triangles;
    while (left.size() > 3) {
        const int size = count(left);
        const auto earAt = [&](int i) { return Triangle{left[(i + size - 1) % size], left[i], left[(i + 1) % size]}; };
        int best = 0;
        float shortest = std::numeric_limits<float>::max();
        for (int i = 0; i < size; ++i) {
            const Triangle ear = earAt(i);
            const float diagonal = (corners[ear[0]] - corners[ear[2]]).squaredNorm();
            if (diagonal >= shortest || !turnsLeft(ear[0], ear[1], ear[2])) continue;
            const auto covered = [&](int p) {
                return turnsLeft(ear[0], ear[1], p) && turnsLeft(ear[1], ear[2], p) && turnsLeft(ear[2], ear[0], p);
            };
            if (std::any_of(left.begin(), left.end(), covered)) continue;
            best = i;
            shortest = diagonal;
        }
        triangles.push_back(earAt(best));
        left.erase(left.begin() + best);
    }
    triangles.push_back({left[0], left[1], left[2]});
    return triangles;
}

}  // namespace

Mat3 rotationToYUp(const Vec3& up) { return rotationBetween(up, Vec3::UnitY()).toRotationMatrix().array().round(); }

bool Character::hasUvs(int triangle) const {
    return !meshes[triangleOrigins[triangle].mesh].polygons.cornerUvs.empty();
}

std::array<Vec2f, 3> Character::uvsOf(int triangle) const {
    const TriangleOrigin& origin = triangleOrigins[triangle];
    const Polygons& polygons = meshes[origin.mesh].polygons;
    std::array<Vec2f, 3> uvs;
    for (int c = 0; c < 3; ++c)
        uvs[c] = hasUvs(triangle) ? polygons.uvs[polygons.cornerUvs[origin.corners[c]]] : Vec2f::Zero();
    return uvs;
}

void Character::triangulate() {
    std::vector<Vec3f> corners;
    for (int m = 0; m < count(meshes); ++m) {
        const Mesh& mesh = meshes[m];
        const auto pointAt = [&](int corner) { return mesh.surfacePoints[mesh.polygons.cornerPoints[corner]]; };
        for (int face = 0, first = 0; face < count(mesh.polygons.faceSizes); first += mesh.polygons.faceSizes[face++]) {
            corners.clear();
            for (int c = 0; c < mesh.polygons.faceSizes[face]; ++c)
                corners.push_back(surface.points[pointAt(first + c)]);
            for (const Triangle& t : splitPolygon(corners)) {
                triangleOrigins.push_back({m, face, {first + t[0], first + t[1], first + t[2]}});
                surface.triangles.push_back({pointAt(first + t[0]), pointAt(first + t[1]), pointAt(first + t[2])});
            }
        }
    }
}

void Character::changeSpace(double scale, const Mat3& turn) {
    const FileSpace change{scale, turn};
    for (Vec3f& point : surface.points) point = change.fromFile(point.cast<double>()).cast<float>();
    for (Shape& shape : shapes)
        for (Vec3f& move : shape.deltas) move = change.fromFile(move.cast<double>()).cast<float>();
    for (Joint& joint : skeleton) joint.bind = {Quat(turn) * joint.bind.rotation, change.fromFile(joint.position())};
    space = {scale * space.metresPerUnit, turn * space.toYUp};
}

}  // namespace sinew
