#include "solvers/flesh/lattice.hpp"

namespace sinew {
namespace {

/// A node's neighbour along an edge, weighted by the flesh in the cells that share that edge.
struct LatticeEdge {
    int other;
    int axis;
    float sign;  ///< 1 if the other lies farther along the axis
    float weight;
};

std::vector<std::vector<LatticeEdge>> edgesByNode(const Lattice& lattice) {
    constexpr float kLeastFill = 0.1F;
    std::vector<std::vector<LatticeEdge>> edges(lattice.nodes.size());
    for (int c = 0; c < count(lattice.cells); ++c) {
        for (int k = 0; k < kCorners; ++k) {
            std::vector<LatticeEdge>& own = edges[lattice.cells[c][k]];
            for (int axis = 0; axis < 3; ++axis) {
                const int other = lattice.cells[c][k ^ (1 << axis)];
                auto edge = std::ranges::find(own, other, &LatticeEdge::other);
                if (edge == own.end()) edge = own.insert(edge, {other, axis, (k >> axis & 1) != 0 ? -1.0F : 1.0F, 0});
                edge->weight += std::max(lattice.fills[c], kLeastFill) / 4;
            }
        }
    }
    return edges;
}

}  // namespace

Eigen::MatrixXf spreadInward(const Lattice& lattice, const TriangleMesh& skin, const Eigen::MatrixXf& values) {
    constexpr int kSweeps = 50;
    constexpr float kOverRelaxation = 1.6F;
    constexpr float kSkinPull = 2;  // of a cell's face of skin, against a full edge
    const std::vector<float> areas = pointAreas(skin.points, skin.triangles);
    const std::vector<std::vector<LatticeEdge>> edges = edgesByNode(lattice);
    // A last row of ones is solved alongside. Dividing by it removes what the sweeps have yet to converge.
    const Eigen::Index rows = values.rows();
    Eigen::MatrixXf sources = Eigen::MatrixXf::Zero(rows + 1, count(lattice.nodes));
    for (int p = 0; p < count(areas); ++p) {
        const LatticePlace place = lattice.places[p].clamped();
        for (int k = 0; k < kCorners && place.cell >= 0; ++k) {
            const float pull = kSkinPull * place.weight(k) * areas[p] / (lattice.cellSize * lattice.cellSize);
            sources.col(lattice.cells[place.cell][k]).head(rows) += pull * values.col(p);
            sources(rows, lattice.cells[place.cell][k]) += pull;
        }
    }
    Eigen::MatrixXf spread = Eigen::MatrixXf::Zero(rows + 1, sources.cols());
    Eigen::VectorXf sum(rows + 1);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (int i = 0; i < count(edges); ++i) {
            const int n = sweep % 2 == 0 ? i : count(edges) - 1 - i;
            sum = sources.col(n);
            float total = sources(rows, n);
            for (const LatticeEdge& edge : edges[n]) {
                sum += edge.weight * spread.col(edge.other);
                total += edge.weight;
            }
            spread.col(n) += (sweep < kSweeps - 4 ? kOverRelaxation : 1) * (sum / total - spread.col(n));
        }
    }
    for (int n = 0; n < spread.cols(); ++n) spread.col(n) /= std::max(spread(rows, n), 1e-20F);
    return spread.topRows(rows);
}

Weights embed(const Lattice& lattice, std::span<const LatticePlace> places) {
    const std::vector<std::vector<LatticeEdge>> edges = edgesByNode(lattice);
    Weights weights;
    std::vector<Influence> row;
    const auto add = [&](int node, float weight) {
        const auto same = std::ranges::find(row, node, &Influence::joint);
        (same == row.end() ? row.emplace_back(Influence{node, 0}) : *same).weight += weight;
    };
    for (const LatticePlace& place : places) {
        row.clear();
        for (int k = 0; k < kCorners && place.cell >= 0; ++k) {
            const int node = lattice.cells[place.cell][k];
            add(node, place.weight(k));
            Vec3f totals = Vec3f::Zero();
            for (const LatticeEdge& edge : edges[node]) totals[edge.axis] += edge.weight;
            for (const LatticeEdge& edge : edges[node]) {
                const float away = place.local[edge.axis] - static_cast<float>(k >> edge.axis & 1);
                const float slope = place.weight(k) * away / 2 * edge.sign * edge.weight / totals[edge.axis];
                add(edge.other, slope);
                add(node, -slope);
            }
        }
        weights.push(row);
    }
    return weights;
}

}  // namespace sinew
