/// bullet_garment ITERATIONS SCENE POINTS: the skirt as a Bullet soft body. See garment.py for both files.
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <deque>
#include <fstream>
#include <nlohmann/json.hpp>

namespace {

using Json = nlohmann::json;

// The quickest found that keep the skirt outside the legs.
constexpr int kSubsteps = 8;
constexpr float kMargin = 0.005F;  ///< [m]
constexpr float kVoxel = 0.01F;    ///< of the legs' distance field [m]; coarser ones let points in

btVector3 vectorOf(const Json& xyz) { return {xyz[0].get<float>(), xyz[1].get<float>(), xyz[2].get<float>()}; }

/// Only the quads' edges are linked. Diagonals and faces cost time, and the contact of points does without them.
void makeSkirt(const Json& scene, btSoftBody& skirt) {
    skirt.getCollisionShape()->setMargin(kMargin);
    for (const Json& point : scene["points"]) skirt.appendNode(vectorOf(point), scene["point_mass"]);
    for (const int point : scene["pinned"]) skirt.setMass(point, 0);
    for (const Json& quad : scene["quads"])
        for (const int corner : {1, 3}) skirt.appendLink(quad[0].get<int>(), quad[corner].get<int>());
    skirt.randomizeConstraints();
    skirt.m_cfg.collisions = btSoftBody::fCollision::SDF_RS;
    skirt.m_cfg.kKHR = 1;     // hardness of contact with kinematic bodies
    skirt.m_cfg.kDF = 0.3F;   // friction
    skirt.m_cfg.kDP = 0.01F;  // share of the velocity lost in a step
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        fmt::print(stderr, "Usage: bullet_garment ITERATIONS SCENE POINTS\n");
        return 1;
    }
    const int iterations = std::stoi(argv[1]);  // the skirt is only as stiff as these make it
    const Json scene = Json::parse(std::ifstream(argv[2]));
    const Json& angles = scene["leg_angles"];
    const auto placeOf = [&](std::size_t leg, float angle) {
        return btTransform({{1, 0, 0}, angle}, vectorOf(scene["hips"][leg])) *
               btTransform(btQuaternion::getIdentity(), {0, -scene["leg"]["length"].get<float>() / 2, 0});
    };

    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btCapsuleShape shape(scene["leg"]["radius"], scene["leg"]["length"]);
    std::deque<btRigidBody> legs;  // must outlive the world
    btSoftRigidDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.getWorldInfo().m_gravity = {0, -scene["gravity"].get<float>(), 0};
    world.getWorldInfo().m_sparsesdf.setDefaultVoxelsz(kVoxel);
    world.getWorldInfo().m_sparsesdf.Reset();
    for (std::size_t k = 0; k < angles[0].size(); ++k) {
        btRigidBody& leg = legs.emplace_back(0, nullptr, &shape);
        leg.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        leg.setActivationState(DISABLE_DEACTIVATION);
        leg.setWorldTransform(placeOf(k, 0));
        leg.setInterpolationWorldTransform(leg.getWorldTransform());
        world.addRigidBody(&leg);
    }
    btSoftBody skirt(&world.getWorldInfo(), 0, nullptr, nullptr);
    makeSkirt(scene, skirt);
    skirt.m_cfg.piterations = iterations;
    world.addSoftBody(&skirt);

    std::ofstream points(argv[3], std::ios::binary);
    const float step = 1 / (scene["fps"].get<float>() * kSubsteps);
    std::clock_t ticks = 0;
    for (std::size_t frame = 1; frame < angles.size(); ++frame) {
        const std::clock_t start = std::clock();
        for (int substep = 1; substep <= kSubsteps; ++substep) {
            const float share = static_cast<float>(substep) / kSubsteps;
            for (std::size_t k = 0; k < legs.size(); ++k)
                legs[k].setWorldTransform(
                    placeOf(k, std::lerp(angles[frame - 1][k].get<float>(), angles[frame][k].get<float>(), share)));
            world.stepSimulation(step, 0);
        }
        ticks += std::clock() - start;
        for (int i = 0; i < skirt.m_nodes.size(); ++i)
            points.write(reinterpret_cast<const char*>(skirt.m_nodes[i].m_x.m_floats), 3 * sizeof(float));
    }
    world.removeSoftBody(&skirt);

    const Json figures = {
        {"ms", 1e3 * ticks / CLOCKS_PER_SEC / (angles.size() - 1)},
        {"settings", fmt::format("{} steps a frame of {} iterations, {:g} mm margin, no shear or bending", kSubsteps,
                                 iterations, 1e3 * kMargin)},
        {"version", fmt::format("{}.{}", btGetVersion() / 100, btGetVersion() % 100)}};
    fmt::print("{}\n", figures.dump());
}
