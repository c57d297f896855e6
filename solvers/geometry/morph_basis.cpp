#include "solvers/geometry/morph_basis.hpp"

#include <algorithm>

namespace sinew {
namespace {

using MoveRows = std::vector<std::vector<Vec3f>>;

Eigen::Map<Eigen::VectorXf> flatMoves(std::vector<Vec3f>& moves) { return {moves[0].data(), 3 * std::ssize(moves)}; }

struct MorphErrors {
    std::vector<float> worstByPoint;  ///< squared, as are the others
    double mean = 0;
    float worst = 0;
    int worstFrame = 0;    ///< that holds the worst point
    int largestFrame = 0;  ///< with the largest sum
};

MorphErrors morphErrorsOf(const MoveRows& rows) {
    MorphErrors errors{std::vector(rows[0].size(), 0.0F)};
    double largest = 0;
    for (int f = 0; f < count(rows); ++f) {
        double sum = 0;
        for (int p = 0; p < count(rows[f]); ++p) {
            const float error = rows[f][p].squaredNorm();
            sum += error;
            errors.worstByPoint[p] = std::max(errors.worstByPoint[p], error);
            if (error > errors.worst) std::tie(errors.worst, errors.worstFrame) = std::pair(error, f);
        }
        if (sum > largest) std::tie(largest, errors.largestFrame) = std::pair(sum, f);
        errors.mean += sum / count(rows) / count(rows[f]);
    }
    return errors;
}

/// Takes it out of `rows`. `shares` fades it by point.
MorphTargetKeys takeComponent(MoveRows& rows, int startFrame, std::span<const float> shares, int iterations) {
    MorphTargetKeys target{rows[startFrame], std::vector<float>(rows.size())};
    for (int pass = 0; pass <= iterations; ++pass) {
        if (pass > 0) flatMoves(target.moves).setZero();
        for (int f = 0; pass > 0 && f < count(rows); ++f)
            flatMoves(target.moves) += target.weights[f] * flatMoves(rows[f]);
        for (int p = 0; p < count(shares); ++p) target.moves[p] *= shares[p];
        flatMoves(target.moves).normalize();
#pragma omp parallel for
        for (int f = 0; f < count(rows); ++f) target.weights[f] = flatMoves(rows[f]).dot(flatMoves(target.moves));
    }
    for (int f = 0; f < count(rows); ++f) flatMoves(rows[f]) -= target.weights[f] * flatMoves(target.moves);
    return target;
}

}  // namespace

std::vector<MorphTargetKeys> fitMorphTargets(std::vector<std::vector<Vec3f>> moves, const MorphBounds& bounds) {
    constexpr int kIterations = 4;
    std::vector<MorphTargetKeys> targets{
        {std::vector<Vec3f>(moves[0].size(), Vec3f::Zero()), std::vector(moves.size(), 1.0F)}};
    for (int round = 1; round < bounds.targets; ++round) {
        const MorphErrors errors = morphErrorsOf(moves);
        const bool meetsMean = std::sqrt(errors.mean) <= bounds.rms;
        if (meetsMean && std::sqrt(errors.worst) <= bounds.worst) break;
        std::vector<float> shares;
        for (int p = 0; meetsMean && p < count(errors.worstByPoint); ++p)
            shares.push_back(smoothstep(0.25F * bounds.worst, 0.75F * bounds.worst, std::sqrt(errors.worstByPoint[p])));
        MorphTargetKeys target =
            takeComponent(moves, meetsMean ? errors.worstFrame : errors.largestFrame, shares, kIterations);
        const auto [low, high] = std::ranges::minmax(target.weights);
        flatMoves(targets[0].moves) += low * flatMoves(target.moves);
        if (high == low) continue;
        flatMoves(target.moves) *= high - low;
        for (float& weight : target.weights) weight = (weight - low) / (high - low);
        targets.push_back(std::move(target));
    }
    return targets;
}

}  // namespace sinew
