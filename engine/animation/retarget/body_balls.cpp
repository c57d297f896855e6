#include "engine/animation/retarget/body_balls.hpp"

#include <set>

namespace sinew {
namespace {

using PointRows = Eigen::Array<float, Eigen::Dynamic, 3>;

/// Tells whether a point is the first in its cell of a grid.
class GridThinner {
public:
    explicit GridThinner(double cell) : cell_(static_cast<float>(cell)) {}
    bool isFirst(const Vec3f& point) {
        const Vec3f place = (point / cell_).array().floor();
        return taken_.insert({place.x(), place.y(), place.z()}).second;
    }

private:
    float cell_;
    std::set<std::array<float, 3>> taken_;
};

/// The corners and middles of the skin's triangles, no denser than they need be.
PointRows skinCloud(const Figure& figure) {
    const auto& [points, triangles] = figure.skin.mesh();
    GridThinner grid(0.012 * figure.size);
    std::vector<Vec3f> kept;
    for (const auto& [a, b, c] : triangles)
        for (const Vec3f& point : {points[a], points[b], points[c], Vec3f((points[a] + points[b] + points[c]) / 3)})
            if (grid.isFirst(point)) kept.push_back(point);
    PointRows cloud(count(kept), 3);
    for (int i = 0; i < count(kept); ++i) cloud.row(i) = kept[i].transpose().array();
    return cloud;
}

/// Of the largest ball that touches `point` from inside, and that no point of the cloud enters by over `slack`.
float medialRadius(const PointRows& cloud, const Vec3f& point, const Vec3f& normal, float slack) {
    float curvature = 1e-6F;
    const float* xs = cloud.col(0).data();
    const float* ys = cloud.col(1).data();
    const float* zs = cloud.col(2).data();
    const auto size = static_cast<int>(cloud.rows());
#pragma omp simd reduction(max : curvature)
    for (int i = 0; i < size; ++i) {
        const float x = point.x() - xs[i];
        const float y = point.y() - ys[i];
        const float z = point.z() - zs[i];
        const float depth = x * normal.x() + y * normal.y() + z * normal.z() - slack;
        const float own = 2 * depth / (x * x + y * y + z * z + slack * slack);
        curvature = own > curvature ? own : curvature;
    }
    return 1 / curvature;
}

double weightBelow(const Character& character, int point, int joint) {
    double sum = 0;
    for (const Influence& influence : character.weights[point])
        sum += isWithin(character.skeleton, influence.joint, joint) ? influence.weight : 0;
    return sum;
}

/// From the largest down, a ball for each of `points` that those before leave uncovered.
std::vector<BodyBall> coverWithBalls(const Figure& figure, const PointRows& cloud, std::span<const Vec3f> normals,
                                     std::span<const int> points, int elbow) {
    const auto slack = static_cast<float>(0.002 * figure.size);
    const double tolerance = 0.005 * figure.size;
    const double largest = 0.4 * figure.size;
    const std::vector<Vec3f>& rest = figure.character.surface.points;
    GridThinner grid(0.02 * figure.size);
    std::vector<std::pair<double, int>> candidates;
    for (const int p : points)
        if (grid.isFirst(rest[p])) candidates.emplace_back(medialRadius(cloud, rest[p], normals[p], slack), p);
    std::sort(candidates.rbegin(), candidates.rend());
    std::vector<BodyBall> balls;
    for (const auto& [radius, p] : candidates) {
        const Vec3 point = rest[p].cast<double>();
        const Vec3 centre = point - radius * normals[p].cast<double>();
        const auto covers = [&](const BodyBall& ball) {
            return (point - ball.centre).norm() < ball.radius + tolerance;
        };
        if (radius > largest || std::ranges::any_of(balls, covers) || !figure.skin.encloses(centre.cast<float>()))
            continue;
        const std::span<const Influence> weights = figure.character.weights[p];
        balls.push_back(
            {centre, radius, {weights.begin(), weights.end()}, weightBelow(figure.character, p, elbow) > 0.5});
    }
    return balls;
}

}  // namespace

BodyBalls::BodyBalls(const Figure& figure) {
    const Character& character = figure.character;
    const Tetrapod& humanoid = figure.tetrapod;
    const int neck = humanoid.neck.empty() ? humanoid.head : humanoid.neck[0];
    std::vector<int> trunkPoints;
    std::array<std::vector<int>, 2> armPoints;
    for (int p = 0; p < count(figure.isSkin); ++p) {
        if (!figure.isSkin[p]) continue;
        double elsewhere = weightBelow(character, p, neck);
        for (const Side side : kSides) {
            const double onArm = weightBelow(character, p, humanoid.arms[side].upper);
            if (onArm > 0.8) armPoints[side].push_back(p);
            elsewhere += 3 * onArm + weightBelow(character, p, humanoid.legs[side].middle);
        }
        if (elsewhere < 0.5) trunkPoints.push_back(p);
    }
    const PointRows cloud = skinCloud(figure);
    const std::vector<Vec3f> normals = pointNormals(figure.skin.mesh().points, figure.skin.mesh().triangles);
    trunk = coverWithBalls(figure, cloud, normals, trunkPoints, -1);
    for (const Side side : kSides)
        arms[side] = coverWithBalls(figure, cloud, normals, armPoints[side], humanoid.arms[side].middle);
}

}  // namespace sinew
