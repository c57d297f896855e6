#include "engine/rigging/skinning/heat_weights.hpp"

#include <Eigen/SparseCholesky>

#include "engine/content/joint_segments.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/geometry/cotangents.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {
namespace {

struct HeatSource {
    int joint = 0;
    double strength = 0;  ///< [1/m^2]
};

std::vector<HeatSource> heatSources(const TriangleMesh& surface, const Skeleton& skeleton, const BoneSurface& bones) {
    constexpr double kUnseen = 1e-4;  // enough to decide a loose piece that sees no bone
    const TriangleTree skin(surface);
    const std::optional<TriangleTree> boneTree =
        bones.joints.empty() ? std::nullopt : std::optional(TriangleTree(bones.mesh));
    const JointSegments segments(skeleton);
    const std::vector<Vec3f> normals = pointNormals(surface.points, surface.triangles);
    const float size = boundsOf(surface.points).diagonal().norm();
    std::vector<HeatSource> sources(surface.points.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int p = 0; p < count(sources); ++p) {
        const Vec3f& point = surface.points[p];
        const auto sees = [&](const Vec3f& target) {
            const Vec3f direction = (target - point).normalized();
            const auto wall = skin.cast(point + 1e-4F * size * direction, direction);
            return direction.dot(normals[p]) < 0 && (!wall || wall->distance > 0.98F * (target - point).norm());
        };
        // The spread goes by the depth to the joint's axis, so that a bone just under the skin leaves no step.
        const auto from = [&](int joint, double share) {
            return HeatSource{joint,
                              share * 2 / std::pow(segments.distance(joint, point.cast<double>()) + 1e-3 * size, 2)};
        };
        if (const SurfaceHit hit = boneTree ? boneTree->nearest(point) : SurfaceHit(); boneTree && sees(hit.position)) {
            sources[p] = from(bones.joints[hit.triangle], 1);
            continue;
        }
        for (int j = 0; j < count(skeleton); ++j) {
            if (from(j, 1).strength <= sources[p].strength) continue;
            const HeatSource source =
                from(j, sees(segments.nearest(j, point.cast<double>()).cast<float>()) ? 1 : kUnseen);
            if (source.strength > sources[p].strength) sources[p] = source;
        }
    }
    return sources;
}

}  // namespace

Weights heatWeights(const TriangleMesh& surface, const Skeleton& skeleton, const BoneSurface& bones) {
    constexpr double kLeastWeight = 0.01;
    const int pointCount = count(surface.points);
    const std::vector<HeatSource> sources = heatSources(surface, skeleton, bones);
    const std::vector<float> areas = pointAreas(surface.points, surface.triangles);
    const auto intake = [&](int p) { return (areas[p] + 1e-12) * sources[p].strength; };
    std::vector<Eigen::Triplet<double>> entries;
    forEachCotangent(surface, [&](int a, int b, float cosine, float sine) {
        const double conductance = std::clamp(cosine / (sine + 1e-20), 0.02, 20.0) / 2;
        entries.insert(entries.end(),
                       {{a, a, conductance}, {b, b, conductance}, {a, b, -conductance}, {b, a, -conductance}});
    });
    for (int p = 0; p < pointCount; ++p) entries.emplace_back(p, p, intake(p));
    Eigen::SparseMatrix<double> matrix(pointCount, pointCount);
    matrix.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factor(matrix);

    std::vector<std::vector<Influence>> rows(pointCount);
    for (int j = 0; j < count(skeleton); ++j) {
        Eigen::VectorXd heat(pointCount);
        for (int p = 0; p < pointCount; ++p) heat[p] = sources[p].joint == j ? intake(p) : 0;
        if (!heat.isZero(0)) heat = factor.solve(heat).eval();
        for (int p = 0; p < pointCount; ++p)
            if (heat[p] > kLeastWeight) rows[p].push_back({j, static_cast<float>(heat[p] - kLeastWeight)});
    }
    for (int p = 0; p < pointCount; ++p) {
        rows[p] = tidyInfluences(rows[p]);
        if (rows[p].empty()) rows[p] = {{sources[p].joint, 1}};
    }
    return Weights(rows);
}

}  // namespace sinew
