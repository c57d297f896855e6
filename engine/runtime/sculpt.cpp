#include "engine/runtime/sculpt.hpp"

#include "engine/rigging/editing/places.hpp"
#include "engine/runtime/fixes.hpp"

namespace sinew {

SculptStroke::SculptStroke(std::shared_ptr<const Model> model, const Frame& frame, int fix, const SculptBrush& brush)
    : model_(std::move(model)),
      brush_(brush),
      weight_(static_cast<float>(fixWeight(*model_, fix, frame, frame.number))),
      turns_(surfaceTurns(*model_->surface, frame.shown())),
      start_(model_->fixes[fix]->moves),
      moves_(start_) {
    Frame fixed = frame;
    applyFixes(*model_, frame.number, fixed);
    found_ = fixed.shown();
}

std::vector<float> SculptStroke::sharesAround(const Vec3& place) const {
    std::vector<float> shares;
    for (const Vec3f& point : model_->surface->character.surface.points)
        shares.push_back(static_cast<float>(smoothstep(brush_.radius, 0.0, (point.cast<double>() - place).norm())));
    return shares;
}

std::vector<Vec3f> SculptStroke::shown() const {
    std::vector<Vec3f> points = found_;
    for (int p = 0; p < count(points); ++p) points[p] += turns_[p] * (weight_ * (moves_[p] - start_[p]));
    return points;
}

void SculptStroke::grab(const Vec3& place, const Vec3f& pull) {
    const Figure& figure = model_->body->figure;
    const std::vector<float> own = sharesAround(place);
    const std::vector<float> other = sharesAround(mirroredPoint(figure, place));
    const Vec3f held = turns_[std::ranges::max_element(own) - own.begin()].conjugate() * pull;
    const Vec3f mirrored =
        (mirroredPoint(figure, place + held.cast<double>()) - mirroredPoint(figure, place)).cast<float>();
    for (int p = 0; p < count(moves_); ++p) {
        const float twin = brush_.mirrors ? other[p] : 0;
        // Where the two sides' brushes overlap they share the pull.
        const float gain = std::max(own[p], twin) / (own[p] + twin + 1e-9F) / weight_;
        moves_[p] = start_[p] + gain * (own[p] * (turns_[p].conjugate() * pull) + twin * mirrored);
    }
}

void SculptStroke::dab(const Vec3& place, bool isInverted) {
    constexpr float kRise = 0.03F;  // of the radius
    constexpr int kSmoothingPasses = 3;
    std::vector<float> shares = sharesAround(place);
    if (brush_.mirrors)
        std::ranges::transform(shares, sharesAround(mirroredPoint(model_->body->figure, place)), shares.begin(),
                               [](float a, float b) { return std::max(a, b); });
    const std::vector<Triangle>& triangles = model_->surface->character.surface.triangles;
    const std::vector<Vec3f> points = shown();
    std::vector<Vec3f> goals = points;
    if (brush_.mode == SculptMode::Inflate) {
        const std::vector<Vec3f> normals = pointNormals(points, triangles);
        for (int p = 0; p < count(goals); ++p)
            goals[p] += normals[p] * (isInverted ? -kRise : kRise) * static_cast<float>(brush_.radius);
    }
    for (int pass = 0; pass < kSmoothingPasses && brush_.mode == SculptMode::Smooth; ++pass) {
        // Only across the surface, or the points would slide and carry the texture with them.
        const std::vector<Vec3f> normals = pointNormals(goals, triangles);
        std::vector<Vec4f> sums(goals.size(), Vec4f::Zero());
        for (const Triangle& t : triangles)
            for (const int p : t) sums[p] += ((goals[t[0]] + goals[t[1]] + goals[t[2]]) / 3).homogeneous();
        for (int p = 0; p < count(goals); ++p)
            if (sums[p].w() > 0) goals[p] += normals[p] * normals[p].dot(sums[p].hnormalized() - goals[p]);
    }
    for (int p = 0; p < count(moves_); ++p) {
        const Vec3f change = brush_.mode == SculptMode::Erase
                                 ? Vec3f(-moves_[p])
                                 : Vec3f(turns_[p].conjugate() * (goals[p] - points[p]) / weight_);
        moves_[p] += static_cast<float>(brush_.strength) * shares[p] * change;
    }
}

std::vector<std::array<float, 6>> SculptStroke::moves() const { return storedMoves(*model_, moves_); }

}  // namespace sinew
