#include "solvers/geometry/quad_patches.hpp"

namespace sinew {
namespace {

/// The cosine of the corner that is farthest from square; 1 if the quad is dented or folded.
float skewOf(const std::array<int, 4>& corners, std::span<const Vec3f> points) {
    constexpr float kFolded = 0.5F;  // the cosine between the normals at two corners
    float skew = 0;
    std::array<Vec3f, 4> normals;
    for (int k = 0; k < 4; ++k) {
        const Vec3f onward = (points[corners[(k + 1) % 4]] - points[corners[k]]).normalized();
        const Vec3f back = (points[corners[(k + 3) % 4]] - points[corners[k]]).normalized();
        normals[k] = onward.cross(back).normalized();
        skew = std::max(skew, std::abs(onward.dot(back)));
    }
    return std::min(normals[0].dot(normals[2]), normals[1].dot(normals[3])) > kFolded ? skew : 1;
}

}  // namespace

std::vector<QuadPatch> pairTriangles(const TriangleMesh& mesh, std::span<const int> triangles) {
    constexpr float kMostSkew = 0.8F;
    constexpr float kGrades = 20;  // ties then go by number, and not by a file's rounding
    const Ragged<int> fans = pointTriangles(count(mesh.points), mesh.triangles);
    std::vector<bool> isFree(mesh.triangles.size(), false);
    for (const int t : triangles) isFree[t] = true;
    std::vector<std::pair<float, QuadPatch>> quads;
    for (const int t : triangles) {
        for (int k = 0; k < 3; ++k) {
            const Triangle& own = mesh.triangles[t];
            const int from = own[(k + 1) % 3];
            const int to = own[(k + 2) % 3];
            for (const int other : fans[from]) {
                const Triangle& across = mesh.triangles[other];
                const auto at = std::ranges::find(across, from) - across.begin();
                if (other <= t || !isFree[other] || across[(at + 2) % 3] != to) continue;
                const std::array corners{own[k], from, across[(at + 1) % 3], to};
                if (const float skew = skewOf(corners, mesh.points); skew < kMostSkew)
                    quads.emplace_back(std::floor(skew * kGrades), QuadPatch{corners, {t, other}});
            }
        }
    }
    std::ranges::stable_sort(quads, {}, &std::pair<float, QuadPatch>::first);
    std::vector<QuadPatch> patches;
    for (const auto& [skew, quad] : quads) {
        if (!isFree[quad.triangles[0]] || !isFree[quad.triangles[1]]) continue;
        isFree[quad.triangles[0]] = isFree[quad.triangles[1]] = false;
        patches.push_back(quad);
    }
    // A triangle starts at its widest corner. Filtered along the far side, a groove would show as a row of stitches.
    for (const int t : triangles) {
        const Triangle& own = mesh.triangles[t];
        if (!isFree[t]) continue;
        const int k = std::ranges::max(std::array{0, 1, 2}, {}, [&](int c) {
            return (mesh.points[own[(c + 1) % 3]] - mesh.points[own[(c + 2) % 3]]).squaredNorm();
        });
        patches.push_back({{own[k], own[(k + 1) % 3], -1, own[(k + 2) % 3]}, {t, -1}});
    }
    std::ranges::sort(patches, {}, &QuadPatch::triangles);
    return patches;
}

Eigen::Vector2i packPatches(std::span<QuadPatch> patches) {
    std::vector<QuadPatch*> order;
    double area = 0;
    int width = 0;
    for (QuadPatch& patch : patches) {
        order.push_back(&patch);
        area += (patch.cuts + Eigen::Vector2i::Ones()).prod();
        width = std::max(width, patch.cuts.x() + 2);
    }
    width = std::max(width, static_cast<int>(std::sqrt(area)));
    std::ranges::stable_sort(order, {}, [](const QuadPatch* patch) { return patch->cuts.y(); });
    Eigen::Vector2i next(1, 0);
    int shelf = 0;
    for (QuadPatch* patch : order) {
        if (next.x() + patch->cuts.x() >= width) next = {0, next.y() + shelf};
        patch->origin = next;
        next.x() += patch->cuts.x() + 1;
        shelf = patch->cuts.y() + 1;
    }
    return {width + 1, next.y() + shelf + 1};
}

}  // namespace sinew
