#include "solvers/garment/drape_model.hpp"

#include <Eigen/Eigenvalues>
#include <map>
#include <queue>

namespace sinew {
namespace {

// Past these strains woven cloth locks; under the first it buckles between its particles.
constexpr float kMostSqueeze = 0.03F;
constexpr float kMostStretch = 0.032F;
constexpr float kMostShear = 0.036F;

struct Flap {
    float height;  ///< over the edge [m]
    bool isLongestSide;
};

Flap flapOf(std::span<const Vec3f> points, int a, int b, int tip) {
    const Vec3f edge = points[b] - points[a];
    const Vec3f rise = points[tip] - points[a];
    return {rise.cross(edge.normalized()).norm(), edge.norm() > 1.15F * std::max(rise.norm(), (rise - edge).norm())};
}

/// Of a symmetric matrix, without the directions whose eigenvalue is `least` or under.
Mat3 inverseWhereKnown(const Mat3& matrix, double least) {
    const Eigen::SelfAdjointEigenSolver<Mat3> modes(matrix);
    const Vec3 inverses = modes.eigenvalues().unaryExpr([&](double value) { return value > least ? 1 / value : 0; });
    return modes.eigenvectors() * inverses.asDiagonal() * modes.eigenvectors().transpose();
}

/// The weights that give the second derivatives uu, vv and sqrt(2) uv of a quadratic through a point and its ring,
/// by least squares [1/m^2]. They are exact on any mesh, which a hinge's angle is not. What the ring cannot tell, as
/// on a hem, counts as straight. Empty if the ring lies on a line.
std::vector<Vec3f> curvatureWeights(std::span<const Vec3f> points, int centre, std::span<const int> ring,
                                    const Vec3& normal) {
    constexpr double kLeastSpread = 0.01;  // of the ring in any direction, over the square of its radius
    constexpr double kLeastKnown = 0.02;   // a sliver's curvature would be all noise
    double radius = 1e-9;
    for (const int p : ring) radius += (points[p] - points[centre]).norm() / count(ring);
    const Vec3 u = normal.unitOrthogonal();
    const Vec3 v = normal.cross(u);
    std::vector<Vec2> places;
    std::vector<Vec3> squares;
    Eigen::Matrix2d spread = Eigen::Matrix2d::Zero();
    Eigen::Matrix<double, 3, 2> lean = Eigen::Matrix<double, 3, 2>::Zero();
    for (const int p : ring) {
        const Vec3 offset = (points[p] - points[centre]).cast<double>() / radius;
        const Vec2& at = places.emplace_back(u.dot(offset), v.dot(offset));
        squares.emplace_back(at.x() * at.x() / 2, at.y() * at.y() / 2, at.x() * at.y() / std::numbers::sqrt2);
        spread += at * at.transpose();
        lean += squares.back() * at.transpose();
    }
    if (spread.determinant() <= kLeastSpread * spread.trace()) return {};
    Mat3 moments = Mat3::Zero();
    for (int k = 0; k < count(ring); ++k) {
        squares[k] -= lean * (spread.inverse() * places[k]);
        moments += squares[k] * squares[k].transpose();
    }
    const Mat3 fit = inverseWhereKnown(moments, kLeastKnown) / (radius * radius);
    std::vector<Vec3f> weights;
    weights.reserve(ring.size());
    for (const Vec3& square : squares) weights.emplace_back((fit * square).cast<float>());
    return weights;
}

}  // namespace

void DrapeModel::addCloth(const TriangleMesh& mesh, const Fabric& fabric) {
    const int first = count(particles);
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    const std::vector<Vec3f> normals = pointNormals(mesh.points, mesh.triangles);
    const Ragged<int> rings = pointNeighbours(count(areas), mesh.triangles);
    for (int p = 0; p < count(areas); ++p) {
        particles.push_back({.rest = mesh.points[p], .mass = fabric.density * areas[p] + 1e-9F});
        DrapePatch patch{first + p, {}, curvatureWeights(mesh.points, p, rings[p], normals[p].cast<double>())};
        if (patch.weights.empty()) continue;
        for (const int q : rings[p]) patch.ring.push_back(first + q);
        for (Vec3f& weight : patch.weights) weight *= std::sqrt(fabric.bending * areas[p]);
        patches.push_back(std::move(patch));
    }
    std::map<std::pair<int, int>, std::vector<int>> tips;
    for (const Triangle& t : mesh.triangles) {
        triangles.push_back({first + t[0], first + t[1], first + t[2]});
        for (int c = 0; c < 3; ++c) tips[std::minmax(t[c], t[(c + 1) % 3])].push_back(t[(c + 2) % 3]);
    }
    for (const auto& [edge, beside] : tips) {
        const auto [a, b] = edge;
        const float length = (mesh.points[b] - mesh.points[a]).norm() + 1e-9F;
        const Flap one = flapOf(mesh.points, a, b, beside.front());
        const Flap other = flapOf(mesh.points, a, b, beside.back());
        const float width = (one.height + (beside.size() > 1 ? other.height : 0)) / 2;
        // A quad's diagonal is what shears.
        const bool isDiagonal = one.isLongestSide && other.isLongestSide;
        links.push_back({{first + a, first + b},
                         (isDiagonal ? fabric.shear : fabric.stretch) * width / length,
                         kMostSqueeze,
                         isDiagonal ? kMostShear : kMostStretch});
    }
}

void DrapeModel::addRod(std::span<const Vec3f> points, float density, float bending) {
    const int first = count(particles);
    const auto lengthAfter = [&](int i) {
        return i >= 0 && i + 1 < count(points) ? (points[i + 1] - points[i]).norm() + 1e-9F : 0;
    };
    for (int i = 0; i < count(points); ++i) {
        const float before = lengthAfter(i - 1);
        const float after = lengthAfter(i);
        particles.push_back({.rest = points[i], .mass = density * (before + after) / 2});
        if (after > 0) links.push_back({{first + i, first + i + 1}, 0, 0, 0});
        if (before > 0 && after > 0)
            rodBends.push_back({{first + i - 1, first + i, first + i + 1}, 2 * bending / (before + after)});
    }
    rods.emplace_back(first, count(particles));
}

void DrapeModel::tether() {
    std::vector<std::vector<int>> linked(particles.size());
    for (const DrapeLink& link : links)
        for (int k = 0; k < 2; ++k) linked[link.ends[k]].push_back(link.ends[1 - k]);
    std::priority_queue<std::tuple<float, int, int>, std::vector<std::tuple<float, int, int>>, std::greater<>> front;
    for (int p = 0; p < count(particles); ++p)
        if (particles[p].isHeld || particles[p].anchor == p) front.emplace(0, p, p);
    for (std::vector<bool> isTied(particles.size(), false); !front.empty();) {
        const auto [distance, p, anchor] = front.top();
        front.pop();
        if (isTied[p]) continue;
        isTied[p] = true;
        particles[p].anchor = anchor;
        particles[p].tether = distance + (particles[anchor].isHeld ? 0 : particles[anchor].reach);
        for (const int q : linked[p])
            front.emplace(distance + (particles[q].rest - particles[p].rest).norm(), q, anchor);
    }
}

}  // namespace sinew
