#include "engine/formats/welder.hpp"

namespace sinew {
namespace {

bool deformAlike(const LooseVertex& a, const LooseVertex& b) {
    const auto sameInfluence = [](const Influence& x, const Influence& y) {
        return x.joint == y.joint && std::abs(x.weight - y.weight) < 1e-3F;
    };
    const auto sameMove = [](const auto& x, const auto& y) {
        return x.first == y.first && x.second.isApprox(y.second, 1e-3F);
    };
    return a.keyedNode == b.keyedNode && std::ranges::equal(a.influences, b.influences, sameInfluence) &&
           std::ranges::equal(a.shapeDeltas, b.shapeDeltas, sameMove);
}

std::array<float, 3> placeKey(const Vec3f& point) { return {point.x(), point.y(), point.z()}; }

/// The surface's points along each of the mesh's open borders.
std::vector<std::vector<int>> bordersOf(const Mesh& mesh) {
    std::map<std::pair<int, int>, int> uses;
    for (int first = 0; const int size : mesh.polygons.faceSizes) {
        const auto corner = [&](int c) { return mesh.surfacePoints[mesh.polygons.cornerPoints[first + c % size]]; };
        for (int c = 0; c < size; ++c) ++uses[std::minmax({corner(c), corner(c + 1)})];
        first += size;
    }
    std::map<int, std::vector<int>> unvisited;
    for (const auto& [edge, faces] : uses) {
        if (faces > 1) continue;
        unvisited[edge.first].push_back(edge.second);
        unvisited[edge.second].push_back(edge.first);
    }
    std::vector<std::vector<int>> borders;
    while (!unvisited.empty()) {
        std::vector<int>& border = borders.emplace_back();
        for (std::vector<int> front{unvisited.begin()->first}; !front.empty();) {
            const auto node = unvisited.extract(front.back());
            front.pop_back();
            if (node.empty()) continue;
            border.push_back(node.key());
            front.insert(front.end(), node.mapped().begin(), node.mapped().end());
        }
    }
    return borders;
}

}  // namespace

Tacks findTacks(const Character& character) {
    constexpr double kLeastSeam = 0.125;  // of a border's points
    const std::vector<Vec3f>& points = character.surface.points;
    std::vector<int> owners(points.size(), -1);
    std::set<int> joined;  // meshes
    for (int m = 0; m < count(character.meshes); ++m) {
        for (const int p : character.meshes[m].surfacePoints) {
            if (owners[p] >= 0 && owners[p] != m) joined.insert({owners[p], m});
            owners[p] = m;
        }
    }
    // By place, since a seam is one even where its weights differ.
    std::map<std::array<float, 3>, int> firstMeshes;
    Tacks shared;
    for (const int m : joined)
        for (const int p : character.meshes[m].surfacePoints)
            if (firstMeshes.try_emplace(placeKey(points[p]), m).first->second != m) shared.insert(placeKey(points[p]));
    Tacks tacks;
    Tacks seams;
    for (const int m : joined) {
        for (const std::vector<int>& border : bordersOf(character.meshes[m])) {
            Tacks touching;
            for (const int p : border)
                if (shared.contains(placeKey(points[p]))) touching.insert(placeKey(points[p]));
            (count(touching) < kLeastSeam * count(border) ? tacks : seams).merge(touching);
        }
    }
    for (const std::array<float, 3>& place : seams) tacks.erase(place);
    return tacks;
}

int Welder::surfacePoint(const LooseVertex& vertex) {
    const std::array place = placeKey(vertex.position);
    for (auto [at, end] = pointsAt_.equal_range(place); at != end; ++at)
        if (const LooseVertex& other = vertices_[at->second];
            deformAlike(vertex, other) && (vertex.mesh == other.mesh || !tacks_.contains(place)))
            return at->second;
    const int point = count(vertices_);
    pointsAt_.emplace(place, point);
    vertices_.push_back(vertex);
    character_.surface.points.push_back(vertex.position);
    character_.weights.push(vertex.influences);
    for (const auto& [shape, move] : vertex.shapeDeltas) {
        character_.shapes[shape].points.push_back(point);
        character_.shapes[shape].deltas.push_back(move);
    }
    return point;
}

}  // namespace sinew
