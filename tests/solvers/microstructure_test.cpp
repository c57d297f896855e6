#include <omp.h>
#include <rapidcheck.h>

#include <numeric>

#include "engine/output/maps/micro_look.hpp"
#include "solvers/detail/pore_map.hpp"
#include "solvers/detail/slopes.hpp"
#include "tests/support/plain_filter.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

Strain strainOf(float first, float second, float angle) {
    return changeFrame({first - 1, second - 1, 0}, Eigen::Rotation2Df(angle).toRotationMatrix());
}

/// `strainAt` takes a place in texels.
template <class StrainAt>
Grid<MicroCell> cellsOver(int columns, int rows, int side, int margin, float texel, const StrainAt& strainAt) {
    Grid<MicroCell> cells(columns, rows);
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < columns; ++x)
            cells.at(x, y) = {strainAt((x + 0.5F) * side - margin, (y + 0.5F) * side - margin), 1,
                              Mat2f::Identity() / texel};
    return cells;
}

template <class StrainAt>
MicroBand poreBand(int side, MicroQuality quality, float texel, const StrainAt& strainAt) {
    MicroBand band;
    band.reshape(side, side, quality, 27e-6 / texel);
    band.cells = cellsOver(band.cells.width, band.cells.height, band.cellSize(), band.cellMargin(), texel, strainAt);
    poreMap().sample({Vec2::Zero(), Vec2::Constant(texel), band.heights.width, band.heights.height}, 1 / kPoreMapSize,
                     band.heights.cells.data(), band.heights.width);
    return band;
}

Grid<float> filtered(const MicroBand& band) {
    static const MicroCurves kCurves = readMicroCurves({});
    Grid<float> result;
    filterMicrostructure(kCurves, band, result);
    return result;
}

/// What the filter leaves of a ripple whose crests lie across `waveAngle`.
double rippleGain(const Strain& strain, double waveAngle, double wavelength = 100e-6, float texel = 5e-6F) {
    MicroBand band = poreBand(32, MicroQuality::Standard, texel, [&](float, float) { return strain; });
    const int middle = band.heightMargin() + 16;
    for (int y = 0; y < band.heights.height; ++y)
        for (int x = 0; x < band.heights.width; ++x)
            band.heights.at(x, y) =
                static_cast<float>(std::cos(2 * kPi * texel / wavelength *
                                            ((x - middle) * std::cos(waveAngle) + (y - middle) * std::sin(waveAngle))));
    return filtered(band).at(16, 16);
}

double publishedGain(float ratio, double wavelength) {
    const Vec2 kernel = publishedKernel(ratio).cast<double>();
    return 1 - kernel.x() + kernel.x() * std::exp(-2 * std::pow(kPi * kernel.y() / wavelength, 2));
}

/// The RMS difference between a band's result and plainFilter() of its heights, over the heights' standard deviation.
double differenceFromPlain(const MicroBand& band, const Grid<float>& tuned, const Grid<float>& plain) {
    Vec3 sums = Vec3::Zero();
    for (int y = 0; y < band.height; ++y) {
        for (int x = 0; x < band.width; ++x) {
            const double height = band.heights.at(x + band.heightMargin(), y + band.heightMargin());
            const double difference = tuned.at(x, y) - plain.at(x + band.heightMargin(), y + band.heightMargin());
            sums += Vec3(difference * difference, height, height * height) / (band.width * band.height);
        }
    }
    return std::sqrt(sums[0] / (sums[2] - sums[1] * sums[1]));
}

/// Ratios and axes that change by much within a millimetre, as beside the lips.
Strain quickStrain(float x, float y) {
    return strainOf(1.15F + 0.2F * std::sin(x / 70), 0.9F + 0.1F * std::cos(y / 60), (x + y) / 150);
}

TEST_CASE("tension gives back the ratios and the axis of any even stretch, however the surface is placed") {
    CHECK(rc::check([](unsigned seed) {
        Dice dice(seed);
        const double major = 1.3 + 0.2 * dice.number();
        const double minor = 0.8 + 0.2 * dice.number();
        const double angle = kPi * dice.number();
        const Quat turn = fromRotationVector(angle * Vec3::UnitZ());
        const Rigid placement = dice.rigid();
        const TriangleMesh rest{{{0, 0, 0}, {1, 0, 0}, {1.2F, 0.9F, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}};
        std::vector<Vec3f> moved;
        for (const Vec3f& point : rest.points)
            moved.emplace_back((placement * Vec3(major, minor, 1).cwiseProduct(turn.conjugate() * point.cast<double>()))
                                   .cast<float>());
        const TensionMesh mesh(rest);
        const std::vector<Strain> strains = mesh.pointStrains(moved);
        const std::vector<Vec3f> axes = mesh.pointAxes(moved, strains);
        for (int p = 0; p < 4; ++p) {
            RC_ASSERT(std::abs(axes[p].cast<double>().dot(placement.rotation * Vec3::UnitX())) > 0.9999);
            const PrincipalStretch stretch = principalStretch(strains[p]);
            const Vec3f axis = stretch.axis.x() * mesh.pointFrame(p)[0] + stretch.axis.y() * mesh.pointFrame(p)[1];
            RC_ASSERT(std::abs(stretch.major - major) + std::abs(stretch.minor - minor) < 1e-4);
            RC_ASSERT(axis.cast<double>().cross(turn * Vec3::UnitX()).norm() < 1e-3);
        }
    }));
}

TEST_CASE("padding takes the nearest island's tension, and stops at its width") {
    const auto square = [](float left, float top) {
        return UvChart{{Vec2f(left, -top), Vec2f(left + 8, -top), Vec2f(left, -top - 8)}, {}, Mat2f::Identity()};
    };
    const std::vector<ChartedTriangle> triangles{{{}, square(0, 0)}, {{}, square(10, 7)}};
    const Strain first(0.1F, 0, 0), second(0.2F, 0, 0);
    const std::vector<CornerStrains> strains{{first, first, first}, {second, second, second}};
    const Grid<TensionTexel> map = rasteriseTension(triangles, strains, {Vec2::Zero(), Vec2::Ones(), 32, 32}, 6);
    CHECK(map.at(10, 0).strain == first);
    CHECK(map.at(11, 5).strain == second);
    CHECK(map.at(23, 7).triangle == 1);
    CHECK(map.at(25, 7).triangle == -1);
}

TEST_CASE("the curves that ship are the published formulas") {
    const MicroCurves curves = readMicroCurves({});
    for (int percent = 50; percent < 160; ++percent) {
        const float ratio = (static_cast<float>(percent) + 0.5F) / 100;
        CHECK(std::abs(curveAt(curves.alpha, ratio) - publishedKernel(ratio).x()) < 1e-4);
        CHECK(std::abs(curveAt(curves.sigma, ratio) - publishedKernel(ratio).y()) < 1e-9);
    }
}

TEST_CASE("a ripple's gain is 1 - alpha + alpha exp(-2 pi^2 sigma^2 / L^2) along the axis, and 1 across it") {
    const std::array<Vec2, 5> published{{{0.8, 1.242}, {0.9, 1.129}, {1.1, 0.883}, {1.2, 0.677}, {1.3, 0.395}}};
    for (const float angle : {0.0F, 0.5F, 1.571F, 2.2F}) {
        for (const Vec2& row : published) {
            const Strain strain = strainOf(static_cast<float>(row.x()), 1, angle);
            CHECK(std::abs(rippleGain(strain, angle, 100e-6, 4e-6F) - row.y()) < 0.012);
            CHECK(std::abs(rippleGain(strain, angle + kPi / 2, 100e-6, 4e-6F) - 1) < 0.012);
        }
    }
}

TEST_CASE("at texels of 5 microns the gain is within 2% for any ratios, axis, and ripple of 100 microns or more") {
    double worst = 0;
    Dice dice(1);
    for (int trial = 0; trial < 600; ++trial) {
        const auto first = static_cast<float>(1.1 + 0.3 * dice.number());
        const float second = trial % 2 == 0 ? 1 : static_cast<float>(1.1 + 0.3 * dice.number());
        const auto axis = static_cast<float>(kPi * dice.number());
        const double turn = trial % 3 == 0 ? kPi * dice.number() : trial % 3 * kPi / 2;
        const double wavelength = trial % 5 == 0 ? 250e-6 + 150e-6 * dice.number() : 100e-6;
        const double wanted =
            publishedGain(first, wavelength / std::cos(turn)) * publishedGain(second, wavelength / std::sin(turn));
        worst =
            std::max(worst, std::abs(rippleGain(strainOf(first, second, axis), axis + turn, wavelength) / wanted - 1));
    }
    MESSAGE("worst error of a ripple's gain: ", worst);
    CHECK(worst < 0.02);
}

TEST_CASE("a kernel narrower than a texel still has its variance, along any axis") {
    for (const float angle : {0.0F, 0.785F})
        for (const float texel : {30e-6F, 45e-6F, 80e-6F})
            CHECK(1 - rippleGain(strainOf(1.3F, 1, angle), angle, 2e-3, texel) ==
                  near(1 - publishedGain(1.3F, 2e-3), 0.05));
}

TEST_CASE("the two passes act on their own axes, and compression past 0.8 does not fade") {
    CHECK(std::abs(rippleGain(strainOf(1.3F, 0.8F, 0), 0) - 0.395) < 0.005);
    CHECK(std::abs(rippleGain(strainOf(1.3F, 0.8F, 0), kPi / 2) - 1.242) < 0.005);
    CHECK(std::abs(rippleGain(strainOf(0.5F, 1, 0), 0) - 1.242) < 0.005);
    CHECK(rippleGain(Strain::Zero(), 0.3) == 1);
}

TEST_CASE("UVs that lie along a line, but for rounding, give no chart") {
    const TensionMesh mesh(TriangleMesh{{{0, 0, 0}, {0.01F, 0, 0}, {0, 0.01F, 0}}, {{0, 1, 2}}});
    CHECK(mesh.chart(0, {Vec2f(0.1F, 0.3F), Vec2f(0.2F, 0.6F), Vec2f(0.3F, 0.9000001F)}).uvPerMetre.isZero(0));
    CHECK(!mesh.chart(0, {Vec2f(0.1F, 0.3F), Vec2f(0.2F, 0.6F), Vec2f(0.3F, 0.8F)}).uvPerMetre.isZero(0));
}

TEST_CASE("the tuned filter follows the plain loop where tension changes quickly, on any number of threads") {
    for (const float texel : {10e-6F, 2e-6F}) {  // at the second, kernels reach past a whole block
        for (const MicroQuality quality : {MicroQuality::Standard, MicroQuality::Fine}) {
            const MicroBand band = poreBand(256, quality, texel, quickStrain);
            const Grid<float> tuned = filtered(band);
            const Grid<MicroCell> texels =
                cellsOver(band.heights.width, band.heights.height, 1, band.heightMargin(), texel, quickStrain);
            CHECK(differenceFromPlain(band, tuned, plainFilter(texels, band.heights)) <
                  (quality == MicroQuality::Fine ? 0.01 : 0.02));
            const int threads = omp_get_max_threads();
            for (const int others : {1, 3}) {
                omp_set_num_threads(others);
                CHECK(filtered(band).cells == tuned.cells);
            }
            omp_set_num_threads(threads);
        }
    }
}

TEST_CASE("the table of slope gains predicts the spread of slopes that the filter leaves") {
    const SlopeGains gains(readMicroCurves({}), poreMap().levels()[0], 10e-6);
    for (const Strain& strain : {strainOf(1.3F, 0.85F, 0), strainOf(1.17F, 1.05F, 0.6F), strainOf(1, 0.8F, 2)}) {
        const auto spreadUnder = [](const Strain& even) {
            const SlopeSpread spread = spreadOfMap(
                filtered(poreBand(512, MicroQuality::Standard, 10e-6F, [&](float, float) { return even; })), 0.1F);
            return SlopeSpread(spread.x(), spread.y(), -spread.z());  // the band's Y points down
        };
        const SlopeSpread measured = spreadUnder(strain);
        CHECK((gains.filtered(spreadUnder(Strain::Zero()), strain) - measured).norm() < 0.12 * measured.norm());
    }
}

TEST_CASE("roughness and anisotropy give back the two widths of the highlight") {
    const Vec3f maps = roughnessOf(changeFrame({0.08F, 0.02F, 0}, Eigen::Rotation2Df(2).toRotationMatrix()), 0.4F);
    const float aspect = std::sqrt(1 - 0.9F * maps.y());
    CHECK(maps.x() * maps.x() / aspect == near(std::sqrt(0.16 * 0.16 + 2 * 0.08), 1e-4));
    CHECK(maps.x() * maps.x() * aspect == near(std::sqrt(0.16 * 0.16 + 2 * 0.02), 1e-4));
    CHECK(2 * kPi * maps.z() == near(2, 1e-4));
}

TEST_CASE("the pore map has zero mean and no seam where it repeats") {
    const Grid<float>& map = poreMap().levels()[0];
    CHECK(std::abs(std::accumulate(map.cells.begin(), map.cells.end(), 0.0)) / count(map.cells) < 1e-3);
    const auto stepFrom = [&](int line) {
        const int next = (line + 1) % map.width;
        double sum = 0;
        for (int i = 0; i < map.width; ++i)
            sum += std::abs(map.at(line, i) - map.at(next, i)) + std::abs(map.at(i, line) - map.at(i, next));
        return sum;
    };
    CHECK(stepFrom(map.width - 1) == near(stepFrom(map.width / 2), 0.25));
}

}  // namespace
}  // namespace sinew::test
