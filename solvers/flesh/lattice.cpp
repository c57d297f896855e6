#include "solvers/flesh/lattice.hpp"

#include <numeric>
#include <unordered_map>
#include <utility>

#include "solvers/geometry/block_mesh.hpp"
#include "solvers/geometry/triangle_tree.hpp"
#include "solvers/geometry/voxels.hpp"

namespace sinew {
namespace {

constexpr int kVoxelsAcross = 6;      // a cell
constexpr int kFewestVoxels = 4;      // in a cell; less is a speck
constexpr double kMostVoxels = 60e6;  // in the skin's bounds

Vec3i cornerOffset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

/// The connected pieces of solid voxels within each cube.
class CubePieces {
public:
    struct Piece {
        Vec3i cube;
        int voxels = 0;
        std::array<Vec4f, kCorners> octants{};  ///< the sum of (local place, 1) over the voxels in each

        [[nodiscard]] Vec3f centroid() const {
            return std::accumulate(octants.begin(), octants.end(), Vec4f(Vec4f::Zero())).hnormalized();
        }
    };

    explicit CubePieces(Voxels solid)
        : voxels(std::move(solid)),
          cubes_{voxels.grid.corner, voxels.grid.spacing * kVoxelsAcross, voxels.grid.sizes / kVoxelsAcross},
          labels_(voxels.flags.size(), 0),
          firstPieces_(cubes_.sizes.prod(), -1) {
        forEachSolid([&](const Vec3i& voxel, int /*index*/) {
            if (firstPieces_[cubes_.indexOf(voxel / kVoxelsAcross)] < 0) labelCube(voxel / kVoxelsAcross);
        });
    }

    template <class Visit>
    void forEachSolid(const Visit& visit) const {
        const Vec3i& sizes = voxels.grid.sizes;
        for (int z = 0, index = 0; z < sizes.z(); ++z)
            for (int y = 0; y < sizes.y(); ++y)
                for (int x = 0; x < sizes.x(); ++x, ++index)
                    if (voxels.isSolid(index)) visit(Vec3i(x, y, z), index);
    }

    /// -1 outside the flesh, or in a speck.
    [[nodiscard]] int pieceAt(const Vec3i& voxel) const {
        if (!voxels.grid.holds(voxel) || labels_[voxels.grid.indexOf(voxel)] == 0) return -1;
        const int piece = firstPieces_[cubes_.indexOf(voxel / kVoxelsAcross)] + labels_[voxels.grid.indexOf(voxel)] - 1;
        return pieces[piece].voxels < kFewestVoxels ? -1 : piece;
    }

    /// The nearest flesh behind a point of the skin.
    [[nodiscard]] int pieceUnder(const Vec3f& point, const Vec3f& normal) const {
        constexpr int kDeepest = 5;  // voxels
        const VoxelGrid& grid = voxels.grid;
        std::pair best(std::numeric_limits<float>::max(), -1);
        for (int depth = 0; depth < kDeepest && best.second < 0; ++depth) {
            const Vec3f probe = point - (0.7F + static_cast<float>(depth)) * grid.spacing * normal;
            for (int k = 0; k < 27; ++k) {
                const Vec3i voxel = grid.voxelAt(probe) + Vec3i(k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1);
                const int piece = pieceAt(voxel);
                if (piece >= 0 && (grid.centreOf(voxel) - point).dot(normal) < 0)
                    best = std::min(best, {(grid.centreOf(voxel) - probe).squaredNorm(), piece});
            }
        }
        return best.second;
    }

    Voxels voxels;
    std::vector<Piece> pieces;

private:
    void labelCube(const Vec3i& cube) {
        const int first = firstPieces_[cubes_.indexOf(cube)] = count(pieces);
        for (int k = 0; k < kVoxelsAcross * kVoxelsAcross * kVoxelsAcross; ++k) {
            const Vec3i local(k % kVoxelsAcross, k / kVoxelsAcross % kVoxelsAcross,
                              k / (kVoxelsAcross * kVoxelsAcross));
            const int index = voxels.grid.indexOf(cube * kVoxelsAcross + local);
            if (voxels.isSolid(index) && labels_[index] == 0)
                pieces.push_back(flood(cube, local, static_cast<std::uint8_t>(count(pieces) - first + 1)));
        }
    }

    Piece flood(const Vec3i& cube, const Vec3i& start, std::uint8_t label) {
        Piece piece{cube};
        piece.octants.fill(Vec4f::Zero());
        const auto indexOf = [&](const Vec3i& local) { return voxels.grid.indexOf(cube * kVoxelsAcross + local); };
        const auto reach = [&](const Vec3i& local) {
            if (std::exchange(labels_[indexOf(local)], label) == 0) open_.push_back(local);
        };
        for (reach(start); !open_.empty(); ++piece.voxels) {
            const Vec3i local = open_.back();
            open_.pop_back();
            const Vec3i half = local / (kVoxelsAcross / 2);
            piece.octants[half.x() + 2 * half.y() + 4 * half.z()] +=
                Vec3f((local.cast<float>() + Vec3f::Constant(0.5F)) / kVoxelsAcross).homogeneous();
            for (int axis = 0; axis < 3; ++axis) {
                const Vec3i back = local - Vec3i::Unit(axis);
                if (local[axis] + 1 < kVoxelsAcross && voxels.joinsNext(indexOf(local), axis))
                    reach(local + Vec3i::Unit(axis));
                if (local[axis] > 0 && voxels.isSolid(indexOf(back)) && voxels.joinsNext(indexOf(back), axis))
                    reach(back);
            }
        }
        return piece;
    }

    VoxelGrid cubes_;
    std::vector<std::uint8_t> labels_;  ///< by voxel, counted from 1 within its cube
    std::vector<int> firstPieces_;      ///< by cube
    std::vector<Vec3i> open_;
};

/// Union-find over the corners of all pieces.
class SharedCorners {
public:
    explicit SharedCorners(const CubePieces& cubes) : parents_(cubes.pieces.size() * kCorners) {
        std::iota(parents_.begin(), parents_.end(), 0);
        cubes.forEachSolid([&](const Vec3i& voxel, int index) {
            for (int axis = 0; axis < 3; ++axis)
                if (voxel[axis] % kVoxelsAcross == kVoxelsAcross - 1 &&
                    voxel[axis] + 1 < cubes.voxels.grid.sizes[axis] && cubes.voxels.joinsNext(index, axis))
                    joinFaces(cubes.pieceAt(voxel), cubes.pieceAt(voxel + Vec3i::Unit(axis)), axis);
        });
    }

    int find(int corner) {
        while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
        return corner;
    }

private:
    void joinFaces(int before, int after, int axis) {
        for (int k = 0; k < kCorners && before >= 0 && after >= 0; ++k)
            if ((k >> axis & 1) == 0) parents_[find(before * kCorners + k + (1 << axis))] = find(after * kCorners + k);
    }

    std::vector<int> parents_;
};

/// Layers of a surface cut crumbs of flesh off from the rest. Nothing would keep those from spinning.
void dropCrumbs(const CubePieces& cubes, SharedCorners& corners, std::vector<int>& kept) {
    constexpr int kLargestCrumb = kVoxelsAcross * kVoxelsAcross * kVoxelsAcross;
    std::vector<Triangle> links;
    for (const int c : kept)
        for (int k = 0; k < kCorners; k += 2)
            links.push_back(
                {corners.find(c * kCorners), corners.find(c * kCorners + k), corners.find(c * kCorners + k + 1)});
    const std::vector<int> lumps = connectedPieces(pointNeighbours(count(cubes.pieces) * kCorners, links));
    std::vector<int> voxels(lumps.size(), 0);
    const auto lumpOf = [&](int c) { return lumps[corners.find(c * kCorners)]; };
    for (const int c : kept) voxels[lumpOf(c)] += cubes.pieces[c].voxels;
    std::erase_if(kept, [&](int c) { return voxels[lumpOf(c)] < kLargestCrumb; });
}

/// It is symmetric about the skin's middle, so that left and right get the same cells.
VoxelGrid gridAround(const TriangleMesh& skin, float cellSize) {
    Box3f bounds;
    for (const Triangle& t : skin.triangles)
        for (const int p : t) bounds.extend(skin.points[p]);
    const auto cubesAt = [&](float size) { return Vec3f(2 * (bounds.sizes() / (2 * size)).array().floor() + 2); };
    while (cubesAt(cellSize).cast<double>().prod() * std::pow(kVoxelsAcross, 3) > kMostVoxels) cellSize *= 1.1F;
    return {bounds.center() - cubesAt(cellSize) * cellSize / 2, cellSize / kVoxelsAcross,
            cubesAt(cellSize).cast<int>() * kVoxelsAcross};
}

}  // namespace

Lattice buildLattice(const TriangleMesh& skin, const std::vector<bool>& wanted, float cellSize) {
    Lattice lattice{.cellSize = cellSize, .nodes = {}, .cells = {}, .fills = {}, .samples = {}, .places = {}};
    lattice.places.resize(skin.points.size());
    if (std::ranges::count(wanted, true) == 0) return lattice;
    const CubePieces cubes(voxelise(skin, gridAround(skin, cellSize)));
    const float h = lattice.cellSize = cubes.voxels.grid.spacing * kVoxelsAcross;
    const auto cornerOf = [&](const Vec3i& cube) { return Vec3f(cubes.voxels.grid.corner + h * cube.cast<float>()); };

    const std::vector<Vec3f> normals = pointNormals(skin.points, skin.triangles);
    const std::vector<float> areas = pointAreas(skin.points, skin.triangles);
    const float outward = enclosedVolume(skin.points, skin.triangles) < 0 ? -1 : 1;
    std::vector<int> under(skin.points.size(), -1);
    std::vector<bool> isKept(cubes.pieces.size(), false);
    for (int p = 0; p < count(under); ++p) {
        if (areas[p] == 0) continue;
        under[p] = cubes.pieceUnder(skin.points[p], normals[p]);
        if (under[p] < 0 && outward < 0) under[p] = cubes.pieceUnder(skin.points[p], -normals[p]);
        if (under[p] >= 0 && wanted[p]) isKept[under[p]] = true;
    }
    // Where the wanted skin ends, its edges may be longer than a cell.
    constexpr int kEdgeSamples = 6;
    for (const Triangle& t : skin.triangles)
        for (int k = 0; k < 3; ++k) {
            const int from = t[k];
            const int to = t[(k + 1) % 3];
            for (int i = 1; i < kEdgeSamples && wanted[from] && !wanted[to]; ++i) {
                const float along = static_cast<float>(i) / kEdgeSamples;
                const int piece = cubes.pieceUnder(mix(skin.points[from], skin.points[to], along),
                                                   outward * mix(normals[from], normals[to], along).normalized());
                if (piece >= 0) isKept[piece] = true;
            }
        }
    const TriangleTree tree(skin);
    std::vector<int> kept;
    std::vector<Vec3f> centroids;
    for (int c = 0; const CubePieces::Piece& piece : cubes.pieces) {
        centroids.emplace_back(cornerOf(piece.cube) + h * piece.centroid());
        if (isKept[c] ||
            (piece.voxels >= kFewestVoxels && std::ranges::any_of(skin.triangles[tree.nearest(centroids[c]).triangle],
                                                                  [&](int p) { return wanted[p]; })))
            kept.push_back(c);
        ++c;
    }
    SharedCorners corners(cubes);
    dropCrumbs(cubes, corners, kept);
    sortInSpace(kept, centroids);

    std::vector<int> nodeOf(cubes.pieces.size() * kCorners, -1);
    std::vector<int> cellOf(cubes.pieces.size(), -1);
    const float voxelVolume = std::pow(cubes.voxels.grid.spacing, 3.0F);
    for (const int c : kept) {
        const CubePieces::Piece& piece = cubes.pieces[c];
        cellOf[c] = count(lattice.cells);
        std::array<int, kCorners>& cell = lattice.cells.emplace_back();
        lattice.fills.push_back(static_cast<float>(piece.voxels) * voxelVolume / (h * h * h));
        for (int k = 0; k < kCorners; ++k) {
            int& node = nodeOf[corners.find(c * kCorners + k)];
            if (node < 0) {
                node = count(lattice.nodes);
                lattice.nodes.push_back(cornerOf(piece.cube + cornerOffset(k)));
            }
            cell[k] = node;
            if (const Vec4f& octant = piece.octants[k]; octant.w() > 0)
                lattice.samples.push_back({{cellOf[c], octant.hnormalized()}, octant.w() * voxelVolume});
        }
    }
    for (int p = 0; p < count(under); ++p)
        if (under[p] >= 0 && cellOf[under[p]] >= 0)
            lattice.places[p] = lattice.placeIn(cellOf[under[p]], skin.points[p]);
    return lattice;
}

std::vector<LatticePlace> locate(const Lattice& lattice, std::span<const Vec3f> points) {
    const auto eighthAt = [&](const Vec3f& point) {
        constexpr float kFarthest = 1 << 19;
        std::int64_t key = 0;
        for (const float along : Vec3f(2 * (point - lattice.nodes[0]) / lattice.cellSize))
            key = key * (1 << 21) + static_cast<std::int64_t>(std::floor(std::clamp(along, -kFarthest, kFarthest)));
        return key;
    };
    std::unordered_map<std::int64_t, const FleshSample*> fullest(points.size());
    for (const Vec3f& point : points) fullest[eighthAt(point)] = nullptr;
    for (const FleshSample& sample : lattice.samples) {
        const auto kept = fullest.find(eighthAt(lattice.positionOf(sample.place)));
        if (kept != fullest.end() && (kept->second == nullptr || kept->second->volume < sample.volume))
            kept->second = &sample;
    }
    std::vector<LatticePlace> places(points.size());
    for (int p = 0; p < count(points); ++p)
        if (const FleshSample* sample = fullest[eighthAt(points[p])]; sample != nullptr)
            places[p] = lattice.placeIn(sample->place.cell, points[p]);
    return places;
}

}  // namespace sinew
