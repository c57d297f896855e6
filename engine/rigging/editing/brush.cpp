#include "engine/rigging/editing/brush.hpp"

#include "engine/rigging/editing/places.hpp"

namespace sinew {

Stroke::Stroke(const Figure& figure, const Brush& brush, std::vector<float> values)
    : figure_(figure), brush_(brush), before_(std::move(values)), targets_(before_), shares_(before_.size()) {
    constexpr int kSmoothings = 6;
    if (!brush.smooths) std::ranges::fill(targets_, static_cast<float>(brush.value));
    for (int pass = 0; pass < kSmoothings && brush.smooths; ++pass) {
        const std::vector<float> rough = targets_;
        for (int p = 0; p < count(rough); ++p) {
            for (const int other : figure.neighbours[p]) targets_[p] += rough[other];
            targets_[p] /= static_cast<float>(1 + figure.neighbours[p].size());
        }
    }
}

void Stroke::reach(const Vec3& place) {
    // A jump is the cursor passing from one limb to another.
    const Vec3 from = last_ && (place - *last_).norm() < 4 * brush_.radius ? *last_ : place;
    last_ = place;
    const auto sweep = [&](const Vec3& a, const Vec3& b) {
        for (int p = 0; p < count(shares_); ++p) {
            const Vec3 point = figure_.character.surface.points[p].cast<double>();
            const double distance = (point - mix(a, b, segmentFraction(point, a, b))).norm();
            shares_[p] = std::max(shares_[p], static_cast<float>(smoothstep(1.0, 0.5, distance / brush_.radius)));
        }
    };
    sweep(from, place);
    if (brush_.mirrors) sweep(mirroredPoint(figure_, from), mirroredPoint(figure_, place));
}

void Stroke::flood() { std::ranges::fill(shares_, 1.0F); }

std::vector<float> Stroke::values() const {
    std::vector<float> painted(before_.size());
    for (int p = 0; p < count(painted); ++p)
        painted[p] = std::lerp(before_[p], targets_[p], static_cast<float>(brush_.strength) * shares_[p]);
    return painted;
}

}  // namespace sinew
