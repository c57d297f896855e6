#include "engine/output/maps/micro_look.hpp"
#include "solvers/detail/pore_map.hpp"
#include "tests/bench/race.hpp"
#include "tests/support/plain_filter.hpp"

namespace sinew {

/// The ratios run from 0.8 to 1.3 across the map and down it, and their axis turns.
nlohmann::json raceMicro() {
    static constexpr int kSide = 4096;
    constexpr double kTexel = 10e-6;
    const auto cellAt = [](const Vec2f& texel) {
        const Vec2f place = texel / kSide;
        const Mat2f turn = Eigen::Rotation2Df(static_cast<float>(kPi / 2) * place.sum()).toRotationMatrix();
        return MicroCell{changeFrame({0.5F * place.x() - 0.2F, 0.5F * place.y() - 0.2F, 0}, turn), 1,
                         Mat2f::Identity() / static_cast<float>(kTexel)};
    };
    const MicroCurves curves = readMicroCurves({});
    MicroBand band;
    band.reshape(kSide, kSide, MicroQuality::Standard, curves.widestSigma() / kTexel);
    poreMap().sample({Vec2::Zero(), Vec2::Constant(kTexel), band.heights.width, band.heights.height}, 1 / kPoreMapSize,
                     band.heights.cells.data(), band.heights.width);
    for (int y = 0; y < band.cells.height; ++y)
        for (int x = 0; x < band.cells.width; ++x)
            band.cells.at(x, y) =
                cellAt((Eigen::Array2i(x, y).cast<float>() + 0.5F) * band.cellSize() - band.cellMargin());
    Grid<float> result;
    const double time = bestMilliseconds([&] { filterMicrostructure(curves, band, result); });

    // Against the plain loop, on nine windows.
    constexpr int kWindow = 128;
    const int margin = band.heightMargin();
    Grid<MicroCell> cells(kWindow + 2 * margin, kWindow + 2 * margin);
    Grid<float> heights(cells.width, cells.height);
    Vec2 squares = Vec2::Zero();
    for (int window = 0; window < 9; ++window) {
        const int left = window % 3 * (kSide - kWindow) / 2;
        const int top = window / 3 * (kSide - kWindow) / 2;
        for (int y = 0; y < cells.height; ++y) {
            for (int x = 0; x < cells.width; ++x) {
                cells.at(x, y) = cellAt(Eigen::Array2i(left + x - margin, top + y - margin).cast<float>() + 0.5F);
                heights.at(x, y) = band.heights.at(left + x, top + y);
            }
        }
        const Grid<float> plain = test::plainFilter(cells, heights);
        for (int y = 0; y < kWindow; ++y)
            for (int x = 0; x < kWindow; ++x)
                squares += Vec2(result.at(left + x, top + y) - plain.at(x + margin, y + margin),
                                heights.at(x + margin, y + margin))
                               .cwiseAbs2();
    }
    return {{"ms", time},
            {"accuracy", fmt::format("{:.2f}% RMS", 100 * std::sqrt(squares.x() / squares.y()))},
            {"settings", "standard quality"}};
}

}  // namespace sinew
