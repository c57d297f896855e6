#include "engine/formats/point_order.hpp"

#include <tiny_obj_loader.h>

#include "engine/core/input_file.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {
namespace {

struct FilePoints {
    std::vector<Vec3f> positions;
    std::vector<int> corners;
};

FilePoints objPoints(const Path& path) {
    tinyobj::ObjReaderConfig config;
    config.triangulate = false;
    tinyobj::ObjReader reader;
    std::string text = readObjText(path);
    std::ranges::replace(text, ',', '.');  // Assimp takes either decimal mark, and the two must agree
    if (!reader.ParseFromString(text, "", config)) return {};
    FilePoints file;
    const std::vector<float>& numbers = reader.GetAttrib().vertices;
    for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) file.positions.emplace_back(&numbers[i]);
    for (const tinyobj::shape_t& shape : reader.GetShapes())
        for (const tinyobj::index_t& corner : shape.mesh.indices) file.corners.push_back(corner.vertex_index);
    return file;
}

/// Each corner's point in the file, or nothing if one has none.
std::vector<int> matchCorners(const FilePoints& file, const std::vector<Vec3f>& corners) {
    if (file.positions.empty() || corners.empty()) return {};
    const float tolerance = 1e-6F * (boundsOf(corners).diagonal().norm() + corners[0].norm());
    const auto isAt = [&](int point, const Vec3f& position) {
        return point >= 0 && point < count(file.positions) && (file.positions[point] - position).norm() <= tolerance;
    };
    // Unless materials have regrouped the faces, the corners are still in order, and that tells coincident points
    // apart.
    if (std::ranges::equal(file.corners, corners, isAt)) return file.corners;
    const auto holds = [&](const Vec3f& position) { return (position - corners[0]).norm() <= tolerance; };
    if (std::ranges::none_of(file.positions, holds)) return {};
    const TriangleTree tree = TriangleTree::ofPoints(file.positions);
    std::vector<int> points;
    for (const Vec3f& position : corners) {
        const std::optional<SurfaceHit> hit = tree.nearestWithin(position, 2 * tolerance);
        if (!hit) return {};
        points.push_back(hit->triangle);
    }
    return points;
}

/// `numbers` are by corner, from `first` up to `end`. A point that no face uses follows the one before it.
void renumber(std::span<const int> numbers, int first, int end, Mesh& mesh) {
    std::vector<int> points(end - first, -1);
    for (int c = 0; c < count(numbers); ++c) {
        int& point = points[numbers[c] - first];
        const int welded = mesh.surfacePoints[mesh.polygons.cornerPoints[c]];
        if (point >= 0 && point != welded) return;
        point = welded;
    }
    for (int p = 0; p < count(points); ++p)
        if (points[p] < 0) points[p] = p > 0 ? points[p - 1] : mesh.surfacePoints[0];
    mesh.surfacePoints = points;
    for (int c = 0; c < count(numbers); ++c) mesh.polygons.cornerPoints[c] = numbers[c] - first;
}

void mergeInto(Mesh& whole, const Mesh& part) {
    Polygons& polygons = whole.polygons;
    const bool hasUvs = !polygons.cornerUvs.empty() && !part.polygons.cornerUvs.empty();
    for (const int point : part.polygons.cornerPoints)
        polygons.cornerPoints.push_back(count(whole.surfacePoints) + point);
    for (const int uv : part.polygons.cornerUvs) polygons.cornerUvs.push_back(count(polygons.uvs) + uv);
    const auto extend = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    // Only colours can be among an OBJ's sets, and it gives them to all its points or to none.
    polygons.sets.resize(std::min(polygons.sets.size(), part.polygons.sets.size()));
    for (int s = 0; s < count(polygons.sets); ++s) {
        for (const int value : part.polygons.sets[s].corners)
            polygons.sets[s].corners.push_back(count(polygons.sets[s].values) + value);
        extend(polygons.sets[s].values, part.polygons.sets[s].values);
    }
    extend(polygons.uvs, part.polygons.uvs);
    extend(polygons.faceSizes, part.polygons.faceSizes);
    extend(whole.surfacePoints, part.surfacePoints);
    extend(whole.faceMaterials, part.faceMaterials);
    if (!hasUvs) polygons.uvs.clear(), polygons.cornerUvs.clear();
}

}  // namespace

/// An OBJ numbers its points through all its objects. Groups that share points can keep that only as one mesh.
void restoreObjOrder(const Path& path, Character& character) {
    const FilePoints file = objPoints(path);
    std::vector<Mesh>& meshes = character.meshes;
    std::vector<std::vector<int>> numbers;
    bool areInTurn = true;
    for (const Mesh& mesh : meshes) {
        std::vector<Vec3f> own;
        for (const int point : mesh.polygons.cornerPoints)
            own.push_back(character.surface.points[mesh.surfacePoints[point]]);
        if (numbers.emplace_back(matchCorners(file, own)).empty()) return;
        areInTurn = areInTurn &&
                    (numbers.size() == 1 || std::ranges::max(numbers.end()[-2]) < std::ranges::min(numbers.back()));
    }
    for (int m = 1; m < count(meshes) && !areInTurn; ++m) {
        mergeInto(meshes[0], meshes[m]);
        numbers[0].insert(numbers[0].end(), numbers[m].begin(), numbers[m].end());
    }
    if (!areInTurn) meshes.resize(1);
    for (int m = 0; m < count(meshes); ++m)
        renumber(numbers[m], m == 0 ? 0 : std::ranges::min(numbers[m]),
                 m + 1 < count(meshes) ? std::ranges::min(numbers[m + 1]) : count(file.positions), meshes[m]);
}

}  // namespace sinew
