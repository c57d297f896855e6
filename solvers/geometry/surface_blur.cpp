#include "solvers/geometry/surface_blur.hpp"

namespace sinew {

SurfaceBlur::SurfaceBlur(const TriangleMesh& mesh, float width) {
    // A pass that gives a point's neighbours the share s of it, at a distance l, adds a variance of s l^2 / 2.
    constexpr float kMostShare = 0.85F;
    const Ragged<int> neighbours = pointNeighbours(count(mesh.points), mesh.triangles);
    std::vector<float> squares(mesh.points.size(), 1e-12F);
    for (int p = 0; p < count(squares); ++p)
        for (const int q : neighbours[p])
            squares[p] += (mesh.points[q] - mesh.points[p]).squaredNorm() / static_cast<float>(neighbours[p].size());
    std::vector<float> sorted;
    for (int p = 0; p < count(squares); ++p)
        if (!neighbours[p].empty()) sorted.push_back(squares[p]);
    std::ranges::nth_element(sorted, sorted.begin() + count(sorted) / 2);
    const float usual = sorted.empty() ? 1 : std::max(sorted[sorted.size() / 2], width * width / 32);
    passes_ = static_cast<int>(std::ceil(2 * width * width / (kMostShare * usual)));
    std::vector<Influence> row;
    for (int p = 0; p < count(squares); ++p) {
        const float share = neighbours[p].empty()
                                ? 0
                                : std::min(2 * width * width / (static_cast<float>(passes_) * squares[p]), kMostShare);
        row.assign(1, {p, 1 - share});
        float total = 0;
        for (const int q : neighbours[p]) {
            row.push_back({q, 1 / std::sqrt((mesh.points[q] - mesh.points[p]).squaredNorm() + 0.1F * squares[p])});
            total += row.back().weight;
        }
        for (Influence& each : std::span(row).subspan(1)) each.weight *= share / total;
        rows_.push(row);
    }
}

}  // namespace sinew
