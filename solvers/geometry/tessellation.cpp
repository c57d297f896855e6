#include "solvers/geometry/tessellation.hpp"

#include <numeric>

#include "solvers/geometry/block_mesh.hpp"
#include "solvers/geometry/quad_patches.hpp"

namespace sinew {
namespace {

using Texel = Eigen::Vector2i;

Texel cutsFor(const QuadPatch& patch, std::span<const Vec3f> points, const BendMetric& metric, float edge) {
    constexpr float kMostCuts = 24;
    // A modeller draws faces out along the forms, so cells keep this power of their face's proportions.
    constexpr float kKeptAspect = 0.4F;
    const auto length = [&](int side) {
        return std::sqrt(metric.squaredLength(points, patch.cornerAt(side), patch.cornerAt(side + 1)));
    };
    const Vec2f sides = patch.isQuad() ? Vec2f((length(0) + length(2)) / 2, (length(1) + length(3)) / 2)
                                       : Vec2f::Constant(std::sqrt(length(0) * length(2)));
    const float stretch = std::pow((sides.x() + 1e-9F) / (sides.y() + 1e-9F), kKeptAspect / 2);
    return (sides.cwiseQuotient(Vec2f(stretch, 1 / stretch)) / edge).array().round().max(1).min(kMostCuts).cast<int>();
}

/// Up to three points and their shares.
struct Blend {
    std::array<Influence, 3> parts{};
    int size = 1;

    [[nodiscard]] std::span<const Influence> row() const { return std::span(parts).first(size); }
};

/// Numbers the new points. An edge is cut as the coarser of its patches is, and the other's grid bends to that.
class Cutter {
public:
    Cutter(int pointCount, std::span<const QuadPatch> patches) : corners_(pointCount, -1), edges_(pointCount) {
        for (const QuadPatch& patch : patches)
            for (int side = 0; side < patch.sideCount(); ++side) {
                int& cuts = edgeOf(patch.cornerAt(side), patch.cornerAt(side + 1)).cuts;
                cuts = std::min(cuts, patch.cutsOf(side));
            }
    }

    /// Fills the patch's grid. Returns what its texels hold.
    std::vector<Blend> cut(QuadPatch& patch) {
        patch.grid.assign((patch.cuts + Texel::Ones()).prod(), -1);
        std::vector<Blend> texels(patch.grid.size());
        for (int side = 0; side < patch.sideCount(); ++side) cutSide(patch, side, texels);
        const auto& [origin, right, far, up] = patch.corners;
        for (int j = 1; j < patch.cuts.y(); ++j) {
            for (int i = 1; i < (patch.isQuad() ? patch.cuts.x() : patch.cuts.x() - j); ++i) {
                const Vec2f at = Texel(i, j).cast<float>().cwiseQuotient(patch.cuts.cast<float>());
                const int index = patch.indexOf({i, j});
                patch.grid[index] = add(at.sum() <= 1 || !patch.isQuad()
                                            ? Blend{{{{origin, 1 - at.sum()}, {right, at.x()}, {up, at.y()}}}, 3}
                                            : Blend{{{{far, at.sum() - 1}, {right, 1 - at.y()}, {up, 1 - at.x()}}}, 3});
                texels[index] = {{{{patch.grid[index], 1}}}};
            }
        }
        // Just past a triangle's far side values go on linearly, so that filtering there is linear too.
        for (int j = 1, i = patch.cuts.x(); i > 0 && !patch.isQuad(); ++j, --i) {
            const auto at = [&](int left, int down) { return patch.grid[patch.indexOf({i - left, j - down})]; };
            texels[patch.indexOf({i, j})] = {{{{at(1, 0), 1}, {at(0, 1), 1}, {at(1, 1), -1}}}, 3};
        }
        return texels;
    }

    std::vector<Blend> points;

private:
    struct Edge {
        int end;
        int cuts = std::numeric_limits<int>::max();
        int first = -1;  ///< of its inner points, from its lower end
    };

    int add(const Blend& point) {
        points.push_back(point);
        return count(points) - 1;
    }

    Edge& edgeOf(int a, int b) {
        std::vector<Edge>& own = edges_[std::min(a, b)];
        const auto found = std::ranges::find(own, std::max(a, b), &Edge::end);
        return found != own.end() ? *found : own.emplace_back(Edge{std::max(a, b)});
    }

    int pointOnEdge(int from, int to, int step) {
        Edge& edge = edgeOf(from, to);
        if (step == 0 || step == edge.cuts) {
            const int end = step == 0 ? from : to;
            return corners_[end] >= 0 ? corners_[end] : corners_[end] = add({{{{end, 1}}}});
        }
        if (edge.first < 0) {
            edge.first = count(points);
            for (int k = 1; k < edge.cuts; ++k) {
                const float along = static_cast<float>(k) / static_cast<float>(edge.cuts);
                add({{{{std::min(from, to), 1 - along}, {edge.end, along}}}, 2});
            }
        }
        return edge.first + (from < to ? step : edge.cuts - step) - 1;
    }

    void cutSide(QuadPatch& patch, int side, std::span<Blend> texels) {
        const int from = patch.cornerAt(side);
        const int to = patch.cornerAt(side + 1);
        const int own = patch.cutsOf(side);
        const int shared = edgeOf(from, to).cuts;
        const Texel onward = (patch.startOf(side + 1) - patch.startOf(side)) / own;
        for (int k = 0; k < own; ++k) {
            const int index = patch.indexOf(patch.startOf(side) + k * onward);
            const int before = pointOnEdge(from, to, k * shared / own);
            const int after = pointOnEdge(from, to, k * shared / own + 1);
            const float past = static_cast<float>(k * shared % own) / static_cast<float>(own);
            patch.grid[index] = past > 0.5F ? after : before;
            texels[index] = {{{{before, 1 - past}, {after, past}}}, past > 0 ? 2 : 1};
        }
    }

    std::vector<int> corners_;
    std::vector<std::vector<Edge>> edges_;  ///< by lower end
};

Vec3f curvedPoint(std::span<const Influence> corners, std::span<const Vec3f> points, std::span<const Vec3f> normals) {
    constexpr float kRoundness = 0.5F;  // at which points that lie on a sphere give that sphere
    const Vec3f flat = weightedSum(corners, points);
    Vec3f curved = flat;
    for (const auto& [p, weight] : corners)
        curved += kRoundness * weight * normals[p] * normals[p].dot(points[p] - flat);
    return curved;
}

void addTriangles(const QuadPatch& patch, std::span<const int> numbers, std::vector<Triangle>& triangles) {
    const auto add = [&](const Triangle& t) {
        if (t[0] != t[1] && t[1] != t[2] && t[0] != t[2]) triangles.push_back(t);
    };
    const auto at = [&](int i, int j) { return numbers[patch.grid[patch.indexOf({i, j})]]; };
    for (int j = 0; j < patch.cuts.y(); ++j) {
        const int end = patch.isQuad() ? patch.cuts.x() : patch.cuts.x() - j;
        for (int i = 0; i < end; ++i) {
            add({at(i, j), at(i + 1, j), at(i, j + 1)});
            if (patch.isQuad() || i + 1 < end) add({at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
        }
    }
}

}  // namespace

Tessellation::Tessellation(const TriangleMesh& coarse, std::span<const int> triangles, float edge,
                           const BendMetric& metric)
    : places(coarse.triangles.size(), {Texel::Zero(), Texel::Zero(), Texel::Zero()}) {
    std::vector<QuadPatch> patches = pairTriangles(coarse, triangles);
    for (QuadPatch& patch : patches) patch.cuts = cutsFor(patch, coarse.points, metric, edge);
    const Texel size = packPatches(patches);
    sheetWidth = size.x();
    std::vector<Blend> sheet(size.prod());
    Cutter cutter(count(coarse.points), patches);
    for (QuadPatch& patch : patches) {
        for (int k = 0; const Blend& texel : cutter.cut(patch)) {
            const Texel at = patch.origin + Texel(k % (patch.cuts.x() + 1), k / (patch.cuts.x() + 1));
            sheet[at.y() * sheetWidth + at.x()] = texel;
            ++k;
        }
        for (const int t : patch.triangles)
            for (int side = 0; side < patch.sideCount() && t >= 0; ++side)
                for (int k = 0; k < 3; ++k)
                    if (coarse.triangles[t][k] == patch.cornerAt(side))
                        places[t][k] = patch.origin + patch.startOf(side);
    }

    const std::vector<Vec3f> normals = pointNormals(coarse.points, coarse.triangles);
    std::vector<Vec3f> points;
    points.reserve(cutter.points.size());
    for (const Blend& point : cutter.points) points.push_back(curvedPoint(point.row(), coarse.points, normals));
    std::vector<int> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    sortInSpace(order, points);
    std::vector<int> numbers(points.size());
    for (const int p : order) {
        const Blend& point = cutter.points[p];
        numbers[p] = count(mesh.points);
        isCut = isCut || point.size > 1;
        mesh.points.push_back(points[p]);
        sources.push(point.row());
    }
    for (Blend& texel : sheet) {
        for (Influence& part : texel.parts) part.joint = numbers[part.joint];
        texels.push(texel.row());
    }
    for (const QuadPatch& patch : patches) addTriangles(patch, numbers, mesh.triangles);
}

float Tessellation::valueAt(std::span<const float> values, int triangle, const Vec3f& weights) const {
    const Vec3f inside = weights.cwiseMax(0) / weights.cwiseMax(0).sum();
    const auto& [a, b, c] = places[triangle];
    const Vec2f offset =
        (inside[1] * (b - a).cast<float>() + inside[2] * (c - a).cast<float>()).cwiseMax(-a.cast<float>());
    const Vec2f whole = offset.array().floor();
    const Texel first = a + whole.cast<int>();
    const auto at = [&](int right, int up) {
        return weightedSum(texels[(first.y() + up) * sheetWidth + first.x() + right], values);
    };
    const Vec2f past = offset - whole;
    return mix(mix(at(0, 0), at(1, 0), past.x()), mix(at(0, 1), at(1, 1), past.x()), past.y());
}

}  // namespace sinew
