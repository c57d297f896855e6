#include "engine/content/winding.hpp"

namespace sinew {
namespace {

struct FaceAcross {
    int triangle;
    bool agrees;  ///< in its winding
};

/// Only across edges that have exactly two triangles.
std::vector<std::vector<FaceAcross>> facesAcross(std::span<const Triangle> triangles) {
    std::vector<std::tuple<std::pair<int, int>, int, bool>> edges;
    for (int t = 0; t < count(triangles); ++t)
        for (int c = 0; c < 3; ++c) {
            const int from = triangles[t][c];
            const int to = triangles[t][(c + 1) % 3];
            edges.emplace_back(std::minmax(from, to), t, from < to);
        }
    std::sort(edges.begin(), edges.end());
    std::vector<std::vector<FaceAcross>> faces(triangles.size());
    for (int first = 0, end = 0; first < count(edges); first = end) {
        while (end < count(edges) && std::get<0>(edges[end]) == std::get<0>(edges[first])) ++end;
        if (end - first != 2) continue;
        const int a = std::get<1>(edges[first]);
        const int b = std::get<1>(edges[first + 1]);
        const bool agrees = std::get<2>(edges[first]) != std::get<2>(edges[first + 1]);
        faces[a].push_back({b, agrees});
        faces[b].push_back({a, agrees});
    }
    return faces;
}

struct WoundShell {
    std::vector<int> triangles;
    double area = 0;
    bool isInsideOut = false;
};

/// Makes `signs` those of most of the shell's area, and measures it so wound.
void measureShell(const TriangleMesh& mesh, std::vector<int>& signs, WoundShell& shell) {
    constexpr double kLeastRoundness = 0.05;  // 3 V / (A r): 1 for a ball, about 0.2 for a human and 0 for a sheet
    const auto at = [&](int t, int corner) -> Vec3 { return mesh.points[mesh.triangles[t][corner]].cast<double>(); };
    const auto areaOf = [&](int t) -> Vec3 { return (at(t, 1) - at(t, 0)).cross(at(t, 2) - at(t, 0)) / 2; };
    const auto middleOf = [&](int t) -> Vec3 { return (at(t, 0) + at(t, 1) + at(t, 2)) / 3; };
    Vec3 centre = Vec3::Zero();
    double vote = 0;
    for (const int t : shell.triangles) {
        const double area = areaOf(t).norm();
        shell.area += area;
        centre += area * middleOf(t);
        vote += signs[t] * area;
    }
    centre /= std::max(shell.area, 1e-30);
    double outward = 0;
    double reach = 0;
    for (const int t : shell.triangles) {
        if (vote < 0) signs[t] = -signs[t];
        outward += signs[t] * areaOf(t).dot(middleOf(t) - centre);
        reach += areaOf(t).norm() * (middleOf(t) - centre).norm();
    }
    shell.isInsideOut = outward < -kLeastRoundness * reach;
}

}  // namespace

void faceOutward(Character& character) {
    constexpr double kLargeShare = 0.25;  // of the largest shell's area. A smaller one may be a mouth's inside
    std::vector<Triangle>& triangles = character.surface.triangles;
    const std::vector<std::vector<FaceAcross>> faces = facesAcross(triangles);
    std::vector<int> signs(triangles.size(), 0);
    std::vector<WoundShell> shells;
    for (int seed = 0; seed < count(triangles); ++seed) {
        if (signs[seed] != 0) continue;
        signs[seed] = 1;
        std::vector<int>& reached = shells.emplace_back().triangles = {seed};
        for (int next = 0; next < count(reached); ++next)
            for (const int t = reached[next]; const FaceAcross& other : faces[t]) {
                if (signs[other.triangle] != 0) continue;
                signs[other.triangle] = other.agrees ? signs[t] : -signs[t];
                reached.push_back(other.triangle);
            }
        measureShell(character.surface, signs, shells.back());
    }
    if (shells.empty()) return;
    const WoundShell& largest = *std::ranges::max_element(shells, {}, &WoundShell::area);
    for (const WoundShell& shell : shells) {
        const bool turnsOver = shell.isInsideOut && (largest.isInsideOut || shell.area > kLargeShare * largest.area);
        for (const int t : shell.triangles) {
            if ((signs[t] < 0) == turnsOver) continue;
            std::swap(triangles[t][0], triangles[t][2]);
            std::swap(character.triangleOrigins[t].corners[0], character.triangleOrigins[t].corners[2]);
        }
    }
}

}  // namespace sinew
