#include "engine/content/character.hpp"

#include <map>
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

void Polygons::addSet(CornerSet set) {
    if (set.isColour || !cornerUvs.empty()) {
        sets.push_back(std::move(set));
        return;
    }
    for (const Vec4f& uv : set.values) uvs.emplace_back(uv.head<2>());
    cornerUvs = std::move(set.corners);
    uvName = std::move(set.name);
}

std::vector<CornerSet> Polygons::allSets() const {
    std::vector<CornerSet> all = sets;
    if (cornerUvs.empty()) return all;
    all.insert(all.begin(), {uvName, false, {}, cornerUvs});
    for (const Vec2f& uv : uvs) all[0].values.emplace_back(uv.x(), uv.y(), 0, 0);
    return all;
}

void Polygons::reverse() {
    std::vector lists{&cornerPoints, &cornerUvs};
    for (CornerSet& set : sets) lists.push_back(&set.corners);
    for (std::vector<int>* corners : lists)
        if (auto first = corners->begin(); !corners->empty())
            for (const int size : faceSizes) {
                std::reverse(first, first + size);
                first += size;
            }
}

Mesh Mesh::welded() const {
    Mesh merged = *this;
    merged.surfacePoints.clear();
    std::map<int, int> numbers;
    for (const int point : surfacePoints)
        if (numbers.try_emplace(point, count(numbers)).second) merged.surfacePoints.push_back(point);
    for (int& point : merged.polygons.cornerPoints) point = numbers[surfacePoints[point]];
    return merged;
}

std::pair<int, float> betweenStops(std::span<const float> stops, float weight) {
    const auto first =
        static_cast<int>(std::upper_bound(stops.begin() + 1, stops.end() - 1, weight) - stops.begin()) - 1;
    return {first, (weight - stops[first]) / (stops[first + 1] - stops[first])};
}

void Shape::set(const ShapePart& part, float weight, std::span<Vec3f> moves) const {
    if (weight == part.savedWeight) return;
    if (part.stops.empty()) {
        for (int i = part.first; i < part.first + part.size; ++i)
            moves[points[i]] += (weight - part.savedWeight) * deltas[i];
        return;
    }
    const auto [stop, share] = betweenStops(part.stops, weight);
    const auto [savedStop, savedShare] = betweenStops(part.stops, part.savedWeight);
    for (int i = 0; i < part.size; ++i) {
        const Vec3f* own = &part.stopDeltas[i * part.stops.size()];
        moves[points[part.first + i]] +=
            mix(own[stop], own[stop + 1], share) - mix(own[savedStop], own[savedStop + 1], savedShare);
    }
}

void Shape::set(float weight, std::span<Vec3f> moves) const {
    if (parts.empty()) set({0, 0, count(points), 0, {}, {}}, weight, moves);
    for (const ShapePart& part : parts) set(part, weight, moves);
}

void Shape::raise(float weight, std::span<Vec3f> moves) const {
    if (parts.empty()) set(weight, moves);
    for (const ShapePart& part : parts) set(part, part.savedWeight + weight, moves);
}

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
    for (Shape& shape : shapes) {
        for (Vec3f& move : shape.deltas) move = change.fromFile(move.cast<double>()).cast<float>();
        for (ShapePart& part : shape.parts)
            for (Vec3f& move : part.stopDeltas) move = change.fromFile(move.cast<double>()).cast<float>();
    }
    for (Mesh& mesh : meshes) {
        mesh.node.affine() = scale * turn * mesh.node.affine();
        for (Eigen::Affine3d& joint : mesh.rebinding) joint.affine() = scale * turn * joint.affine();
    }
    for (Joint& joint : skeleton) {
        joint.bind = {Quat(turn) * joint.bind.rotation, change.fromFile(joint.position())};
        joint.stretch *= scale;
    }
    space = {scale * space.metresPerUnit, turn * space.toYUp};
}

}  // namespace sinew
