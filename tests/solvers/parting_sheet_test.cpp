#include "solvers/skin/parting_sheet.hpp"

#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

/// Two cushions over a square of 0.3 m, with heights as functions of x.
PartingSheet sheetBetween(const std::function<float(float)>& upper, const std::function<float(float)>& lower) {
    std::vector<SidedPoints> points;
    const Floats sides(Floats::Raw{1, -1});
    for (int i = -15; i <= 15; ++i) {
        for (int j = -15; j <= 15; ++j) {
            const Vec2f place = 0.01F * Vec2f(i, j);
            const Floats heights(Floats::Raw{upper(place.x()), lower(place.x())});
            points.push_back({{place.x(), place.y(), heights}, sides, 1e-4F});
        }
    }
    PartingSheet sheet;
    sheet.fit(points, 0.03F);
    return sheet;
}

TEST_CASE("a parting sheet lies halfway through an overlap, and follows its curve") {
    const auto middle = [](float x) { return 0.01F + 0.1F * x - x * x; };
    const PartingSheet sheet =
        sheetBetween([&](float x) { return middle(x) - 0.02F; }, [&](float x) { return middle(x) + 0.02F; });
    for (const float x : {-0.06F, 0.0F, 0.05F}) {
        const PartingSheet::Sample sample = sheet.at(x, 0.02F);
        CHECK(std::abs(sample.height[0] - middle(x)) < 3e-4);
        CHECK((Vec2f(sample.slopeX[0], sample.slopeY[0]) - Vec2f(0.1F - 2 * x, 0)).norm() < 0.01);
    }
}

TEST_CASE("a parting sheet passes between curved cushions that do not touch, and dents neither by a millimetre") {
    const auto upper = [](float x) { return 0.025F - 2 * x * x; };
    const PartingSheet sheet = sheetBetween(upper, [&](float x) { return upper(x) - 0.01F; });
    for (const float x : {-0.1F, 0.0F, 0.08F}) {
        const float clearance = upper(x) - sheet.at(x, 0).height[0];
        CHECK(clearance > -1e-3);
        CHECK(clearance < 0.01 + 1e-3);
    }
}

}  // namespace
}  // namespace sinew::test
