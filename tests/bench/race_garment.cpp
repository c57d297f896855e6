#include <fstream>

#include "engine/core/bytes.hpp"
#include "solvers/garment/draper.hpp"
#include "tests/bench/race.hpp"

namespace sinew {
namespace {

TriangleMesh quadMeshOf(const nlohmann::json& json) {
    TriangleMesh mesh;
    for (const std::array<float, 3> point : json["points"]) mesh.points.emplace_back(point.data());
    for (const std::array<int, 4> quad : json["quads"])
        mesh.triangles.insert(mesh.triangles.end(), {{quad[0], quad[1], quad[2]}, {quad[0], quad[2], quad[3]}});
    return mesh;
}

TriangleMesh legsAt(const nlohmann::json& scene, int frame) {
    TriangleMesh legs;
    for (int k = 0; k < 2; ++k) {
        TriangleMesh leg = quadMeshOf(scene["leg"]);
        const Quatf turn(Eigen::AngleAxisf(scene["leg_angles"][frame][k].get<float>(), Vec3f::UnitX()));
        for (Vec3f& point : leg.points)
            point = turn * point + Vec3f(scene["hips"][k].get<std::array<float, 3>>().data());
        append(leg, legs);
    }
    return legs;
}

/// Cotton, as a character's is. The guides hang around it from a ring over its waist.
DrapeModel skirtOf(const nlohmann::json& scene, int guides) {
    constexpr int kGuidePoints = 12;
    DrapeModel model;
    model.addCloth(quadMeshOf(scene), {0.16F, 1500, 40, 2e-5F});
    const int around = count(scene["pinned"]);
    for (int p = 0; p < count(model.particles); ++p)
        model.particles[p] = {.rest = model.particles[p].rest,
                              .mass = model.particles[p].mass,
                              .isHeld = p < around,
                              .anchor = p % around,
                              .thickness = 0.005F,
                              .friction = 0.3F,
                              .drag = 1,
                              .damping = 2.5F,
                              .lift = 0};
    for (int g = 0; g < guides; ++g) {
        const double angle = 2 * kPi * g / guides;
        std::vector<Vec3f> points(kGuidePoints);
        for (int i = 0; i < kGuidePoints; ++i)
            points[i] = Vec3(0.3 * std::cos(angle), 0.1 - 0.025 * i, 0.3 * std::sin(angle)).cast<float>();
        model.addRod(points, 0.02F, 4e-4F);
        for (int i = 0; i < kGuidePoints; ++i) {
            DrapeParticle& particle = model.particles.end()[i - kGuidePoints];
            particle.isHeld = i < 2;
            particle.layer = 1;
        }
    }
    return model;
}

}  // namespace

nlohmann::json raceGarment(const Path& sceneFile, const Path& pointsFile) {
    const nlohmann::json scene = nlohmann::json::parse(std::ifstream(sceneFile));
    std::vector<std::vector<Vec3f>> legs;
    for (int frame = 0; frame <= kRaceFrames; ++frame) legs.push_back(legsAt(scene, frame).points);
    const ContactBody body(legsAt(scene, 0));
    std::vector<Vec3f> frames;
    const auto timeWith = [&](int guides) {
        const std::shared_ptr<const DrapeSystem> system = makeDrapeSystem(skirtOf(scene, guides));
        DrapeWearer from{legs[0], {}, std::vector(modelOf(*system).particles.size(), Quatf::Identity())};
        for (const DrapeParticle& particle : modelOf(*system).particles) from.goals.push_back(particle.rest);
        DrapeWearer to = from;
        return bestMilliseconds([&] {
                   Draper draper;
                   draper.solver.reset(*system, from.goals, from.turns, Vec3f::Zero());
                   frames.clear();
                   for (int frame = 1; frame <= kRaceFrames; ++frame) {
                       from.body = legs[frame - 1];
                       to.body = legs[frame];
                       draper.step(*system, &body, from, to, {1.0F / kRaceFps, 0.015F, 0.004F},
                                   [](float, DrapeStage&) {});
                       frames.insert(frames.end(), draper.solver.positions.begin(), draper.solver.positions.end());
                   }
               }) /
               kRaceFrames;
    };
    const double withHair = timeWith(300);
    const double alone = timeWith(0);
    OutputSet outputs;
    OutputFile file(outputs.stage(pointsFile));
    file.write(bytesOf(frames));
    file.close();
    outputs.commit();
    return {{"ms", alone},
            {"settings", fmt::format("defaults, with self-collision; {:.1f} ms with 300 guides of hair", withHair)}};
}

}  // namespace sinew
