#include "solvers/geometry/height_split.hpp"

namespace sinew {

HeightSplit::HeightSplit(const TriangleMesh& coarse, std::span<const int> triangles, const Tessellation& fine)
    : means_(meansOver(fine.sources, pointAreas(fine.mesh.points, fine.mesh.triangles), count(coarse.points))) {
    // Of a point's smoothed height, that each other corner of a triangle gives. A cubic B-spline blurs as much.
    constexpr float kNeighbourShare = 0.25F;
    std::vector<Triangle> own;
    for (const int t : triangles) own.push_back(coarse.triangles[t]);
    const Ragged<int> fans = pointTriangles(count(coarse.points), own);
    std::vector<Term> row;
    for (int p = 0; p < fans.size(); ++p) {
        row = {{p, Vec4f::Zero()}};
        float total = 1e-20F;
        Vec3f shift = Vec3f::Zero();  // of the place that the smoothed height holds at
        for (const int t : fans[p]) {
            const auto corner = [&](int k) { return coarse.points[own[t][k % 3]]; };
            const Vec3f normal = (corner(1) - corner(0)).cross(corner(2) - corner(0));
            const float area = normal.norm();
            total += area;
            for (int k = 0; k < 3; ++k) {
                const float share = area * (own[t][k] == p ? 1 - 2 * kNeighbourShare : kNeighbourShare);
                const auto found = std::ranges::find(row, own[t][k], &Term::point);
                Vec4f& plane = (found != row.end() ? *found : row.emplace_back(Term{own[t][k], Vec4f::Zero()})).plane;
                plane.head<3>() += normal.normalized().cross(corner(k + 2) - corner(k + 1));
                plane.w() += share;
                shift += share * (corner(k) - coarse.points[p]);
            }
        }
        for (Term& term : row) {
            const Vec3f slope = term.plane.head<3>() / total;
            term.plane << slope / 2, term.plane.w() / total - slope.dot(shift / total + coarse.points[p] / 2);
        }
        planes_.push(row);
    }
}

std::vector<float> HeightSplit::takeCarried(const Tessellation& fine, std::vector<float>& heights) const {
    std::vector<float> carried(means_.size());
    std::vector<Vec4f> planes(carried.size());
#pragma omp parallel
    {
#pragma omp for schedule(dynamic, 512)
        for (int p = 0; p < count(carried); ++p) carried[p] = means_[p].empty() ? 0 : weightedSum(means_[p], heights);
#pragma omp for schedule(dynamic, 512)
        for (int p = 0; p < count(planes); ++p) {
            planes[p] = Vec4f::Zero();
            for (const Term& term : planes_[p]) planes[p] += carried[term.point] * term.plane;
        }
#pragma omp for
        for (int p = 0; p < count(heights); ++p)
            heights[p] -= weightedSum(fine.sources[p], planes).dot(fine.mesh.points[p].homogeneous());
    }
    return carried;
}

}  // namespace sinew
