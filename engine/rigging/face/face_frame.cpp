#include "engine/rigging/face/face_frame.hpp"

#include "engine/rigging/face/head.hpp"

namespace sinew {
namespace {

// An average adult's [m], after Farkas, "Anthropometry of the Head and Face", 1994.
constexpr float kFrameEyesApart = 0.063F;
constexpr float kSkullWidth = 0.148F;  // half as far below the crown

/// The box round the points that lie between two heights.
Box3f slabOf(std::span<const Vec3f> points, float low, float high) {
    Box3f box;
    for (const Vec3f& point : points)
        if (point.y() >= low && point.y() <= high) box.extend(point);
    return box;
}

/// `points` face along +Z.
std::optional<Eigen::Affine3f> frameFromProfile(std::span<const Vec3f> points) {
    const Box3f whole = boundsOf(points);
    const float crown = whole.max().y();
    Box3f cap;
    for (int step = 40; step >= 0; --step) {
        const float below = whole.sizes().y() * std::pow(0.93F, static_cast<float>(step));
        cap = slabOf(points, crown - below, crown);
        if (step < 30 && below >= cap.sizes().x() / 2) break;
    }
    const float scale = cap.sizes().x() / kSkullWidth;
    if (const float length = cap.sizes().z() / cap.sizes().x(); !(length > 1.05F && length < 1.7F)) return std::nullopt;

    const auto foremost = [&](float low, float high, float nearest, float farthest) {
        Vec3f found = Vec3f::Constant(std::numeric_limits<float>::lowest());
        for (const Vec3f& point : points)
            if (const float aside = std::abs(point.x() - cap.center().x()) / scale;
                point.y() > low && point.y() < high && aside >= nearest && aside < farthest && point.z() > found.z())
                found = point;
        return found;
    };
    const Vec3f nose = foremost(crown - 0.18F * scale, crown - 0.11F * scale, 0, 0.02F);
    const Vec3f cheek = foremost(nose.y() - 0.01F * scale, nose.y() + 0.01F * scale, 0.025F, 0.05F);
    if (const float lead = (nose.z() - cheek.z()) / scale; !(lead > 0.014F && lead < 0.06F)) return std::nullopt;
    return Eigen::Translation3f(nose - scale * Vec3f(0, -0.033F, 0.043F)) * Eigen::Scaling(scale);
}

}  // namespace

std::optional<Eigen::Affine3f> findFaceFrame(const Figure& figure) {
    if (figure.tetrapod.isOnAllFours || figure.skinTriangles.empty()) return std::nullopt;
    const Head head(figure);
    if (!head.eyes.empty()) {
        const Vec3f& left = head.eyes[kLeft].centre;
        const Vec3f& right = head.eyes[kRight].centre;
        return Eigen::Translation3f((left + right) / 2) * head.facing *
               Eigen::Scaling((left - right).norm() / kFrameEyesApart);
    }
    std::vector<Vec3f> points;
    for (int p = 0; const Vec3f& point : figure.character.surface.points)
        if (figure.isSkin[p++] && head.bounds.contains(point)) points.push_back(head.facing.conjugate() * point);
    const std::optional<Eigen::Affine3f> frame = points.empty() ? std::nullopt : frameFromProfile(points);
    return frame ? std::optional<Eigen::Affine3f>(head.facing * *frame) : std::nullopt;
}

}  // namespace sinew
