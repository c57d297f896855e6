#include "solvers/geometry/voxels.hpp"

namespace sinew {
namespace {

/// Where a row of voxels passes through the surface.
struct Crossing {
    int row;  ///< the index of its first voxel
    float along;
    int entry;  ///< 1 going in, -1 going out
    int piece;

    [[nodiscard]] int nextVoxel(int size) const { return std::clamp(static_cast<int>(std::ceil(along)), 0, size); }
};

/// In order along each row. Voxels' centres have whole coordinates.
std::vector<Crossing> crossingsAlong(int axis, const TriangleMesh& mesh, std::span<const int> pieces,
                                     const VoxelGrid& grid) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    // Rows are set off a little, so that none runs exactly through an edge of a model that was built on a grid.
    const Vec3 shift(0.5 + 1.1e-5, 0.5 + 2.3e-5, 0.5 + 3.7e-5);
    std::vector<Crossing> crossings;
    for (const Triangle& triangle : mesh.triangles) {
        std::array<Vec3, 3> p;
        for (int k = 0; k < 3; ++k) {
            const Vec3 local = (mesh.points[triangle[k]] - grid.corner).cast<double>() / grid.spacing - shift;
            p[k] = {local[u], local[v], local[axis]};
        }
        const Vec3 low = p[0].cwiseMin(p[1]).cwiseMin(p[2]);
        const Vec3 high = p[0].cwiseMax(p[1]).cwiseMax(p[2]);
        const Vec3 first = p[1] - p[0];
        const Vec3 second = p[2] - p[0];
        const double area = first.x() * second.y() - first.y() * second.x();
        if (area == 0) continue;
        for (int j = std::max(static_cast<int>(std::ceil(low.y())), 0); j <= high.y() && j < grid.sizes[v]; ++j) {
            for (int i = std::max(static_cast<int>(std::ceil(low.x())), 0); i <= high.x() && i < grid.sizes[u]; ++i) {
                const double a = ((i - p[0].x()) * second.y() - (j - p[0].y()) * second.x()) / area;
                const double b = (first.x() * (j - p[0].y()) - first.y() * (i - p[0].x())) / area;
                if (a < 0 || b < 0 || a + b > 1) continue;
                crossings.push_back({i * grid.stride(u) + j * grid.stride(v),
                                     static_cast<float>(p[0].z() + a * first.z() + b * second.z()), area < 0 ? 1 : -1,
                                     pieces[triangle[0]]});
            }
        }
    }
    std::ranges::sort(crossings, {}, [](const Crossing& c) { return std::tuple(c.row, c.along, c.entry); });
    return crossings;
}

constexpr int kOverlapVote = 8;  // the votes for being inside are counted below it

void voteAlongRow(std::span<const Crossing> row, int axis, Voxels& voxels, std::vector<std::uint8_t>& votes) {
    const int size = voxels.grid.sizes[axis];
    const int stride = voxels.grid.stride(axis);
    int total = 0;
    for (const Crossing& crossing : row) total += crossing.entry;
    int winding = 0;
    for (int c = 0; c <= count(row); ++c) {
        const int from = c > 0 ? row[c - 1].nextVoxel(size) : 0;
        const int to = c < count(row) ? row[c].nextVoxel(size) : size;
        const bool overlaps = c > 1 && winding > 1 && row[c - 1].entry > 0 && row[c - 2].entry > 0 &&
                              row[c - 1].piece == row[c - 2].piece;
        const int vote = (winding != 0 ? 1 : 0) + (winding != total ? 1 : 0) + (overlaps ? kOverlapVote : 0);
        for (int i = from; i < to && vote != 0; ++i) votes[row[0].row + i * stride] += vote;
        if (c == count(row)) break;
        if (c > 0 && from == to && from > 0 && row[c].piece == row[c - 1].piece && (winding == 0 || overlaps))
            voxels.flags[row[0].row + (from - 1) * stride] |= 1U << axis;
        winding += row[c].entry;
    }
}

}  // namespace

Voxels voxelise(const TriangleMesh& mesh, const VoxelGrid& grid) {
    constexpr int kLeastVotes = 4;
    const std::vector<int> pieces = connectedPieces(pointNeighbours(count(mesh.points), mesh.triangles));
    Voxels voxels{grid, std::vector<std::uint8_t>(grid.sizes.prod(), 0)};
    std::vector<std::uint8_t> votes(voxels.flags.size(), 0);
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<Crossing> crossings = crossingsAlong(axis, mesh, pieces, grid);
        for (auto first = crossings.begin(); first != crossings.end();) {
            const auto end =
                std::find_if(first, crossings.end(), [&](const Crossing& c) { return c.row != first->row; });
            voteAlongRow({first, end}, axis, voxels, votes);
            first = end;
        }
    }
    for (std::size_t i = 0; i < votes.size(); ++i)
        if (votes[i] % kOverlapVote >= kLeastVotes && votes[i] < 3 * kOverlapVote) voxels.flags[i] |= Voxels::kSolid;
    return voxels;
}

}  // namespace sinew
