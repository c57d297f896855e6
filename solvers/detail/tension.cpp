#include "solvers/detail/tension.hpp"

namespace sinew {
namespace {

/// From the columns of F. V S V^T of the SVD is the square root of F^T F, which in two dimensions has a closed form.
template <class Vector>
Vector strainOf(const Vector& x, const Vector& y) {
    using std::sqrt;
    const auto areaRatio = x.cross(y).norm();
    const auto ratioSum = sqrt(x.squaredNorm() + y.squaredNorm() + 2 * areaRatio) + 1e-12F;
    return {(x.squaredNorm() + areaRatio) / ratioSum - 1, (y.squaredNorm() + areaRatio) / ratioSum - 1,
            x.dot(y) / ratioSum};
}

}  // namespace

PrincipalStretch principalStretch(const Strain& strain) {
    const float mean = (strain.x() + strain.y()) / 2;
    const float half = (strain.x() - strain.y()) / 2;
    const float radius = std::sqrt(half * half + strain.z() * strain.z());
    if (radius < 1e-12F) return {1 + mean, 1 + mean};
    const Vec2f axis = half >= 0 ? Vec2f(radius + half, strain.z()) : Vec2f(strain.z(), radius - half);
    return {1 + mean + radius, 1 + mean - radius, axis.normalized()};
}

Strain changeFrame(const Strain& strain, const Mat2f& change) {
    const Mat2f changed = change * asMatrix(strain) * change.transpose();
    return {changed(0, 0), changed(1, 1), changed(0, 1)};
}

TensionMesh::TensionMesh(TriangleMesh rest) : rest_(std::move(rest)), triangles_(rest_.triangles.size()) {
    constexpr float kSliver = 1e-5F;  // height over length, below which rounding outweighs stretch
    const std::vector<Vec3f> normals = pointNormals(rest_.points, rest_.triangles);
    for (const Vec3f& normal : normals) {
        const Vec3f x = normal.unitOrthogonal();
        pointFrames_.push_back({x, normal.cross(x)});
    }
    for (int t = 0; t < count(triangles_); ++t) {
        const Triangle& corners = rest_.triangles[t];
        const Vec3f first = rest_.points[corners[1]] - rest_.points[corners[0]];
        const Vec3f second = rest_.points[corners[2]] - rest_.points[corners[0]];
        const Vec3f normal = first.cross(second);
        if (normal.norm() <= kSliver * std::max(first.squaredNorm(), second.squaredNorm())) continue;
        const Vec3f x = first.normalized();
        Mat2f edges;
        edges << first.norm(), second.dot(x), 0, second.dot(normal.normalized().cross(x));
        RestTriangle& triangle = triangles_[t];
        triangle.inverseEdges = edges.inverse();
        triangle.area = normal.norm() / 2;
        for (int corner = 0; corner < 3; ++corner) {
            const int p = corners[corner];
            const Vec3f tilted = rotationBetween(normal.cast<double>(), normals[p].cast<double>()).cast<float>() * x;
            const Vec2f seen = Vec2f(tilted.dot(pointFrames_[p][0]), tilted.dot(pointFrames_[p][1])).normalized();
            triangle.toPoint[corner] << seen.x(), -seen.y(), seen.y(), seen.x();
        }
    }
    layOutBlocks();
}

void TensionMesh::layOutBlocks() {
    std::vector<std::vector<Corners>> rows(blocksFor(count(rest_.points)));
    std::vector<int> used(rest_.points.size(), 0);
    blocks_.assign(blocksFor(count(triangles_)), {{0, 0, 0}, 0, 0, 0});
    for (int t = 0; t < count(triangles_); ++t) {
        const RestTriangle& triangle = triangles_[t];
        TriangleBlock& block = blocks_[t / kBlock];
        block.first.set(t % kBlock, triangle.inverseEdges(0, 0));
        block.mixed.set(t % kBlock, triangle.inverseEdges(0, 1));
        block.second.set(t % kBlock, triangle.inverseEdges(1, 1));
        for (int k = 0; k < 3; ++k) {
            const int p = rest_.triangles[t][k];
            block.points[k].set(t % kBlock, p);
            std::vector<Corners>& row = rows[p / kBlock];
            if (used[p] == count(row)) row.emplace_back();
            Corners& corners = row[used[p]++];
            const Mat2f twice = triangle.toPoint[k] * triangle.toPoint[k];
            corners.triangle.set(p % kBlock, t);
            corners.weight.set(p % kBlock, triangle.area);
            corners.cosine.set(p % kBlock, twice(0, 0));
            corners.sine.set(p % kBlock, twice(1, 0));
        }
    }
    for (std::vector<Corners>& row : rows) {
        Floats total = std::numeric_limits<float>::min();
        for (const Corners& corners : row) total += corners.weight;
        for (Corners& corners : row) corners.weight /= total;
    }
    corners_ = Ragged<Corners>(rows);
}

Eigen::Matrix<float, 3, 2> TensionMesh::deformation(int triangle, std::span<const Vec3f> deformed) const {
    const Triangle& corners = rest_.triangles[triangle];
    Eigen::Matrix<float, 3, 2> edges;
    edges << deformed[corners[1]] - deformed[corners[0]], deformed[corners[2]] - deformed[corners[0]];
    return edges * triangles_[triangle].inverseEdges;
}

Strain TensionMesh::triangleStrain(int triangle, std::span<const Vec3f> deformed) const {
    const Eigen::Matrix<float, 3, 2> gradient = deformation(triangle, deformed);
    return strainOf<Vec3f>(gradient.col(0), gradient.col(1));
}

std::vector<Strain> TensionMesh::pointStrains(std::span<const Vec3f> deformed) const {
    const PointField points(deformed);
    PointField parts;  // each triangle's mean strain, then the two that turn with the frame
    parts.resize(count(blocks_));
    std::vector<Strain> strains(deformed.size());
#pragma omp parallel
    {
        parallelFor(count(blocks_), [&](int b) {
            const TriangleBlock& block = blocks_[b];
            const Vec3fs origin = points.gather(block.points[0]).xyz;
            const Vec3fs first = points.gather(block.points[1]).xyz - origin;
            const Vec3fs second = points.gather(block.points[2]).xyz - origin;
            const auto [xx, yy, xy] = strainOf(first * block.first, first * block.mixed + second * block.second);
            parts.setBlock(b, {(xx + yy) / 2, (xx - yy) / 2, xy});
        });
        const auto average = [&](int b) {
            Vec3fs sum = Vec3fs::Zero();
            for (const auto& [triangle, weight, cosine, sine] : corners_[b]) {
                const auto [mean, half, shear] = parts.gather(triangle).xyz;
                sum += weight * Vec3fs{mean, cosine * half - sine * shear, sine * half + cosine * shear};
            }
            setBlock(strains, b, Vec3fs{sum.x + sum.y, sum.x - sum.y, sum.z});
        };
        parallelFor(corners_.size(), average, false);
    }
    return strains;
}

std::vector<Vec3f> TensionMesh::pointAxes(std::span<const Vec3f> deformed, std::span<const Strain> strains) const {
    std::vector<Vec2f> restAxes(strains.size());
    for (int p = 0; p < count(strains); ++p) restAxes[p] = principalStretch(strains[p]).axis;
    std::vector<Vec3f> axes(deformed.size(), Vec3f::Zero());
    for (int t = 0; t < count(triangles_); ++t) {
        const Eigen::Matrix<float, 3, 2> gradient = triangles_[t].area * deformation(t, deformed);
        for (int corner = 0; corner < 3; ++corner) {
            const int p = rest_.triangles[t][corner];
            axes[p] += gradient * (triangles_[t].toPoint[corner].transpose() * restAxes[p]);
        }
    }
    for (Vec3f& axis : axes) axis.normalize();
    return axes;
}

UvChart TensionMesh::chart(int triangle, const std::array<Vec2f, 3>& uvs) const {
    const RestTriangle& rest = triangles_[triangle];
    Mat2f uvEdges;
    uvEdges << uvs[1] - uvs[0], uvs[2] - uvs[0];
    const Mat2f toUv = uvEdges * rest.inverseEdges;
    UvChart chart{uvs, {}, Mat2f::Zero()};
    for (int corner = 0; corner < 3; ++corner) chart.fromPoint[corner] = rest.toPoint[corner].transpose();
    // UVs along a line leave an area of rounding errors.
    if (std::abs(toUv.determinant()) < 1e-12F + 1e-4F * toUv.squaredNorm()) return chart;
    const Vec2f alongU = toUv.inverse().col(0).normalized();
    const float handedness = toUv.determinant() > 0 ? 1.0F : -1.0F;
    Mat2f toChart;
    toChart << alongU.x(), alongU.y(), -handedness * alongU.y(), handedness * alongU.x();
    for (Mat2f& fromPoint : chart.fromPoint) fromPoint = toChart * fromPoint;
    chart.fromTriangle = toChart;
    chart.uvPerMetre = toUv * toChart.transpose();
    return chart;
}

}  // namespace sinew
