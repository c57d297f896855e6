#include "solvers/geometry/block_mesh.hpp"

namespace sinew {

void sortInSpace(std::span<int> indices, std::span<const Vec3f> places, int group) {
    if (count(indices) <= group) return;
    Box3f bounds;
    for (const int i : indices) bounds.extend(places[i]);
    Eigen::Index axis = 0;
    // A symmetric model is full of ties. They go by axis and by index, so that a file's rounding does not decide them.
    const float grain = bounds.sizes().cwiseProduct(Vec3f(1.02F, 1.01F, 1)).maxCoeff(&axis) / 60 + 1e-30F;
    const int half = (count(indices) + 2 * group - 1) / (2 * group) * group;
    std::vector<std::pair<float, int>> keys;
    keys.reserve(indices.size());
    for (const int i : indices) keys.emplace_back(std::round((places[i][axis] - bounds.center()[axis]) / grain), i);
    std::nth_element(keys.begin(), keys.begin() + half, keys.end());
    std::ranges::transform(keys, indices.begin(), &std::pair<float, int>::second);
    sortInSpace(indices.first(half), places, group);
    sortInSpace(indices.subspan(half), places, group);
}

Ragged<Ints> rowsInBlocks(const Ragged<int>& rows) {
    Ragged<Ints> blocks;
    std::vector<Ints> columns;
    for (int block = 0; block < blocksFor(rows.size()); ++block) {
        columns.clear();
        for (int lane = 0, i = block * kBlock; lane < kBlock && i < rows.size(); ++lane, ++i) {
            columns.resize(std::max(columns.size(), rows[i].size()), pointsOf(block));
            for (int k = 0; k < count(rows[i]); ++k) columns[k].set(lane, rows[i][k]);
        }
        blocks.push(columns);
    }
    return blocks;
}

TriangleFans::TriangleFans(const TriangleMesh& mesh) {
    std::vector<std::vector<int>> rows(mesh.points.size());
    for (const Triangle& t : mesh.triangles)
        for (int k = 0; k < 3; ++k) rows[t[k]].insert(rows[t[k]].end(), {t[(k + 1) % 3], t[(k + 2) % 3]});
    corners_ = rowsInBlocks(Ragged<int>(rows));
}

std::vector<Vec3f> TriangleFans::areaNormals(std::span<const Vec3f> points) const {
    PointField field;
    field.resize(corners_.size());
    std::vector<Vec3f> normals(points.size());
#pragma omp parallel
    {
        parallelFor(corners_.size(), [&](int b) { field.setBlock(b, blockOf(points, b)); });
        parallelFor(
            corners_.size(), [&](int b) { setBlock(normals, b, areaNormals(field, b)); }, false);
    }
    return normals;
}

}  // namespace sinew
