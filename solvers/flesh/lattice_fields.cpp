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

/// The integral of the values over the skin, in a cell's faces, shared out among the nodes. A last row holds the area.
Eigen::MatrixXf integrateOverSkin(const Lattice& lattice, const TriangleMesh& skin, const Eigen::MatrixXf& values) {
    constexpr float kSamplesAcross = 3;  // a cell
    constexpr int kMostCuts = 8;
    const Eigen::Index rows = values.rows();
    Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(rows + 1, count(lattice.nodes));
    Eigen::VectorXf value(rows + 1);
    for (const Triangle& t : skin.triangles) {
        Mat3f corners;
        Vec3f isPlaced;
        for (int k = 0; k < 3; ++k) {
            corners.col(k) = skin.points[t[k]];
            isPlaced[k] = lattice.places[t[k]].cell >= 0 ? 1 : 0;
        }
        if (isPlaced.isZero()) continue;
        const Vec3f ab = (corners.col(1) - corners.col(0)) / lattice.cellSize;
        const Vec3f ac = (corners.col(2) - corners.col(0)) / lattice.cellSize;
        const float longest = std::max({ab.norm(), ac.norm(), (ab - ac).norm()});
        const int cuts = std::clamp(static_cast<int>(std::ceil(kSamplesAcross * longest)), 1, kMostCuts);
        const float area = ab.cross(ac).norm() / static_cast<float>(2 * cuts * cuts);
        for (int s = 0; s < cuts * cuts; ++s) {
            // The centroid of a small triangle; those past the long edge are mirrored back.
            Vec2f along = (Eigen::Vector2i(s % cuts, s / cuts).cast<float>().array() + 1.0F / 3) / cuts;
            if (along.sum() > 1) along = Vec2f::Ones() - along;
            const Vec3f weights(1 - along.sum(), along.x(), along.y());
            LatticePlace place;
            float least = std::numeric_limits<float>::max();
            value.setZero();
            for (int k = 0; k < 3; ++k) {
                if (isPlaced[k] == 0) continue;
                value.head(rows) += area * weights[k] * values.col(t[k]);
                value[rows] += area * weights[k];
                const LatticePlace own = lattice.placeIn(lattice.places[t[k]].cell, corners * weights);
                if (const float outside = (own.local - own.clamped().local).squaredNorm(); outside < least) {
                    least = outside;
                    place = own.clamped();
                }
            }
            for (int k = 0; k < kCorners; ++k) sums.col(lattice.cells[place.cell][k]) += place.weight(k) * value;
        }
    }
    return sums;
}

}  // namespace

Eigen::MatrixXf spreadInward(const Lattice& lattice, const TriangleMesh& skin, const Eigen::MatrixXf& values) {
    constexpr int kSweeps = 50;
    constexpr float kOverRelaxation = 1.6F;
    constexpr float kSkinPull = 2;  // of a cell's face of skin, against a full edge
    const std::vector<std::vector<LatticeEdge>> edges = edgesByNode(lattice);
    // A last row of ones is solved alongside. Dividing by it removes what the sweeps have yet to converge.
    const Eigen::Index rows = values.rows();
    const Eigen::MatrixXf sources = kSkinPull * integrateOverSkin(lattice, skin, values);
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
