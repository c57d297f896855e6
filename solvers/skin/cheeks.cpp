#include "solvers/skin/cheeks.hpp"

namespace sinew {
namespace {

// A cheek with its fat, on an adult. It rings at 10 Hz along the skull, and so lags by 2.5 mm under 1 g.
constexpr float kCheekMass = 8;             // [kg/m^2]
constexpr float kCheekAttachment = 3.2e4F;  // [N/m^3]
constexpr float kCheekSprings = 2;          // [N/m]; they spread a shake over about a centimetre
constexpr float kCheekDamping = 0.2F;
constexpr float kCheekSlide = 8;    // [mm]
constexpr float kCheekGive = 1.5F;  // inwards, before it meets bone or teeth [mm]
constexpr float kCheekJolt = 25;    // [m/s^2]
constexpr int kCheekSweeps = 5;

ClothAnchor cheekAnchor(const CheekSheet& soft, int block) {
    const float size = 1e3F * soft.millimetre;
    ClothAnchor anchor;
    anchor.position = blockOf(soft.rest.points, block);
    anchor.normal = select(pointsOf(block) < count(soft.rest.points), blockOf(soft.normals, block), anchor.normal);
    anchor.material.massPerArea = kCheekMass * size;
    anchor.material.springStiffness = kCheekSprings * size;
    anchor.material.normalAttachment = 2 * kCheekAttachment / size;
    anchor.material.tangentAttachment = kCheekAttachment / size;
    anchor.material.dampingRatio = kCheekDamping;
    anchor.material.slideLimit = kCheekSlide * soft.millimetre;
    anchor.material.jiggle = {blockOf(soft.softness, block), kCheekJolt};
    anchor.wall = {anchor.normal, -kCheekGive * soft.millimetre, 0};
    return anchor;
}

}  // namespace

CheekSolver::CheekSolver(const CheekSheet& sheet) {
    for (int b = 0; b < count(sheet.cloth.blocks); ++b) anchors_.push_back(cheekAnchor(sheet, b));
    state_ = restOnAnchors(anchors_);
}

void CheekSolver::step(const CheekSheet& sheet, const Vec3f& load, const Mat3f& gradient, const RateStencil& stencil) {
    for (ClothAnchor& anchor : anchors_) anchor.load = Vec3fs::all(load) + Mat3fs::all(gradient) * anchor.position;
    solver_.step(sheet.cloth, anchors_, stencil, kCheekSweeps, state_);
}

}  // namespace sinew
