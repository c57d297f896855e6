#include "solvers/garment/drape_contacts.hpp"

#include <numeric>
#include <utility>

namespace sinew {
namespace {

/// Walks over the neighbours while they come nearer.
int walkToNearest(const Ragged<int>& neighbours, std::span<const Vec3f> points, int start, const Vec3f& place) {
    float nearest = (points[start] - place).squaredNorm();
    for (int from = -1; from != start;) {
        from = start;
        for (const int other : neighbours[from]) {
            if (const float apart = (points[other] - place).squaredNorm(); apart < nearest) {
                nearest = apart;
                start = other;
            }
        }
    }
    return start;
}

/// Points, sorted into cubes that are hashed.
class PointHash {
public:
    PointHash(std::span<const Vec3f> points, float side)
        : side_(side), starts_(2 * points.size() + 2, 0), members_(points.size()) {
        for (const Vec3f& point : points) ++starts_[slotOf(cubeOf(point))];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (int p = count(points) - 1; p >= 0; --p) members_[--starts_[slotOf(cubeOf(points[p]))]] = p;
    }

    /// All within half a side, and some others.
    template <class Visit>
    void forNear(const Vec3f& place, const Visit& visit) const {
        const Eigen::Vector3i low = cubeOf(place - Vec3f::Constant(side_ / 2));
        for (int corner = 0; corner < 8; ++corner) {
            const std::size_t slot = slotOf(low + Eigen::Vector3i(corner & 1, corner >> 1 & 1, corner >> 2));
            for (int i = starts_[slot]; i < starts_[slot + 1]; ++i) visit(members_[i]);
        }
    }

private:
    [[nodiscard]] Eigen::Vector3i cubeOf(const Vec3f& point) const {
        return (point / side_).array().floor().cast<int>();
    }
    [[nodiscard]] std::size_t slotOf(const Eigen::Vector3i& cube) const {
        const Eigen::Vector3<unsigned> own = cube.cast<unsigned>();
        return (own.x() * 73856093U ^ own.y() * 19349663U ^ own.z() * 83492791U) %
               static_cast<unsigned>(starts_.size() - 1);
    }

    float side_;
    std::vector<int> starts_, members_;
};

}  // namespace

ContactBody::ContactBody(TriangleMesh restMesh)
    : rest(std::move(restMesh)),
      restNormals(pointNormals(rest.points, rest.triangles)),
      radii(rest.points.size(), 0.0F),
      paddings(rest.points.size(), 0.0F),
      neighbours(pointNeighbours(count(rest.points), rest.triangles)),
      tree(TriangleTree::ofPoints(rest.points)) {
    for (int p = 0; p < count(radii); ++p)
        for (const int q : neighbours[p]) radii[p] = std::max(radii[p], (rest.points[q] - rest.points[p]).norm());
}

void BodyTracker::findWalls(const ContactBody& body, std::span<const Vec3f> from, std::span<const Vec3f> to,
                            const DrapeModel& model, const DrapeSolver& solver, DrapeStage& stage) {
    constexpr float kFacingApart = 0.2F;  // the cosine between two parts that a particle lies between
    constexpr float kMargin = 0.02F;      // [m]; a plane farther off cannot be reached in a stage
    std::vector<Vec3f> middle(from.size());
    for (int p = 0; p < count(middle); ++p) middle[p] = (from[p] + to[p]) / 2;
    const std::vector<Vec3f> normals = pointNormals(middle, body.rest.triangles);
    if (!tree_) tree_ = body.tree;
    TriangleTree& tree = *tree_;
    tree.move(middle);
    tracked_.resize(model.particles.size(), {-1, -1});
    ++stages_;
#pragma omp parallel for schedule(dynamic, 128)
    for (int p = 0; p < count(tracked_); ++p) {
        if (model.particles[p].isHeld) continue;
        const Vec3f place = solver.positions[p] + stage.duration / 2 * solver.velocities[p];
        const auto distanceTo = [&](int point) { return (middle[point] - place).norm(); };
        auto& [first, second] = tracked_[p];
        if (first < 0) first = tree.nearest(place).triangle;
        first = walkToNearest(body.neighbours, middle, first, place);
        if (second >= 0) second = walkToNearest(body.neighbours, middle, second, place);
        // Another part may have come nearer, which no walk finds.
        if (const auto hit =
                (p + stages_) % 2 == 0 ? tree.nearestWithin(place, 0.99F * distanceTo(first)) : std::nullopt)
            second = std::exchange(first, hit->triangle);
        if (second >= 0 && (normals[second].dot(normals[first]) > kFacingApart ||
                            distanceTo(second) > 2 * body.radii[second] + kMargin))
            second = -1;
        for (int w = 0; w < 2; ++w) {
            DrapeWall& wall = stage.walls[p][w] = {};
            const int point = tracked_[p][w];
            if (point < 0) continue;
            const Vec3f& normal = normals[point];
            const Vec3f travel = to[point] - from[point];
            const float height = normal.dot(place - middle[point]);
            const float beside = (place - middle[point] - height * normal).norm();
            if (beside > body.radii[point] + std::abs(height) ||
                height >
                    kMargin + model.particles[p].thickness + (travel - stage.duration * solver.velocities[p]).norm())
                continue;
            // Pinched cloth is let lie on both sides, or it would shake between them (Baraff, Witkin and Kass 2003).
            const float room = second < 0 ? 1 : normals[first].dot(middle[second] - middle[first]);
            if (w == 1 && room < 0) continue;
            wall = {normal,
                    normal.dot(from[point]) +
                        std::min(model.particles[p].thickness + body.paddings[point], std::max(room, 0.0F) / 2),
                    travel};
        }
    }
}

void LayerTracker::findPairs(const DrapeModel& model, const DrapeSolver& solver, float reach, float gap,
                             std::vector<DrapePair>& pairs) {
    const int clothCount = model.rods.empty() ? count(model.particles) : model.rods[0].first;
    const std::vector<Vec3f>& points = solver.positions;
    pairs.clear();
    if (clothCount == 0) return;
    if (last_.empty()) {
        std::vector<Vec3f> rest;
        for (const DrapeParticle& particle : model.particles) rest.push_back(particle.rest);
        restNormals_ = pointNormals(rest, model.triangles);
        last_.assign(points.size(), {0, -1, Vec3f::Zero(), 0});
    }
    const PointHash hash(std::span<const Vec3f>(points).first(clothCount), 2 * reach);
    ++stages_;
#pragma omp parallel for schedule(dynamic, 128)
    for (int p = 0; p < count(points); ++p) {
        const DrapeParticle& own = model.particles[p];
        DrapePair& pair = last_[p];
        if (pair.inner < 0 && (p + stages_) % 2 == 0) continue;
        int other = -1;
        float nearest = reach * reach;
        hash.forNear(points[p], [&](int q) {
            const float apart = (points[q] - points[p]).squaredNorm();
            const DrapeParticle& near = model.particles[q];
            if (apart >= nearest || near.layer > own.layer || (own.isHeld && near.isHeld) ||
                (near.layer == own.layer && (near.rest - own.rest).squaredNorm() < 6 * reach * reach))
                return;
            nearest = apart;
            other = q;
        });
        const Vec3f before = pair.inner >= 0 ? pair.normal : Vec3f::Zero();
        pair.inner = other;
        if (other < 0) continue;
        const Vec3f apart = points[p] - points[other];
        const Vec3f restApart = own.rest - model.particles[other].rest;
        const bool liesOnIt = restApart.norm() < 2 * reach;
        Vec3f normal = solver.normals[other];
        float side = normal.dot(std::abs(before.dot(normal)) > 0.5F ? before : apart);
        if (model.particles[other].layer < own.layer) side = liesOnIt ? restNormals_[other].dot(restApart) : 1;
        if (side < 0) normal = -normal;
        pair = {p, other, normal, liesOnIt ? std::min(gap, 0.9F * std::abs(restNormals_[other].dot(restApart))) : gap};
        if ((apart - normal.dot(apart) * normal).norm() > 0.7F * reach) pair.inner = -1;
    }
    std::ranges::copy_if(last_, std::back_inserter(pairs), [](const DrapePair& pair) { return pair.inner >= 0; });
}

}  // namespace sinew
