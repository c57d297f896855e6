#include <fstream>

#include "tests/bench/race.hpp"

namespace sinew {
namespace {

Vec3f vectorOf(const nlohmann::json& xyz) { return {xyz[0].get<float>(), xyz[1].get<float>(), xyz[2].get<float>()}; }

/// The scene's points in the cloth's order: the free ones, with neighbours together, then the pinned.
struct SkinTube {
    TriangleMesh mesh;
    std::vector<int> order;
    int freeCount;

    explicit SkinTube(const nlohmann::json& scene) {
        std::vector<Vec3f> points;
        for (const nlohmann::json& point : scene["points"]) points.push_back(vectorOf(point));
        const std::vector<int> pinned = scene["pinned"];
        for (int p = 0; p < count(points); ++p)
            if (!std::ranges::binary_search(pinned, p)) order.push_back(p);
        freeCount = count(order);
        sortInSpace(order, points);
        order.insert(order.end(), pinned.begin(), pinned.end());
        std::vector<int> numbers(order.size());
        for (const int p : order) {
            numbers[p] = count(mesh.points);
            mesh.points.push_back(points[p]);
        }
        for (const std::array<int, 4> quad : scene["quads"])
            for (const int k : {1, 2})
                mesh.triangles.push_back({numbers[quad[0]], numbers[quad[k]], numbers[quad[k + 1]]});
    }
};

}  // namespace

nlohmann::json raceTube(const Path& sceneFile, const Path& pointsFile) {
    const nlohmann::json scene = nlohmann::json::parse(std::ifstream(sceneFile));
    const SkinTube tube(scene);
    const Cloth cloth = makeCloth(tube.mesh, tube.freeCount);
    const SceneSettings settings = Actor().settings();
    std::vector<ClothAnchor> anchors(cloth.blocks.size());
    for (int b = 0; b < count(anchors); ++b) {
        anchors[b].material = {.massPerArea = scene["point_mass"].get<float>() / cloth.area(0),
                               .springStiffness = static_cast<float>(settings.skinStiffness),
                               .bendingStiffness = static_cast<float>(0.02 * settings.skinBending),
                               .normalAttachment = 1.5e5F,
                               .tangentAttachment = 1.5e4F,
                               .dampingRatio = static_cast<float>(settings.skinDamping),
                               .slideLimit = static_cast<float>(settings.skinSliding)};
        anchors[b].position = blockOf(tube.mesh.points, b);
        anchors[b].normal = anchors[b].position.across({1, 0, 0}).normalized();
        anchors[b].load = {0, -kGravity, 0};
    }
    std::vector<TubeSection> capsules;  // two sections each, by frame
    const Vec3f half = Vec3f::UnitX() * scene["capsule_segment"].get<float>() / 2;
    for (const nlohmann::json& centres : scene["capsule_centres"])
        for (const nlohmann::json& centre : centres)
            for (const float side : {-1.0F, 1.0F})
                capsules.push_back({.centre = vectorOf(centre) + side * half,
                                    .radii = Vec2f::Constant(scene["capsule_radius"].get<float>())});
    const int perFrame = count(capsules) / (kRaceFrames + 1);

    const auto sweeps = settings.skinSweeps;
    std::vector frames(kRaceFrames, std::vector<Vec3fs>(anchors.size()));
    ClothSolver solver;
    const double time = bestMilliseconds([&] {
        ClothState state = restOnAnchors(anchors);
        for (int frame = 1; frame <= kRaceFrames; ++frame) {
            parallelFor(count(anchors), [&](int b) {
                const Vec3fs points = anchors[b].position + state[b].offset;
                Ints nearest = 0;
                Floats least = 1e9F;
                for (int s = frame * perFrame; s < (frame + 1) * perFrame; s += 2) {
                    const Floats apart = (points - Vec3fs::all(capsules[s].centre + half)).squaredNorm();
                    nearest = select(apart < least, Ints(s), nearest);
                    least = min(least, apart);
                }
                const TubeDistance hit = tubeDistance(capsules, {nearest, nearest, nearest}, points);
                anchors[b].wall = {hit.normal, hit.normal.dot(state[b].offset) - hit.distance};
            });
            solver.step(cloth, anchors, {TimeScheme::Bdf2, 1.0 / kRaceFps}, sweeps, state);
            for (int b = 0; b < count(anchors); ++b) frames[frame - 1][b] = anchors[b].position + state[b].offset;
        }
    });

    std::ofstream file(pointsFile, std::ios::binary);
    std::vector<Vec3f> points(tube.order.size());
    for (const std::vector<Vec3fs>& blocks : frames) {
        for (int i = 0; i < count(points); ++i) points[tube.order[i]] = blocks[i / kBlock][i % kBlock];
        file.write(reinterpret_cast<const char*>(points.data()),
                   static_cast<std::streamsize>(points.size() * sizeof(Vec3f)));
    }
    return {{"ms", time / kRaceFrames},
            {"settings", fmt::format("1 step a frame, {} sweeps, held by fascia as skin is", sweeps)}};
}

}  // namespace sinew
