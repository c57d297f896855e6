#include "engine/rigging/anatomy/mesh_slicing.hpp"

#include <numeric>

namespace sinew {
namespace {

constexpr int kSheetFibres = 5;

/// A piece of a triangle.
struct Facet {
    Vec3 position;
    Vec3 normal;
    double area;
    Vec2 place;  ///< along and across, from 0 to 1
};

/// Fine enough that every slice gets some, however long the mesh's triangles.
std::vector<Facet> facetsOf(const TriangleMesh& mesh, std::span<const float> along, std::span<const float> across) {
    constexpr double kLongest = 0.03;
    std::vector<Facet> facets;
    for (const Triangle& t : mesh.triangles) {
        Mat3 corners;
        Eigen::Matrix<double, 2, 3> places;
        for (int c = 0; c < 3; ++c) {
            corners.col(c) = mesh.points[t[c]].cast<double>();
            places.col(c) << along[t[c]], across[t[c]];
        }
        const Vec3 normal = (corners.col(1) - corners.col(0)).cross(corners.col(2) - corners.col(0));
        const int cuts = 1 + static_cast<int>((places.row(0).maxCoeff() - places.row(0).minCoeff()) / kLongest);
        for (int i = 0; i < cuts * cuts; ++i) {  // the cells of a square, with those past its diagonal folded back
            const int row = i / cuts;
            const Vec2 cell = (Vec2(row, i % cuts).array() + 1.0 / 3) / cuts;
            const Vec2 inside = cell.sum() > 1 ? Vec2(Vec2::Ones() - cell) : cell;
            const Vec3 weights(1 - inside.sum(), inside.x(), inside.y());
            facets.push_back(
                {corners * weights, normal.normalized(), normal.norm() / (2 * cuts * cuts), places * weights});
        }
    }
    return facets;
}

double bell(double distance) { return std::exp(-std::min(distance * distance / 2, 60.0)); }

/// The value at `place` of a plane fitted to the nearby facets. Unlike their mean, it reaches the mesh's ends.
Vec3 fitPosition(std::span<const Facet> facets, const Vec2& place, const Vec2& spread) {
    Mat3 normal = Mat3::Zero();
    Mat3 moments = Mat3::Zero();
    for (const Facet& facet : facets) {
        const Vec2 offset = (facet.place - place).cwiseQuotient(spread);
        const Vec3 basis(1, offset.x(), offset.y());
        const double weight = facet.area * bell(offset.norm());
        normal += weight * basis * basis.transpose();
        moments += weight * basis * facet.position.transpose();
    }
    const double total = normal(0, 0);
    normal /= total;
    moments /= total;
    normal.diagonal().tail<2>().array() += 0.1;
    return (normal.inverse() * moments).row(0);
}

int farthestPoint(std::span<const float> distances) {
    return static_cast<int>(std::ranges::max_element(distances, {}, [](float d) { return std::isfinite(d) ? d : -1; }) -
                            distances.begin());
}

double surfaceArea(const TriangleMesh& mesh) {
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    return std::reduce(areas.begin(), areas.end(), 0.0);
}

/// Between the two edges of each band across the sheet, which are the band's two points that are farthest apart.
std::vector<float> fractionsAcross(const TriangleMesh& mesh, std::span<const float> along) {
    const std::vector<Facet> facets = facetsOf(mesh, along, along);
    std::array<std::vector<Vec3>, 2> edges;
    for (int row = 0; row < kSheetRows; ++row) {
        const auto outside = [&](const Facet& facet) {
            return std::max(std::abs(facet.place.x() * (kSheetRows - 1) - row) - 0.5, 0.0);
        };
        const auto farthestFrom = [&](const Vec3& point) {
            return std::ranges::max(facets, {},
                                    [&](const Facet& f) { return (f.position - point).norm() - 100 * outside(f); })
                .position;
        };
        edges[0].push_back(farthestFrom(farthestFrom(facets[0].position)));
        edges[1].push_back(farthestFrom(edges[0].back()));
        if (row > 0 && (edges[1][row] - edges[0][row]).dot(edges[1][row - 1] - edges[0][row - 1]) < 0)
            std::swap(edges[0][row], edges[1][row]);
    }
    std::vector<float> across;
    for (int p = 0; p < count(along); ++p) {
        const auto from = [&](int edge) {
            return (mesh.points[p].cast<double>() - splineAt(edges[edge], along[p] * (kSheetRows - 1.0))).norm() + 1e-9;
        };
        across.push_back(static_cast<float>(from(0) / (from(0) + from(1))));
    }
    return across;
}

}  // namespace

std::vector<float> fractionsBetween(const TriangleMesh& mesh, std::span<const int> starts, std::span<const int> ends) {
    constexpr int kSmoothings = 3;
    const Ragged<int> neighbours = pointNeighbours(count(mesh.points), mesh.triangles);
    const std::vector<float> from = edgeDistances(mesh.points, neighbours, starts);
    const std::vector<float> to = edgeDistances(mesh.points, neighbours, ends);
    std::vector<float> fractions(from.size());
    for (int p = 0; p < count(from); ++p) {
        int source = p;  // a loose piece takes the values of the points nearest to it
        for (int q = 0; !std::isfinite(from[p] + to[p]) && q < count(from); ++q)
            if (std::isfinite(from[q] + to[q]) && (source == p || (mesh.points[q] - mesh.points[p]).norm() <
                                                                      (mesh.points[source] - mesh.points[p]).norm()))
                source = q;
        fractions[p] = from[source] / (from[source] + to[source] + 1e-12F);
    }
    for (int pass = 0; pass < kSmoothings && count(from) > 200; ++pass) {  // paths along edges zigzag
        const std::vector<float> before = fractions;
        for (int p = 0; p < count(from); ++p) {
            float total = 0;
            float sum = 0;
            for (const int other : neighbours[p]) {
                const float weight = 1 / ((mesh.points[other] - mesh.points[p]).norm() + 1e-6F);
                total += weight;
                sum += weight * (before[other] - before[p]);
            }
            if (from[p] > 0 && to[p] > 0 && total > 0) fractions[p] += sum / (2 * total);
        }
    }
    return fractions;
}

std::vector<float> fractionsAlong(const TriangleMesh& mesh) {
    const Ragged<int> neighbours = pointNeighbours(count(mesh.points), mesh.triangles);
    const std::vector<int> pieces = connectedPieces(neighbours);
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    std::vector<float> pieceAreas(pieces.size(), 0.0F);
    for (int p = 0; p < count(pieces); ++p) pieceAreas[pieces[p]] += areas[p];
    const std::array seed{static_cast<int>(std::ranges::find(pieces, farthestPoint(pieceAreas)) - pieces.begin())};
    const std::array start{farthestPoint(edgeDistances(mesh.points, neighbours, seed))};
    const std::array end{farthestPoint(edgeDistances(mesh.points, neighbours, start))};
    return fractionsBetween(mesh, start, end);
}

Fibre sliceTube(const TriangleMesh& mesh, std::span<const float> along, int nodeCount) {
    constexpr double kFlattest = 5;
    const std::vector<Facet> facets = facetsOf(mesh, along, std::vector(along.size(), 0.0F));
    const double step = 1.0 / (nodeCount - 1);
    Fibre fibre(nodeCount);
    for (int i = 0; i < nodeCount; ++i) fibre[i].position = fitPosition(facets, {i * step, 0}, {step / 2, 1});
    const std::vector<BeamNode> nodes = framesOf(fibre);
    std::vector<double> areas;
    for (int i = 0; i < nodeCount; ++i) {
        // By the divergence theorem, the flux of the sideways offset through a band is twice the band's volume.
        double volume = 0;
        Eigen::Matrix2d spread = 1e-20 * Eigen::Matrix2d::Identity();
        for (const Facet& facet : facets) {
            const double weight = facet.area * std::max(1 - std::abs(facet.place.x() / step - i), 0.0);
            const Vec2 offset = (nodes[i].frame.conjugate() * (facet.position - nodes[i].position)).tail<2>();
            volume += weight * offset.dot((nodes[i].frame.conjugate() * facet.normal).tail<2>()) / 2;
            spread += weight * offset * offset.transpose();
        }
        areas.push_back(volume / (pathTangent(nodes, i).norm() / 2 + 1e-12));
        const double angle = std::atan2(2 * spread(0, 1), spread(0, 0) - spread(1, 1)) / 2;
        const Vec2 wide(std::cos(angle), std::sin(angle));
        const double most = wide.dot(spread * wide);
        const double flatness = std::min(std::sqrt(most / std::max(spread.trace() - most, 1e-20)), kFlattest);
        fibre[i].wideAxis = nodes[i].frame * Vec3(0, wide.x(), wide.y());
        fibre[i].radii = Vec2(flatness, 1) / std::sqrt(kPi * flatness);
    }
    const double peak = std::max(std::ranges::max(areas), 1e-12);
    for (int i = 0; i < nodeCount; ++i) {
        fibre[i].radii *= std::sqrt(std::max(areas[i], 0.02 * peak));
        fibre[i].belly = smoothstep(0.1, 0.45, areas[i] / peak);
    }
    const double fullness = std::sqrt(enclosedVolume(mesh.points, mesh.triangles) / tubeVolume(sectionsOf(fibre)));
    for (LayoutNode& node : fibre) node.radii *= fullness > 0.5 && fullness < 2 ? fullness : 1;
    return fibre;
}

bool isFlat(const TriangleMesh& mesh, const Fibre& centreline) {
    const double face = surfaceArea(mesh) / 2;
    const double length = pathLength(framesOf(centreline));
    const double width = face / length;
    const double thickness = tubeVolume(sectionsOf(centreline)) / face;
    return width / thickness > mix(14.0, 6.4, smoothstep(0.08, 0.15, width / length));
}

SlicedSheet sliceSheet(const TriangleMesh& mesh, std::span<const float> along) {
    SlicedSheet sheet{std::vector(kSheetFibres, Fibre(kSheetRows)), fractionsAcross(mesh, along)};
    std::vector<Facet> facets = facetsOf(mesh, along, sheet.across);
    const TriangleTree tree(mesh);
    const double usual = 2 * std::abs(enclosedVolume(mesh.points, mesh.triangles)) / surfaceArea(mesh);
    std::vector<double> depths;
    for (Facet& facet : facets) {
        const auto hit =
            tree.cast((facet.position - 0.02 * usual * facet.normal).cast<float>(), -facet.normal.cast<float>());
        depths.push_back(std::clamp(hit ? hit->distance : usual, 0.2 * usual, 2.5 * usual));
        facet.position -= facet.normal * (depths.back() < 2.5 * usual ? depths.back() / 2 : 0);  // to the mid-surface
    }
    const Vec2 spread(0.5 / (kSheetRows - 1), 0.5 / (kSheetFibres - 1));
    for (int f = 0; f < kSheetFibres; ++f) {
        for (int row = 0; row < kSheetRows; ++row) {
            const Vec2 place = 2 * spread.cwiseProduct(Vec2(row, f));
            Vec2 sums = Vec2::Zero();
            for (int i = 0; i < count(facets); ++i)
                sums +=
                    facets[i].area * bell((facets[i].place - place).cwiseQuotient(spread).norm()) * Vec2(depths[i], 1);
            const double depth = sums.x() / sums.y();
            sheet.fibres[f][row] = {fitPosition(facets, place, spread),
                                    Vec3::Zero(),
                                    Vec2::Constant(depth / 2),
                                    smoothstep(0.2, 0.7, depth / usual) * (row % (kSheetRows - 1) == 0 ? 0.4 : 1),
                                    {}};
        }
    }
    return sheet;
}

}  // namespace sinew
