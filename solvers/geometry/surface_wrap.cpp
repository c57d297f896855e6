#include "solvers/geometry/surface_wrap.hpp"

namespace sinew {

std::vector<WrapPlace> placeOnMesh(const TriangleTree& mesh, const TriangleMesh& riders) {
    const std::vector<Vec3f> normals = pointNormals(riders.points, riders.triangles);
    const float step = 1e-3F * boundsOf(mesh.mesh().points).diagonal().norm();
    std::vector<WrapPlace> places(riders.points.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int p = 0; p < count(places); ++p) {
        SurfaceHit hit = mesh.nearest(riders.points[p]);
        if (hit.normal.dot(normals[p]) < 0)
            if (const SurfaceHit beneath = mesh.nearest(riders.points[p] - step * normals[p]);
                beneath.normal.dot(normals[p]) > 0)
                hit = beneath;
        places[p] = {mesh.mesh().triangles[hit.triangle], hit.weights, riders.points[p] - hit.position};
    }
    return places;
}

/// The sum of each edge times its rest direction over its rest length, with the normal as further edges.
Mat3f SurfaceWrap::moment(int point, std::span<const Vec3f> points, const Vec3f& normal) const {
    constexpr float kNormalWeight = 20;
    Mat3f sum = kNormalWeight * normal * restNormals_[point].transpose();
    for (const int other : neighbours_[point]) {
        const Vec3f atRest = rest_.points[other] - rest_.points[point];
        sum += (points[other] - points[point]) * atRest.transpose() / (atRest.squaredNorm() + 1e-20F);
    }
    return sum + 1e-4F * Mat3f::Identity();
}

SurfaceWrap::SurfaceWrap(TriangleMesh rest, std::vector<WrapPlace> places)
    : rest_(std::move(rest)),
      places_(std::move(places)),
      neighbours_(pointNeighbours(count(rest_.points), rest_.triangles)),
      restNormals_(pointNormals(rest_.points, rest_.triangles)) {
    for (int p = 0; p < count(rest_.points); ++p)
        inverseMoments_.emplace_back(moment(p, rest_.points, restNormals_[p]).inverse());
}

std::vector<Vec3f> SurfaceWrap::deform(std::span<const Vec3f> deformed) const {
    const std::vector<Vec3f> normals = pointNormals(deformed, rest_.triangles);
    std::vector<Mat3f> gradients(deformed.size());
#pragma omp parallel for
    for (int p = 0; p < count(gradients); ++p) gradients[p] = moment(p, deformed, normals[p]) * inverseMoments_[p];
    std::vector<Vec3f> points(places_.size(), Vec3f::Zero());
#pragma omp parallel for
    for (int p = 0; p < count(points); ++p) {
        const WrapPlace& place = places_[p];
        const Vec3f foot = place.of(rest_.points);
        for (int c = 0; c < 3; ++c) {
            const int corner = place.corners[c];
            points[p] += place.weights[c] *
                         (deformed[corner] + gradients[corner] * ((foot - rest_.points[corner]) / 2 + place.offset));
        }
    }
    return points;
}

}  // namespace sinew
