#include "solvers/detail/seamless_patch.hpp"

#include "solvers/math.hpp"

namespace sinew {
namespace {

using PatchArray = Eigen::ArrayXXf;  // a column for each row of the image

/// Whether the step from the last column to the first is far larger than any other is on average.
bool hasSeam(const PatchArray& values) {
    constexpr float kSeamRatio = 6;  // of the squares; a seam in noise that is smooth over two texels has more
    const Eigen::Index last = values.cols() - 1;
    return (values.col(0) - values.col(last)).square().mean() >
           kSeamRatio * (values.leftCols(last) - values.rightCols(last)).square().mean();
}

/// The first `kept` columns, less their slope, with the others faded into the first so that the variance is kept.
PatchArray wrapColumns(PatchArray values, int kept) {
    const Eigen::ArrayXf places = Eigen::ArrayXf::LinSpaced(values.cols(), -1, 1);
    values.rowwise() -=
        places.transpose() * ((values.colwise().mean().transpose() * places).sum() / places.square().sum());
    const auto spare = static_cast<int>(values.cols()) - kept;
    for (int i = 0; i < spare; ++i) {
        const float share = smoothstep(0.0F, static_cast<float>(spare), static_cast<float>(i));
        values.col(i) = std::sqrt(share) * values.col(i) + std::sqrt(1 - share) * values.col(kept + i);
    }
    return values.leftCols(kept);
}

}  // namespace

std::optional<Grid<float>> seamlessPatch(const Grid<float>& patch) {
    constexpr int kStep = 64;  // patches are shifted by 64ths of the side
    const int side = std::min(patch.width, patch.height);
    const int kept = side * 15 / 16 / kStep * kStep;
    const PatchArray whole = PatchArray::Map(patch.cells.data(), patch.width, patch.height);
    if (kept == 0 || !(hasSeam(whole) || hasSeam(whole.transpose()))) return std::nullopt;
    const auto mean = static_cast<float>(whole.topLeftCorner(side, side).cast<double>().mean());
    Grid<float> square(kept, kept);
    PatchArray::Map(square.cells.data(), kept, kept) =
        wrapColumns(wrapColumns(whole.topLeftCorner(side, side).transpose() - mean, kept).transpose(), kept) + mean;
    return square;
}

}  // namespace sinew
