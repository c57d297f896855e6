#include "solvers/geometry/implicit_solid.hpp"

#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {
namespace {

using Index3 = Eigen::Vector3i;

float smoothMinimum(float a, float b, float blend) {
    const float overlap = std::max(blend - std::abs(a - b), 0.0F);
    return std::min(a, b) - overlap * overlap / (4 * blend);
}

template <class Visit>
void forEachIndex(const Index3& low, const Index3& end, const Visit& visit) {
    for (int z = low.z(); z < end.z(); ++z)
        for (int y = low.y(); y < end.y(); ++y)
            for (int x = low.x(); x < end.x(); ++x) visit(Index3(x, y, z));
}

struct Field {
    Vec3f origin;
    float cellSize;
    Index3 size;
    std::vector<float> values;

    [[nodiscard]] int flat(const Index3& i) const { return (i.z() * size.y() + i.y()) * size.x() + i.x(); }
    [[nodiscard]] Vec3f position(const Index3& i) const { return origin + i.cast<float>() * cellSize; }
    [[nodiscard]] Index3 index(const Vec3f& point) const {
        return ((point - origin) / cellSize).cast<int>().cwiseMax(0).cwiseMin(size);
    }
};

Field sampleField(std::span<const SolidPart> parts, float cellSize, float blend) {
    const Vec3f margin = Vec3f::Constant(blend + 2 * cellSize);
    Box3f bounds;
    for (const SolidPart& part : parts)
        if (!part.carves) bounds.extend(part.bounds());
    Field field{
        bounds.min() - margin, cellSize, ((bounds.sizes() + 2 * margin) / cellSize).cast<int>() + Index3::Ones(), {}};
    field.values.assign(field.size.prod(), 2 * margin.x());
    constexpr float kUnset = std::numeric_limits<float>::max();
    Eigen::VectorXf run = Eigen::VectorXf::Constant(count(field.values), kUnset);
    const auto around = [&](const SolidPart& part, const auto& visit) {
        forEachIndex(field.index(part.bounds().min() - margin), field.index(part.bounds().max() + margin),
                     [&](const Index3& i) { visit(i, run[field.flat(i)]); });
    };
    for (int p = 0, first = 0; p < count(parts); ++p) {
        around(parts[p],
               [&](const Index3& i, float& least) { least = std::min(least, parts[p].distance(field.position(i))); });
        if (p + 1 < count(parts) && parts[p + 1].continues) continue;
        for (; first <= p; ++first) {
            around(parts[first], [&](const Index3& i, float& least) {
                float& value = field.values[field.flat(i)];
                value = parts[p].carves ? -smoothMinimum(-value, least, blend) : smoothMinimum(value, least, blend);
                least = kUnset;
            });
        }
    }
    return field;
}

/// The mean of the places where the surface crosses the cell's edges, if it does.
std::optional<Vec3f> cellPoint(const Field& field, const Index3& cell) {
    const auto cornerAt = [&](int bits) -> Index3 { return cell + Index3(bits % 2, bits / 2 % 2, bits / 4); };
    std::array<float, 8> values{};
    int inside = 0;
    for (int corner = 0; corner < 8; ++corner) {
        values[corner] = field.values[field.flat(cornerAt(corner))];
        inside += values[corner] < 0 ? 1 : 0;
    }
    if (inside % 8 == 0) return std::nullopt;
    Vec3f sum = Vec3f::Zero();
    float crossings = 0;
    for (int from = 0; from < 8; ++from) {
        for (const int step : {1, 2, 4}) {
            if (from / step % 2 == 1 || (values[from] < 0) == (values[from + step] < 0)) continue;
            sum += mix(field.position(cornerAt(from)), field.position(cornerAt(from + step)),
                       values[from] / (values[from] - values[from + step]));
            ++crossings;
        }
    }
    return sum / crossings;
}

}  // namespace

float SolidPart::distance(const Vec3f& point) const {
    if (shape == Shape::Rod) {
        const float t = segmentFraction(point, points[0], points[1]);
        return (point - mix(points[0], points[1], t)).norm() - mix(radii.x(), radii.y(), t);
    }
    if (shape == Shape::Plate) {
        const Vec3f w = nearestInTriangle(point, points[0], points[1], points[2]);
        return (point - w[0] * points[0] - w[1] * points[1] - w[2] * points[2]).norm() - w.dot(radii);
    }
    const Vec3f scaled = (point - points[0]).cwiseQuotient(radii);
    const float slope = scaled.cwiseQuotient(radii).norm();
    return slope > 0 ? scaled.norm() * (scaled.norm() - 1) / slope : -radii.minCoeff();
}

Box3f SolidPart::bounds() const {
    if (shape == Shape::Ellipsoid) return {points[0] - radii, points[0] + radii};
    const Box3f core = boundsOf(std::span(points).first(shape == Shape::Rod ? 2 : 3));
    const Vec3f reach = Vec3f::Constant(radii.maxCoeff());
    return {core.min() - reach, core.max() + reach};
}

TriangleMesh meshSolid(std::span<const SolidPart> parts, float cellSize, float blend) {
    const Field field = sampleField(parts, cellSize, blend);
    TriangleMesh mesh;
    std::vector<int> pointOfCell(field.values.size(), -1);
    forEachIndex(Index3::Zero(), field.size - Index3::Ones(), [&](const Index3& cell) {
        const std::optional<Vec3f> point = cellPoint(field, cell);
        if (!point) return;
        pointOfCell[field.flat(cell)] = count(mesh.points);
        mesh.points.push_back(*point);
        // Each grid edge that the surface crosses gets a quad between the four cells around it, all visited by now.
        const bool inside = field.values[field.flat(cell)] < 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (inside == (field.values[field.flat(cell + Index3::Unit(axis))] < 0)) continue;
            const Index3 u = Index3::Unit((axis + (inside ? 1 : 2)) % 3);
            const Index3 v = Index3::Unit((axis + (inside ? 2 : 1)) % 3);
            const auto at = [&](const Index3& i) { return pointOfCell[field.flat(i)]; };
            mesh.triangles.push_back({at(cell), at(cell - u), at(cell - u - v)});
            mesh.triangles.push_back({at(cell), at(cell - u - v), at(cell - v)});
        }
    });
    return mesh;
}

}  // namespace sinew
