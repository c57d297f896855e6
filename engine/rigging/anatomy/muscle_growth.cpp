#include "engine/rigging/anatomy/muscle_growth.hpp"

#include "solvers/skin/anatomy_distance.hpp"

namespace sinew {
namespace {

/// The room between a node and the skin.
struct Headroom {
    Vec3 outward;
    double gap;  ///< [m]
};

void thicken(const TubeSection& section, const Headroom& room, double growth, bool isSheet, LayoutNode& node) {
    constexpr double kWidening = 0.6;  // neighbours fan apart as they rise, by about their width over the limb's radius
    const Vec3f outward = room.outward.cast<float>();
    const Vec2 shares =
        Vec2f(outward.dot(section.wideAxis), outward.dot(section.narrowAxis())).cwiseAbs2().cast<double>();
    node.position += growth / 2 * room.outward;
    node.radii += growth / 2 * (isSheet ? Vec2::Ones() : Vec2(shares + kWidening * (Vec2::Ones() - shares)));
}

}  // namespace

void growToSkin(const TriangleTree& skin, double margin, double mostGrowth, std::span<MuscleLayout> layouts) {
    constexpr int kRounds = 3;
    constexpr int kSmoothings = 2;
    constexpr double kMostThickening = 2;    // over a node's own half-thickness, in all rounds
    constexpr double kStoutest = 0.09;       // a slender muscle's half-thickness over its length; more makes a ball
    constexpr double kStoutestSheet = 0.15;  // likewise, of each fibre
    constexpr double kCoverTolerance = 0.3;  // of the gap, that a neighbour may stand higher by
    for (int round = 0; round < kRounds && mostGrowth > 0; ++round) {
        std::vector<TubeSection> sections;
        std::vector<TubeRange> tubes;
        for (int m = 0; m < count(layouts); ++m) {
            for (const Fibre& fibre : layouts[m].fibres) {
                tubes.push_back({m, count(sections), count(fibre)});
                std::ranges::copy(sectionsOf(fibre), std::back_inserter(sections));
            }
        }
        std::vector<Headroom> rooms(sections.size());
        std::vector<Vec3f> above(sections.size());
        std::vector<Vec3f> normals(sections.size());
#pragma omp parallel for
        for (int s = 0; s < count(sections); ++s) {
            const SurfaceHit hit = skin.nearest(sections[s].centre);
            rooms[s] = {hit.normal.cast<double>(), -hit.distance - sections[s].reachAlong(hit.normal)};
            above[s] = hit.position;
            normals[s] = hit.normal;
        }
        const AnatomyShapes shapes{sections, tubes, {}, {}};
        AnatomyDistances nearest;
        AnatomyProbe(above, normals, shapes, static_cast<float>(4 * mostGrowth + margin), static_cast<float>(margin))
            .measure(above, shapes, nearest);

        for (int first = 0; MuscleLayout & layout : layouts) {
            for (Fibre& fibre : layout.fibres) {
                std::vector<double> limits;
                const double stoutest = (layout.fibres.size() > 1 ? kStoutestSheet : kStoutest) * pathLength(fibre);
                for (int s = first; const LayoutNode& node : fibre) {
                    const double room = std::min<double>(rooms[s].gap, nearest.toMuscle[s]) - margin;
                    const double exposure = smoothstep(2 * kCoverTolerance, kCoverTolerance,
                                                       1 - nearest.toMuscle[s] / std::max(rooms[s].gap, 1e-9));
                    const double thickness = node.radii.minCoeff();
                    const double most =
                        std::min({mostGrowth, kMostThickening * thickness, std::max(4 * (stoutest - thickness), 0.0)}) /
                        kRounds;
                    limits.push_back(node.belly * exposure * std::clamp(room, 0.0, most));
                    ++s;
                }
                std::vector<double> growths = limits;
                for (int pass = 0; pass < kSmoothings; ++pass) {
                    const std::vector<double> before = growths;
                    for (int i = 1; i + 1 < count(fibre); ++i)
                        growths[i] = (before[i - 1] + 2 * before[i] + before[i + 1]) / 4;
                }
                for (int i = 0; i < count(fibre); ++i, ++first)
                    thicken(sections[first], rooms[first], std::clamp(rooms[first].gap - margin, 0.0, growths[i]),
                            layout.fibres.size() > 1, fibre[i]);
            }
        }
    }
}

void drapeOver(const TriangleTree& skin, std::span<const std::vector<TubeSection>> beds, double gap,
               MuscleLayout& sheet) {
    constexpr int kRounds = 3;
    constexpr double kFarthest = 0.15;  // of its length; a bed farther under it is not its own
    std::vector<TubeSection> sections;
    std::vector<TubeRange> tubes;
    for (const std::vector<TubeSection>& bed : beds) {
        tubes.push_back({count(tubes), count(sections), count(bed)});
        std::ranges::copy(bed, std::back_inserter(sections));
    }
    const AnatomyShapes shapes{sections, tubes, {}, {}};
    for (Fibre& fibre : sheet.fibres) {
        std::vector<Vec3f> points;
        std::vector<Vec3f> normals;
        for (const LayoutNode& node : fibre)
            normals.push_back(skin.nearest(points.emplace_back(node.position.cast<float>())).normal);
        const auto reach = static_cast<float>(kFarthest * pathLength(fibre));
        const AnatomyProbe probe(points, normals, shapes, reach, reach);
        AnatomyDistances distances;
        for (int round = 0; round < kRounds; ++round) {
            probe.measure(points, shapes, distances);
            for (int i = 0; i < count(fibre); ++i) {
                const double above = distances.toMuscle[i] - fibre[i].radii.y() - gap;
                if (distances.toMuscle[i] < reach) points[i] -= static_cast<float>(above) * normals[i];
                fibre[i].position = points[i].cast<double>();
            }
        }
    }
}

void fairMuscle(MuscleLayout& layout) {
    constexpr int kFairings = 12;
    constexpr double kStep = 1 / 16.0;  // takes out a zigzag in one pass
    for (Fibre& fibre : layout.fibres) {
        using Course = Eigen::Matrix<double, 5, 1>;
        std::vector<Course> shapes;
        for (const LayoutNode& node : fibre) shapes.emplace_back() << node.position, node.radii;
        for (int pass = 0; pass < (layout.fibres.size() == 1 ? kFairings : kFairings / 4); ++pass) {
            const std::vector<Course> before = shapes;
            for (int i = 1; i + 1 < count(fibre); ++i) {
                const double belly = std::min({fibre[i - 1].belly, fibre[i].belly, fibre[i + 1].belly});
                const Course bend = kStep * (before[i - 1] - 2 * before[i] + before[i + 1]);
                Course held = bend * belly;
                held.head<3>() = bend.head<3>() * std::max(belly, fibre[i].belly);
                shapes[i] += 2 * held;
                for (const int k : {i - 1, i + 1})
                    if (k > 0 && k + 1 < count(fibre)) shapes[k] -= held;
            }
        }
        for (int i = 0; i < count(fibre); ++i) {
            fibre[i].position = shapes[i].head<3>();
            fibre[i].radii = shapes[i].tail<2>().cwiseMax(fibre[i].radii / 2);
        }
    }
}

}  // namespace sinew
