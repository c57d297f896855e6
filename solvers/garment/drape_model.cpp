#include "solvers/garment/drape_model.hpp"

#include <map>

namespace sinew {
namespace {

// Past these strains woven cloth locks; under the first it buckles between its particles.
constexpr float kMostSqueeze = 0.025F;
constexpr float kMostStretch = 0.01F;
constexpr float kMostShear = 0.025F;

struct Flap {
    int tip;
    float height;  ///< over the edge [m]
    float along;   ///< where its foot lies on the edge
    bool isLongestSide;
};

Flap flapOf(std::span<const Vec3f> points, int a, int b, int tip) {
    const Vec3f edge = points[b] - points[a];
    const Vec3f rise = points[tip] - points[a];
    const float along = rise.dot(edge) / (edge.squaredNorm() + 1e-20F);
    return {tip, (rise - along * edge).norm(), along,
            edge.norm() > 1.15F * std::max(rise.norm(), (rise - edge).norm())};
}

}  // namespace

void DrapeModel::addCloth(const TriangleMesh& mesh, const Fabric& fabric) {
    constexpr float kThinnestFlap = 0.1F;  // of its edge; a sliver's hinge would be all noise
    const int first = count(particles);
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    for (int p = 0; p < count(areas); ++p)
        particles.push_back({.rest = mesh.points[p], .mass = fabric.density * areas[p] + 1e-9F});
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
                         1 - kMostSqueeze,
                         1 + (isDiagonal ? kMostShear : kMostStretch)});
        if (beside.size() != 2 || std::min(one.height, other.height) < kThinnestFlap * length) continue;
        const float far = one.along / one.height + other.along / other.height;
        hinges.push_back({{first + a, first + b, first + one.tip, first + other.tip},
                          {far - 1 / one.height - 1 / other.height, -far, 1 / one.height, 1 / other.height},
                          fabric.bending * length / width});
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
        if (after > 0) links.push_back({{first + i, first + i + 1}, 0, 1, 1});
        if (before > 0 && after > 0)
            rodBends.push_back({{first + i - 1, first + i, first + i + 1, first + i + 1},
                                {1 / before, -1 / before - 1 / after, 1 / after, 0},
                                2 * bending / (before + after)});
    }
    rods.emplace_back(first, count(particles));
}

}  // namespace sinew
