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
DrapeModel skirtOf(const nlohmann::json& scene, bool meetsItself, int guides) {
    constexpr int kGuidePoints = 12;
    DrapeModel model;
    model.addCloth(quadMeshOf(scene), {0.16F, 100, 20, 3.5e-5F});
    model.layerReach = meetsItself ? 0.015F : 0;
    model.layerGap = 0.004F;
    const int around = count(scene["pinned"]);
    for (int p = 0; p < count(model.particles); ++p)
        model.particles[p] = {.rest = model.particles[p].rest,
                              .mass = model.particles[p].mass,
                              .isHeld = p < around,
                              .thickness = 0.0025F,
                              .friction = 0.25F,
                              .drag = 1,
                              .damping = 4,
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
    model.tether();
    return model;
}

}  // namespace

nlohmann::json raceGarment(const Path& sceneFile, const Path& pointsFile) {
    const nlohmann::json scene = nlohmann::json::parse(std::ifstream(sceneFile));
    std::vector<std::vector<Vec3f>> legs;
    for (int frame = 0; frame <= kRaceFrames; ++frame) legs.push_back(legsAt(scene, frame).points);
    const ContactBody body(legsAt(scene, 0), 0.02F);
    std::vector<Vec3f> frames;
    const auto timeWith = [&](bool meetsItself, int guides) {
        const DrapeSystem system(skirtOf(scene, meetsItself, guides));
        DrapeWearer wearer{.turns = std::vector(system.slots.size(), Quatf::Identity())};
        for (const DrapeParticle& particle : system.model.particles) wearer.goals.push_back(particle.rest);
        const auto run = [&] {
            Draper draper;
            wearer.body = legs[0];
            draper.reset(system, &body, wearer, Vec3f::Zero());
            frames.clear();
            for (int frame = 1; frame <= kRaceFrames; ++frame) {
                wearer.body = legs[frame];
                draper.step(system, &body, wearer, 1.0F / kRaceFps);
                frames.insert(frames.end(), draper.positions.begin(), draper.positions.end());
            }
        };
        return bestMilliseconds(run) / kRaceFrames;
    };
    const double withHair = timeWith(true, 300);
    const double meetingItself = timeWith(true, 0);
    const double alone = timeWith(false, 0);
    OutputSet outputs;
    OutputFile file(outputs.stage(pointsFile));
    file.write(bytesOf(frames));
    file.close();
    outputs.commit();
    return {{"ms", alone},
            {"settings", fmt::format("no self-collision; {:.1f} ms with it, and {:.1f} with 300 guides of hair too",
                                     meetingItself, withHair)}};
}

}  // namespace sinew
