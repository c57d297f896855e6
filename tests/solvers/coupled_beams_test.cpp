#include "solvers/muscle/coupled_beams.hpp"

#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

TEST_CASE("GMRES balances linked chains by their dense matrix, and reports the true residual") {
    constexpr int kNodes = 5;
    constexpr int kAll = 2 * kBatch * kNodes;
    Dice dice(1);
    const auto vector = [&] { return Vec3s::of([&](int) { return dice.vector(); }); };
    const auto part = [&] { return Mat3s{vector(), vector(), vector()}; };
    Eigen::MatrixXd own = 20 * Eigen::MatrixXd::Identity(Eigen::Index{6} * kAll, Eigen::Index{6} * kAll);
    Eigen::MatrixXd linked = 0 * own;
    const auto blockOf = [](Eigen::MatrixXd& matrix, Eigen::Index row, Eigen::Index column) {
        return matrix.block<6, 6>(6 * row, 6 * column);
    };
    std::vector<CoupledBatch> batches(2);
    for (int b = 0; b < 2; ++b) {
        BlockTridiagonal matrix{std::vector(kNodes, Symmetric6s::of(Mat3s::Zero(), Mat3s::Zero(), Mat3s::Zero())), {}};
        for (Symmetric6s& block : matrix.diagonal) block.add({20, 20});
        for (int i = 1; i < kNodes; ++i) matrix.upper.push_back({part(), part(), part(), part()});
        batches[b].factor.compute(matrix);
        batches[b].corrections.resize(kNodes);
        for (int lane = 0; lane < kBatch; ++lane) {
            const int first = batches[b].firstNodes[lane] = (b * kBatch + lane) * kNodes;
            for (int i = 0; i < kNodes; ++i) {
                const BeamLink& link = batches[b].links.emplace_back(
                    BeamLink{i, lane, (first + (3 + i) * kNodes + i) % kAll, 4, 1.5 * dice.vector()});
                blockOf(linked, first + i, link.other).topLeftCorner<3, 3>() =
                    link.tie * Mat3::Identity() + link.press * link.press.transpose();
                for (int k = 0; k < 3 && i + 1 < kNodes; ++k) {
                    const Vec3s unit = Vec3s::all(Vec3::Unit(k));
                    const Vec6s byMove = matrix.upper[i] * Vec6s{unit, Vec3s::Zero()};
                    const Vec6s byTurn = matrix.upper[i] * Vec6s{Vec3s::Zero(), unit};
                    blockOf(own, first + i, first + i + 1).col(k) << byMove.translation[lane], byMove.rotation[lane];
                    blockOf(own, first + i, first + i + 1).col(3 + k) << byTurn.translation[lane],
                        byTurn.rotation[lane];
                }
            }
        }
    }
    const Eigen::MatrixXd whole = Eigen::MatrixXd(own.selfadjointView<Eigen::Upper>()) - linked;
    std::vector<Vec3> moves(kAll);
    Eigen::VectorXd load = Eigen::VectorXd::Zero(own.rows());
    for (Eigen::Index n = 0; n < kAll; ++n) load.segment<3>(6 * n) = moves[n] = dice.vector();
    load = linked * load;

    for (const double tolerance : {1e-3, 1e-9}) {
        std::vector<Vec3> used = moves;
        const CoupledSolve solve = solveCoupled(batches, used, tolerance);
        Eigen::VectorXd x(own.rows());
        for (const CoupledBatch& batch : batches)
            for (int lane = 0; lane < kBatch; ++lane)
                for (Eigen::Index i = 0; i < kNodes; ++i)
                    x.segment<6>(6 * (batch.firstNodes[lane] + i)) << batch.corrections[i].translation[lane],
                        batch.corrections[i].rotation[lane];
        const double residual = (load - whole * x).norm() / load.norm();
        CHECK(solve.iterations > 3);
        CHECK(residual < tolerance);
        CHECK(solve.residual == near(residual, 1e-3));
    }
}

}  // namespace
}  // namespace sinew::test
