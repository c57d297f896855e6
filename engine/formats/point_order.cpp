#include "engine/formats/point_order.hpp"

#include <tiny_obj_loader.h>

#include "engine/core/input_file.hpp"
#include "engine/formats/fbx_arrays.hpp"

namespace sinew {
namespace {

struct FilePoints {
    std::vector<Vec3f> positions;
    std::vector<int> corners;
};

std::vector<FilePoints> objPoints(const Path& path) {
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
    return {file};
}

std::vector<FilePoints> fbxPoints(const Path& path) {
    std::vector<FilePoints> lists;
    for (const FbxGeometry& geometry : readFbxGeometry(path)) {
        FilePoints& file = lists.emplace_back();
        for (std::size_t i = 0; i + 2 < geometry.vertices.size(); i += 3)
            file.positions.emplace_back(Vec3(&geometry.vertices[i]).cast<float>());
        for (const double index : geometry.polygonVertices)  // a face's last corner is stored as its complement
            file.corners.push_back(std::abs(index) < 1e9 ? static_cast<int>(index < 0 ? -1 - index : index) : -1);
    }
    return lists;
}

/// Each corner's point in the file, or nothing if one has none.
std::vector<int> matchCorners(const FilePoints& file, const LooseCorners& corners) {
    if (file.positions.empty() || corners.positions.empty()) return {};
    const float tolerance = 1e-6F * (boundsOf(corners.positions).diagonal().norm() + corners.positions[0].norm());
    const auto isAt = [&](int point, const Vec3f& position) {
        return point >= 0 && point < count(file.positions) && (file.positions[point] - position).norm() <= tolerance;
    };
    // Unless materials have regrouped the faces, the corners are still in order, and that tells coincident points
    // apart.
    if (std::ranges::equal(file.corners, corners.positions, isAt)) return file.corners;
    const auto holds = [&](const Vec3f& position) { return (position - corners.positions[0]).norm() <= tolerance; };
    if (std::ranges::none_of(file.positions, holds)) return {};
    const TriangleTree tree = TriangleTree::ofPoints(file.positions);
    std::vector<int> points;
    for (const Vec3f& position : corners.positions) {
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
    extend(polygons.uvs, part.polygons.uvs);
    extend(polygons.faceSizes, part.polygons.faceSizes);
    extend(whole.surfacePoints, part.surfacePoints);
    extend(whole.faceMaterials, part.faceMaterials);
    if (!hasUvs) polygons.uvs.clear(), polygons.cornerUvs.clear();
}

/// An OBJ numbers its points through all its objects. Groups that share points can keep that only as one mesh.
void restoreObjOrder(const FilePoints& file, std::span<const LooseCorners> corners, std::vector<Mesh>& meshes) {
    std::vector<std::vector<int>> numbers;
    bool areInTurn = true;
    for (const LooseCorners& own : corners) {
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

}  // namespace

void restorePointOrder(const Path& path, std::span<const LooseCorners> corners, bool splitsSeams,
                       Character& character) {
    const std::string extension = extensionOf(path);
    if (extension == ".obj") {
        for (const FilePoints& file : objPoints(path)) restoreObjOrder(file, corners, character.meshes);
        return;
    }
    const std::vector<FilePoints> lists = extension == ".fbx" ? fbxPoints(path) : std::vector<FilePoints>();
    for (int m = 0; m < count(corners); ++m) {
        if (splitsSeams && extension.starts_with(".gl") && !corners[m].vertices.empty())
            renumber(corners[m].vertices, 0, std::ranges::max(corners[m].vertices) + 1, character.meshes[m]);
        for (const FilePoints& file : lists) {
            const std::vector<int> numbers = matchCorners(file, corners[m]);
            if (numbers.empty()) continue;
            renumber(numbers, 0, count(file.positions), character.meshes[m]);
            break;
        }
    }
}

}  // namespace sinew
