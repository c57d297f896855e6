#include "engine/rigging/face/lip_curve.hpp"

namespace sinew {
namespace {

/// In half widths of the mouth, at `across` from -1 at the right corner to 1 at the left. The two lips agree at the
/// corners. The proportions are chosen by eye.
Vec3f shapedLip(const LipControls& controls, float across, bool isUpper) {
    const float left = smoothstep(-0.6F, 0.6F, across);
    const Eigen::Array<float, 1, kLipControlCount> c = left * controls.row(kLeft) + (1 - left) * controls.row(kRight);
    const float ends = across * across;
    const float middle = std::pow(std::max(1 - ends, 0.0F), 0.6F);
    const float outward = isUpper ? 1 : -1;
    const float smile = std::max(c[kLipCorners], 0.0F);
    const float drop = isUpper ? 0.3F * ends : 0.3F + 0.7F * middle;
    return c[kLipWidth] * Vec3f(0.22F * across, 0, -0.12F * ends) +
           c[kLipOpening] * Vec3f(-0.1F * across, -0.9F * drop, -0.25F * drop) +
           c[kLipCorners] * Vec3f(0, 0.34F * ends * (0.6F + 0.4F * ends), 0) +
           smile * Vec3f(0.24F * across, 0.04F, -0.05F - 0.22F * ends) +
           c[kLipPucker] * Vec3f(-0.36F * across, 0.04F * outward * middle, 0.2F + 0.16F * ends) +
           c[isUpper ? kUpperLip : kLowerLip] * Vec3f(0, 0.22F * outward * middle, 0.04F * middle);
}

}  // namespace

LipCurve::LipCurve(std::span<const Vec3f> surface, const Quatf& headFacing, std::vector<int> lipPoints)
    : points(std::move(lipPoints)), facing(headFacing) {
    for (const int p : points) centre += surface[p] / static_cast<float>(points.size());
    const auto offset = [&](int p) -> Vec3f { return facing.conjugate() * (surface[p] - centre); };
    const auto x = [&](int p) { return offset(p).x(); };
    std::ranges::sort(points, std::greater(), [&](int p) { return std::atan2(offset(p).y(), x(p)); });
    std::rotate(points.begin(), std::ranges::min_element(points, {}, x), points.end());
    const auto leftCorner = static_cast<int>(std::ranges::max_element(points, {}, x) - points.begin());
    const float width = std::max(x(points[leftCorner]) - x(points[0]), 1e-9F);
    for (int k = 0; k < count(points); ++k) {
        const float fromRight = (x(points[k]) - x(points[0])) / width;
        along.push_back(k <= leftCorner ? fromRight / 2 : 1 - fromRight / 2);
    }
    halfWidth = width / 2;
    centre += facing * Vec3f(x(points[0]) + halfWidth, 0, 0);
}

std::vector<Vec3f> LipCurve::changes(const LipControls& controls, std::span<const LipPull> drags) const {
    constexpr float kDragReach = 0.22F;  // of the way round
    std::vector<Vec3f> moves;
    for (const float place : along) {
        const bool isUpper = place <= 0.5F;
        Vec3f move = facing * shapedLip(controls, isUpper ? 4 * place - 1 : 3 - 4 * place, isUpper) * halfWidth;
        for (const LipPull& drag : drags)
            move += smoothstep(kDragReach, 0.0F, std::abs(std::remainder(place - drag.along, 1.0F))) * drag.move;
        moves.push_back(move);
    }
    return moves;
}

Vec3f LipCurve::jawDrop(const LipControls& controls) const {
    LipControls opening = LipControls::Zero();
    opening.col(kLipOpening) = controls.col(kLipOpening);
    return facing * shapedLip(opening, 0, false) * 0.9F * halfWidth;
}

Vec3f betweenLipPoints(std::span<const Vec3f> values, float place) {
    const int size = count(values);
    const int k = std::min(static_cast<int>(place), size - 1);
    const auto at = [&](int step) -> const Vec3f& { return values[(k + step + size) % size]; };
    const Vec3f value = catmullRom(at(-1), at(0), at(1), at(2), place - static_cast<float>(k));
    const float most = std::max(at(0).squaredNorm(), at(1).squaredNorm());
    return value.squaredNorm() > most ? Vec3f(value * std::sqrt(most / value.squaredNorm())) : value;
}

}  // namespace sinew
