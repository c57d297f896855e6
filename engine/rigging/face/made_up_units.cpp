#include "engine/rigging/face/made_up_units.hpp"

#include "engine/rigging/face/front_view.hpp"

namespace sinew {
namespace {

/// A patch of skin that one side of a unit moves, in an adult's millimetres with X outwards.
struct SkinPatch {
    enum Level { kBrow, kEye, kMouth };
    const char* unit;
    Level level;
    Vec2f centre;  ///< from the midline, and from the level
    Vec3f reach;   ///< across, up and down
    Vec3f move;
};

std::span<const SkinPatch> skinPatches() {
    using enum SkinPatch::Level;
    static const std::vector<SkinPatch> kPatches{{"1", kBrow, {13, 1}, {27, 52, 21}, {-0.5F, 7.5F, -0.5F}},
                                                 {"2", kBrow, {41, 1}, {31, 48, 20}, {0.5F, 8, -0.5F}},
                                                 {"4", kBrow, {17, 0}, {30, 40, 19}, {-4.5F, -6.5F, 2}},
                                                 {"4", kBrow, {38, 0}, {26, 32, 16}, {-2, -1.5F, 0.5F}},
                                                 {"5", kEye, {31, 11}, {20, 14, 9}, {0, 1.2F, 0}},
                                                 {"6", kEye, {38, -24}, {32, 23, 36}, {0.5F, 5, 2}},
                                                 {"6", kEye, {53, -15}, {22, 22, 22}, {-0.5F, 2.8F, 0.5F}},
                                                 {"6", kEye, {53, 13}, {18, 16, 16}, {-0.5F, -1, 0}},
                                                 {"7", kEye, {31, -11}, {22, 9, 16}, {-0.8F, 1.5F, 0.3F}},
                                                 {"9", kEye, {14, -36}, {25, 36, 27}, {0.5F, 6.5F, 1}},
                                                 {"9", kBrow, {10, -2}, {27, 32, 21}, {-1.5F, -4.5F, 1.5F}},
                                                 {"10", kMouth, {22, 25}, {22, 24, 17}, {0.5F, 2.5F, 1.2F}},
                                                 {"11", kMouth, {31, 22}, {22, 24, 20}, {1.2F, 2.2F, 1.2F}},
                                                 {"12", kMouth, {41, 22}, {27, 27, 24}, {1.5F, 2.5F, 4}},
                                                 {"17", kMouth, {7, -28}, {27, 19, 24}, {0, 2.2F, 1.5F}},
                                                 {"34", kMouth, {42, 3}, {28, 32, 34}, {7, 0, 5}}};
    return kPatches;
}

/// The shares of the opening by which a unit brings each lid in.
struct LidMove {
    const char* unit;
    float upper;
    float lower;
};
constexpr std::array<LidMove, 6> kLidMoves{{{"45", 0.88F, 0.18F},
                                            {"43", 0.88F, 0.18F},
                                            {"5", -0.33F, -0.05F},
                                            {"7", 0.08F, 0.28F},
                                            {"6", 0, 0.15F},
                                            {"9", 0.05F, 0.12F}}};

/// The lids slide over the ball. Lids that are shut already only press together.
Vec3f lidDelta(const EyeOpening& eye, const LidMove& move, const Vec3f& at) {
    const Vec3f off = (at - eye.centre) / eye.radius;
    const EyeOpening::Edges edges = eye.at(at.x());
    const float middle = (edges.upper + edges.lower) / 2;
    const float near =
        smoothstep(-0.1F, 0.3F, off.z()) * smoothstep(2.0F, 1.6F, off.z()) * smoothstep(1.5F, 1.1F, std::abs(off.x()));
    const bool isUpper = at.y() > middle;
    const float beyond = (isUpper ? at.y() - edges.upper : edges.lower - at.y()) / eye.radius;
    const float gap = eye.isShut
                          ? 0.8F * std::max(beyond, 0.0F) * eye.radius * smoothstep(1.2F, 0.0F, std::abs(off.x()))
                          : edges.upper - edges.lower;
    const float rise = near * smoothstep(0.85F, 0.05F, beyond) * gap * (isUpper ? -move.upper : move.lower);
    // It comes forward only as far as it must to keep its distance from the ball.
    const float clearance = std::min(off.norm(), 1.15F);
    const float front = std::sqrt(
        std::max(clearance * clearance - off.x() * off.x() - std::pow(off.y() + rise / eye.radius, 2.0F), 0.0F));
    return {0, rise, eye.isShut || rise == 0 ? 0 : near * eye.radius * std::max(front - off.z(), 0.0F)};
}

/// By point: whether it is in the face, and no part of an eyeball or of the teeth.
std::vector<bool> softPoints(const Figure& figure, const Head& head, const FaceLandmarks& marks) {
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const auto fromMouth = [&](int p) -> Vec3f { return (marks.local(points[p]) - marks.mouth) / marks.millimetre; };
    std::vector<bool> isSoft(points.size());
    for (int p = 0; p < count(points); ++p) isSoft[p] = fromMouth(p).norm() < 180;
    for (const Eyeball& eye : head.eyes)
        for (const int p : eye.points) isSoft[p] = false;
    for (const std::vector<int>& piece : head.pieces) {
        Box3f bounds;
        for (const int p : piece) bounds.extend(fromMouth(p));
        if (bounds.max().z() < -2 && Box3f(Vec3f(-45, -30, -110), Vec3f(45, 35, 0)).contains(bounds.center()))
            for (const int p : piece) isSoft[p] = false;
    }
    return isSoft;
}

/// Between the skin that goes with the mandible and the skin that stays, by the distance along the surface, so that
/// the lips part where the mesh does.
std::vector<float> jawShares(const Figure& figure, const FaceLandmarks& marks, const LipCurve& lips) {
    constexpr int kSmoothings = 3;
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const float chin = (marks.chin - marks.mouth).y() / marks.millimetre;
    std::vector<int> moving;
    std::vector<int> staying;
    for (int k = 0; k < count(lips.points); ++k)
        if (std::abs(std::remainder(lips.along[k] - 0.25F, 0.5F)) < 0.13F)
            (lips.along[k] < 0.5F ? staying : moving).push_back(lips.points[k]);
    for (int p = 0; p < count(points); ++p) {
        const Vec3f at = (marks.local(points[p]) - marks.mouth) / marks.millimetre;
        // The lower border of the mandible rises towards the ear.
        const float border = chin - 0.2F * std::min(at.z() + 15, 0.0F);
        if (at.y() > 24 || at.z() < -105 || at.y() < border - 55)
            staying.push_back(p);
        else if (figure.isSkin[p] && at.y() > border - 2 && at.y() < -20 && at.z() > -60)
            moving.push_back(p);
    }
    const std::vector<float> toMoving = edgeDistances(points, figure.neighbours, moving);
    const std::vector<float> toStaying = edgeDistances(points, figure.neighbours, staying);
    std::vector<float> shares(points.size(), 0.0F);
    std::vector<int> between;
    for (int p = 0; p < count(points); ++p) {
        if (!figure.isSkin[p] || std::isinf(toMoving[p]) || toStaying[p] == 0) continue;
        shares[p] = std::isinf(toStaying[p]) ? 1 : smoothstep(0.1F, 0.9F, toStaying[p] / (toStaying[p] + toMoving[p]));
        between.push_back(p);
    }
    for (int round = 0; round < kSmoothings; ++round) {
        const std::vector<float> before = shares;
        for (const int p : between) {
            for (const int other : figure.neighbours[p]) shares[p] += before[other];
            shares[p] /= static_cast<float>(figure.neighbours[p].size() + 1);
        }
    }
    return shares;
}

}  // namespace

float jawShareOf(int control) { return faceControls()[control].lips[kLipOpening]; }

MadeUpUnits::MadeUpUnits(const Figure& figure, const Head& head, const FaceLandmarks& marks, const LipRig* lips)
    : shapes_(faceControls().size()), hinge_(marks.facing * marks.hinge()), axis_(marks.facing * Vec3f::UnitX()) {
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const FrontView view(figure, head);
    const std::vector<bool> isSoft = softPoints(figure, head, marks);
    const auto add = [&](const char* unit, Side side, const auto& deltaAt) {
        Shape& shape = shapes_[parseUnit(unit).unit][side];
        for (int p = 0; p < count(points); ++p) {
            const Vec3f delta = isSoft[p] ? deltaAt(marks.local(points[p])) : Vec3f::Zero();
            if (delta.isZero(0)) continue;
            shape.points.push_back(p);
            shape.deltas.push_back(marks.facing * delta);
        }
    };
    const float midline = (marks.eyes[kLeft].centre.x() + marks.eyes[kRight].centre.x()) / 2;
    for (const Side side : kSides) {
        const EyeOpening& eye = marks.eyes[side];
        const Vec3f outward = marks.millimetre * Vec3f(side == kLeft ? 1 : -1, 1, 1);
        for (const LidMove& move : kLidMoves)
            add(move.unit, side, [&](const Vec3f& at) { return lidDelta(eye, move, at); });
        for (const SkinPatch& patch : skinPatches()) {
            const float level =
                std::array{eye.centre.y() + marks.browHeight, eye.centre.y(), marks.mouth.y()}[patch.level];
            const Vec2f seen = Vec2f(midline, level) + patch.centre.cwiseProduct(outward.head<2>());
            const auto spot = view.at(seen.x(), seen.y());
            // Hair may hang in front of the skin.
            const Vec3f centre(
                seen.x(), seen.y(),
                std::min(spot ? spot->position.z() : eye.centre.z(), marks.mouth.z() + 5 * marks.millimetre));
            add(patch.unit, side, [&](const Vec3f& at) -> Vec3f {
                constexpr float kDepth = 70;
                const Vec3f off = (at - centre).cwiseQuotient(outward);
                const Vec3f reach(patch.reach[0], patch.reach[off.y() > 0 ? 1 : 2], kDepth);
                // The two sides meet at the midline, and do not cross it.
                const Vec3f way(smoothstep(-4.0F, 14.0F, off.x() + patch.centre.x()), 1, 1);
                return smoothstep(1.0F, 0.0F, off.cwiseQuotient(reach).norm()) *
                       patch.move.cwiseProduct(outward).cwiseProduct(way);
            });
        }
    }
    if (lips == nullptr) return;
    std::vector<float> shares = jawShares(figure, marks, lips->curve);
    for (int p = 0; p < count(points); ++p)  // a beard goes with the skin under it
        if (isSoft[p] && !figure.isSkin[p])
            if (const auto under = figure.skin.nearestWithin(points[p], 20 * marks.millimetre))
                shares[p] = shares[view.pointOf(*under)];
    for (const std::vector<int>& piece : head.pieces)
        for (const int p : piece)
            if (!isSoft[p]) shares[p] = 0;
    for (const auto& [p, share] : lips->jaw)
        if (!isSoft[p]) shares[p] = share;
    for (int p = 0; p < count(points); ++p)
        if (shares[p] > 0) jaw_.emplace_back(p, shares[p]);
}

void MadeUpUnits::addDeltas(const UnitWeights& units, std::span<const Vec3f> rest, std::span<Vec3f> moves) const {
    float opening = 0;
    for (int c = 0; c < count(shapes_); ++c) {
        opening += jawShareOf(c) * units.col(c).mean();
        for (const Side side : kSides) shapes_[c][side].raise(units(side, c), moves);
    }
    if (opening == 0) return;
    const Mat3f turn =
        Eigen::AngleAxisf(opening * static_cast<float>(kWidestJaw), axis_).toRotationMatrix() - Mat3f::Identity();
    for (const auto& [p, share] : jaw_) moves[p] += share * turn * (rest[p] + moves[p] - hinge_);
}

}  // namespace sinew
