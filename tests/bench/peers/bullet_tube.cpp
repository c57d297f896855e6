/// bullet_tube ITERATIONS SCENE POINTS: the skin tube as a Bullet soft body. See tube.py for both files.
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include <ctime>
#include <deque>
#include <fstream>
#include <nlohmann/json.hpp>

namespace {

using Json = nlohmann::json;

// The quickest found that keep the skin outside the capsules.
constexpr int kSubsteps = 4;
constexpr float kMargin = 0.005F;  ///< [m], half of the gap at rest
constexpr float kVoxel = 0.01F;    ///< of the capsules' distance field [m]; coarser ones let points in

btVector3 vectorOf(const Json& xyz) { return {xyz[0].get<float>(), xyz[1].get<float>(), xyz[2].get<float>()}; }

/// Only the quads' edges are linked. Diagonals and faces cost time, and the contact of points does without them.
void makeSkin(const Json& scene, btSoftBody& skin) {
    skin.getCollisionShape()->setMargin(kMargin);
    for (const Json& point : scene["points"]) skin.appendNode(vectorOf(point), scene["point_mass"]);
    for (const int point : scene["pinned"]) skin.setMass(point, 0);
    for (const Json& quad : scene["quads"])
        for (const int corner : {1, 3}) skin.appendLink(quad[0].get<int>(), quad[corner].get<int>());
    skin.randomizeConstraints();
    skin.m_cfg.collisions = btSoftBody::fCollision::SDF_RS;
    skin.m_cfg.kKHR = 1;    // hardness of contact with kinematic bodies
    skin.m_cfg.kDF = 1;     // friction
    skin.m_cfg.kDP = 0.1F;  // share of the velocity lost in a step
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        fmt::print(stderr, "Usage: bullet_tube ITERATIONS SCENE POINTS\n");
        return 1;
    }
    const int iterations = std::stoi(argv[1]);  // the skin is only as stiff as these make it
    const Json scene = Json::parse(std::ifstream(argv[2]));
    const Json& centres = scene["capsule_centres"];

    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btCapsuleShapeX shape(scene["capsule_radius"], scene["capsule_segment"]);
    std::deque<btRigidBody> capsules;  // must outlive the world
    btSoftRigidDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.getWorldInfo().m_gravity = {0, -scene["gravity"].get<float>(), 0};
    world.getWorldInfo().m_sparsesdf.setDefaultVoxelsz(kVoxel);
    world.getWorldInfo().m_sparsesdf.Reset();
    for (const Json& centre : centres[0]) {
        btRigidBody& capsule = capsules.emplace_back(0, nullptr, &shape);
        capsule.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        capsule.setActivationState(DISABLE_DEACTIVATION);
        capsule.getWorldTransform().setOrigin(vectorOf(centre));
        capsule.setInterpolationWorldTransform(capsule.getWorldTransform());
        world.addRigidBody(&capsule);
    }
    btSoftBody skin(&world.getWorldInfo(), 0, nullptr, nullptr);
    makeSkin(scene, skin);
    skin.m_cfg.piterations = iterations;
    world.addSoftBody(&skin);

    std::ofstream points(argv[3], std::ios::binary);
    const float step = 1 / (scene["fps"].get<float>() * kSubsteps);
    std::clock_t ticks = 0;
    for (std::size_t frame = 1; frame < centres.size(); ++frame) {
        const std::clock_t start = std::clock();
        for (int substep = 1; substep <= kSubsteps; ++substep) {
            const float share = static_cast<float>(substep) / kSubsteps;
            for (std::size_t k = 0; k < capsules.size(); ++k)
                capsules[k].getWorldTransform().setOrigin(
                    lerp(vectorOf(centres[frame - 1][k]), vectorOf(centres[frame][k]), share));
            world.stepSimulation(step, 0);
        }
        ticks += std::clock() - start;
        for (int i = 0; i < skin.m_nodes.size(); ++i)
            points.write(reinterpret_cast<const char*>(skin.m_nodes[i].m_x.m_floats), 3 * sizeof(float));
    }
    world.removeSoftBody(&skin);

    const Json figures = {
        {"ms", 1e3 * ticks / CLOCKS_PER_SEC / (centres.size() - 1)},
        {"settings", fmt::format("{} steps a frame of {} iterations, {:g} mm margin, no shear or bending", kSubsteps,
                                 iterations, 1e3 * kMargin)},
        {"version", fmt::format("{}.{}", btGetVersion() / 100, btGetVersion() % 100)}};
    fmt::print("{}\n", figures.dump());
}
