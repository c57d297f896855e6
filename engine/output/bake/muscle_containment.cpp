#include "engine/output/bake/muscle_containment.hpp"

namespace sinew {
namespace {

/// The normals mislead on a coarse skin, one ray where it goes on through a hole, and both just behind a loose flap.
/// More rays settle it, but cannot be trusted far from the skin, where they may leave by an open end.
bool liesUnder(const TriangleTree& skin, float margin, const Vec3f& point, const SurfaceHit& nearest) {
    constexpr float kFlapMargins = 20;
    const bool isBehind = nearest.distance < 0;
    const bool isPlain = std::abs(nearest.distance) > kFlapMargins * margin && skin.covers(point, nearest) == isBehind;
    return isPlain ? isBehind : skin.encloses(point);
}

/// Draws each of the `strays` towards the nearest of the other points, until it is `margin` [m] short of the skin.
void drawIn(const TriangleTree& skin, float margin, std::span<const int> strays, std::span<Vec3f> points) {
    std::vector<Vec3f> covered;
    for (int p = 0; p < count(points) && !strays.empty(); ++p)
        if (!std::ranges::binary_search(strays, p)) covered.push_back(points[p]);
    if (covered.empty()) return;
    for (const int p : strays) {
        const Vec3f& from = *std::ranges::min_element(
            covered, {}, [&](const Vec3f& point) { return (point - points[p]).squaredNorm(); });
        const Vec3f way = (points[p] - from).normalized();
        if (const auto hit = skin.cast(from, way))
            points[p] = from + std::clamp(hit->distance - margin, 0.0F, (points[p] - from).norm()) * way;
    }
}

/// Where a point that stands out of the skin goes back in. In a crease the `nearest` skin may be the other wall, which
/// would draw it out of its muscle in a spike. Its own wall faces as the skin that lay over it at `rest` does now.
SurfaceHit wayIn(const PosedSkin& skin, const Vec3f& rest, const Vec3f& point, const SurfaceHit& nearest) {
    constexpr float kFarthest = 0.04F;  // [adult m]
    const SurfaceHit over = skin.rest.nearest(rest);
    const Vec3f outward = skin.posed.hitAt(over.triangle, over.weights).normal;
    if (nearest.normal.dot(outward) >= 0) return nearest;
    const std::optional<SurfaceHit> own = skin.posed.cast(point, -outward);
    return own && own->normal.dot(outward) > 0 && own->distance < kFarthest * skin.size ? *own : nearest;
}

/// Moves the points that are not a margin under the skin to there.
void pressUnder(const PosedSkin& skin, std::span<const Vec3f> rest, std::span<Vec3f> points) {
    constexpr int kTries = 4;           // in a fold, leaving one wall may bring a point out through another
    constexpr float kMargin = 0.0005F;  // [adult m]
    const float margin = kMargin * skin.size;
    // Neighbours lie close in the list, so the ball that is clear of skin around one point holds those that follow it.
    Vec3f centre = Vec3f::Zero();
    float radius = 0;
    std::vector<int> strays;  // where the skin is crushed flat or inside out, and has no room under it
    for (int p = 0; p < count(points); ++p) {
        Vec3f& point = points[p];
        for (int i = 0; (point - centre).norm() >= radius - margin; ++i) {
            const SurfaceHit hit = skin.posed.nearest(point);
            const float apart = std::abs(hit.distance);
            const bool isCovered =
                (point - centre).norm() < radius + apart - margin || liesUnder(skin.posed, margin, point, hit);
            if (isCovered) std::tie(centre, radius) = std::pair(point, apart);
            if (isCovered && (apart > 0.9F * margin || i == kTries)) break;
            if (i == kTries) {
                strays.push_back(p);
                break;
            }
            const SurfaceHit entry = isCovered ? hit : wayIn(skin, rest[p], point, hit);
            point = entry.position - margin * entry.normal;
        }
    }
    drawIn(skin.posed, margin, strays, points);
}

/// An elastic membrane over an obstacle, which is the plane in which the skin last met each point.
class Sheath {
public:
    Sheath(const PosedSkin& skin, const MuscleSurface& surface, std::vector<Vec3f>& points)
        : skin_(skin), surface_(surface), points_(points), unpressed_(points), walls_(points.size()) {}

    /// Returns whether any point had to move.
    bool press() {
        const std::vector<Vec3f> before = points_;
        pressUnder(skin_, surface_.rest.points, points_);
        for (int p = 0; p < count(points_); ++p)
            if (points_[p] != before[p]) walls_[p] = {(before[p] - points_[p]).normalized(), points_[p], true};
        return points_ != before;
    }

    /// Projected Gauss-Seidel sweeps, which even out each point's move from its unpressed place.
    void relax() {
        constexpr int kSweeps = 16;
        if (shares_.empty()) weighNeighbours();
        std::vector<Vec3f> moves(points_.size());
        std::ranges::transform(points_, unpressed_, moves.begin(), std::minus());
        for (int sweep = 0; sweep < kSweeps; ++sweep) {
            for (int step = 0; step < count(moves); ++step) {
                const int p = sweep % 2 == 0 ? step : count(moves) - 1 - step;
                Vec3f sum = Vec3f::Zero();
                for (const int other : neighbours_[p]) sum += moves[other];
                moves[p] = shares_[p] * sum;
                Wall& wall = walls_[p];
                const float past = wall.outward.dot(unpressed_[p] + moves[p] - wall.point);
                wall.isTouched = past > 0;
                if (wall.isTouched) moves[p] -= past * wall.outward;
            }
        }
        std::ranges::transform(unpressed_, moves, points_.begin(), std::plus());
    }

    /// Adds `volume` [m^3] where the skin leaves room.
    void swell(double volume) {
        constexpr float kTendonGive = 0.1F;  // of the belly's
        const auto giveAt = [&](int p) { return kTendonGive + surface_.fibreCoordinates[p].y(); };
        const std::vector<Vec3f> areas = areaNormals(points_, surface_.rest.triangles);
        double area = 0;
        for (int p = 0; p < count(points_); ++p)
            if (!walls_[p].isTouched) area += giveAt(p) * areas[p].norm();
        for (int p = 0; p < count(points_) && area > 0; ++p) {
            const Vec3f move = giveAt(p) * static_cast<float>(volume / area) * areas[p].normalized();
            unpressed_[p] += move;
            if (!walls_[p].isTouched) points_[p] += move;
        }
    }

private:
    void weighNeighbours() {
        constexpr float kDentWidth = 0.025F;  // [adult m], over which a dent fades
        const TriangleMesh& rest = surface_.rest;
        neighbours_ = pointNeighbours(count(rest.points), rest.triangles);
        for (int p = 0; const float area : pointAreas(rest.points, rest.triangles)) {
            const auto neighbours = static_cast<float>(std::max(count(neighbours_[p++]), 1));
            shares_.push_back(1 / (neighbours * (1 + area / std::pow(2 * kDentWidth * skin_.size, 2.0F))));
        }
    }

    struct Wall {
        Vec3f outward = Vec3f::Zero();  ///< unit, or zero where the skin has not been met
        Vec3f point = Vec3f::Zero();
        bool isTouched = false;
    };

    const PosedSkin& skin_;
    const MuscleSurface& surface_;
    std::vector<Vec3f>& points_;
    std::vector<Vec3f> unpressed_;
    std::vector<Wall> walls_;
    Ragged<int> neighbours_;
    std::vector<float> shares_;  ///< by point: of each neighbour's move, that it takes
};

}  // namespace

void containMuscle(const PosedSkin& skin, const MuscleSurface& surface, double volume, std::vector<Vec3f>& points) {
    constexpr int kElasticRounds = 3;
    constexpr int kRounds = 8;
    constexpr double kVolumeTolerance = 0.01;
    const auto lost = [&] { return volume - enclosedVolume(points, surface.rest.triangles); };
    Sheath sheath(skin, surface, points);
    for (int round = 0;; ++round) {
        const bool spreads = sheath.press() && round < kElasticRounds;
        if (round == kRounds || (!spreads && std::abs(lost()) <= kVolumeTolerance * volume)) return;
        if (spreads) sheath.relax();
        sheath.swell(lost());
    }
}

}  // namespace sinew
