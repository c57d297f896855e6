#include "engine/rigging/face/head.hpp"

#include <Eigen/LU>
#include <map>

namespace sinew {
namespace {

int headJoint(const Figure& figure) {
    const Character& character = figure.character;
    if (figure.tetrapod.head >= 0 || character.skeleton.empty() || figure.tetrapod.hasArm())
        return figure.tetrapod.head;
    // On a bust, the joint that carries its crown.
    const auto crown = std::ranges::max_element(character.surface.points, {}, [](const Vec3f& p) { return p.y(); });
    return figure.deformJoints.jointOf(
        figure.weights[static_cast<int>(crown - character.surface.points.begin())][0].joint);
}

/// The sphere that fits the points best, if they lie on it and go well round it.
std::optional<Eyeball> fitBall(std::span<const Vec3f> all, const std::vector<int>& points) {
    constexpr int kFewest = 20;
    if (count(points) < kFewest) return std::nullopt;
    const Vec3f& first = all[points[0]];
    Eigen::Matrix4d normal = Eigen::Matrix4d::Zero();
    Eigen::Vector4d right = Eigen::Vector4d::Zero();
    Box3f bounds;
    for (const int p : points) {
        const Eigen::Vector4d row = (all[p] - first).cast<double>().homogeneous();
        normal += row * row.transpose();
        right += row * row.head<3>().squaredNorm();
        bounds.extend(all[p]);
    }
    const Eigen::Vector4d fit = normal.inverse() * right;
    const Vec3f centre = first + fit.head<3>().cast<float>() / 2;
    const auto radius = static_cast<float>(std::sqrt(fit.w() + fit.head<3>().squaredNorm() / 4));
    float misfit = 0;
    for (const int p : points)
        misfit += std::abs((all[p] - centre).norm() - radius) / static_cast<float>(points.size());
    if (!(misfit < 0.08F * radius && bounds.sizes().minCoeff() > 0.6F * radius)) return std::nullopt;
    return Eyeball{centre, radius, {}};
}

/// The largest pair of balls that lie side by side.
std::vector<Eyeball> findEyes(std::span<const Vec3f> points, const Head& head) {
    std::vector<Eyeball> balls;
    for (const std::vector<int>& piece : head.pieces)
        if (const auto ball = fitBall(points, piece); ball && ball->radius > 0.02F * head.bounds.sizes().y())
            balls.push_back(*ball);
    std::ranges::stable_sort(balls, std::greater(), &Eyeball::radius);
    for (const Eyeball& left : balls) {
        for (const Eyeball& right : balls) {
            const Vec3f apart = head.facing.conjugate() * (left.centre - right.centre) / left.radius;
            if (apart.x() > 2 && apart.tail<2>().norm() < 0.5F && std::abs(right.radius / left.radius - 1) < 0.1F)
                return {left, right};
        }
    }
    return {};
}

/// Without the shoulders, if the model is as much wider than its crown as a bust is.
Box3f headOfBust(std::span<const Vec3f> points, const Box3f& whole) {
    Box3f crown;
    for (const Vec3f& point : points)
        if (point.y() > whole.max().y() - whole.sizes().y() / 4) crown.extend(point);
    const float width = crown.sizes().x();
    if (whole.sizes().x() < 1.8F * width || whole.sizes().y() < 1.8F * width || whole.sizes().y() > 4 * width)
        return whole;
    return {Vec3f(crown.min().x() - width / 8, whole.max().y() - 1.8F * width, whole.min().z()),
            Vec3f(crown.max().x() + width / 8, whole.max().y(), whole.max().z())};
}

}  // namespace

Quat bindFacing(const Figure& figure) {
    return figure.tetrapod.isComplete() ? bodyFrame(figure.character.skeleton, figure.tetrapod) : Quat::Identity();
}

Box3f Head::face() const {
    if (eyes.empty()) return bounds;
    // The eyes lie halfway up a head, and near its front.
    const Vec3f between = (eyes[kLeft].centre + eyes[kRight].centre) / 2;
    const float apart = (eyes[kLeft].centre - eyes[kRight].centre).norm();
    const float half = std::clamp(bounds.max().y() - between.y(), 1.5F * apart, 3 * apart);
    const Box3f around(half * Vec3f(-0.75F, -1.3F, -1.3F), half * Vec3f(0.75F, 1, 0.45F));
    return around.transformed(Eigen::Translation3f(between) * facing);
}

Head::Head(const Figure& figure) : joint(headJoint(figure)), facing(bindFacing(figure).cast<float>()) {
    const Character& character = figure.character;
    const std::vector<Vec3f>& points = character.surface.points;
    for (int p = 0; figure.tetrapod.head >= 0 && p < count(points); ++p)
        if (isWithin(character.skeleton, figure.deformJoints.jointOf(figure.weights[p][0].joint), joint))
            bounds.extend(points[p]);
    if (bounds.isEmpty()) bounds = boundsOf(points);

    const std::vector<int> pieceOf = connectedPieces(figure.neighbours);
    std::map<int, std::vector<int>> byPiece;
    for (int p = 0; p < count(points); ++p) byPiece[pieceOf[p]].push_back(p);
    // By extent, since gums are so folded that by area they count as skin.
    for (auto& [number, piece] : byPiece) {
        Box3f own;
        for (const int p : piece) own.extend(points[p]);
        if (bounds.contains(own.center()) && own.diagonal().norm() < 0.5F * bounds.diagonal().norm())
            pieces.push_back(std::move(piece));
    }

    eyes = findEyes(points, *this);
    if (eyes.empty() && character.skeleton.empty()) bounds = headOfBust(points, bounds);
    for (Eyeball& eye : eyes) {
        // An iris or a cornea lies within the ball and about its line of sight; lashes and tear lines do not.
        std::erase_if(pieces, [&](const std::vector<int>& piece) {
            Box3f around;
            float farthest = 0;
            for (const int p : piece) {
                around.extend(facing.conjugate() * (points[p] - eye.centre) / eye.radius);
                farthest = std::max(farthest, (points[p] - eye.centre).norm() / eye.radius);
            }
            const bool belongs = farthest < 1.3F && around.center().head<2>().norm() < 0.2F &&
                                 std::abs(around.sizes().x() - around.sizes().y()) < 0.2F;
            if (belongs) eye.points.insert(eye.points.end(), piece.begin(), piece.end());
            return belongs;
        });
    }
}

}  // namespace sinew
