#include "solvers/garment/draper.hpp"

namespace sinew {
namespace {

/// Of a block, once its walls are found.
float nextAgitation(float last, const BlockDrive& drive, const BlockWalls& walls, const Vec3f& originVelocity,
                    float least, float duration) {
    constexpr float kFading = 4;  // [1/s]
    const Vec3fs carried = Vec3fs::all(originVelocity);
    Floats squared = (drive.goalVelocity + carried).squaredNorm();
    for (const WallBlock& wall : std::span(walls.walls).first(walls.size))
        squared = max(squared, select(wall.normal.squaredNorm() > 0, (wall.velocity + carried).squaredNorm(), 0));
    return std::min(std::max({last / (1 + kFading * duration), std::sqrt(-(-squared).least()), least}), kFullAgitation);
}

/// By lane, that of its slot's block, over kFullAgitation.
Floats agitationAt(const DrapeStage& stage, const LaneSlots& slots) {
    return Floats::of([&](int lane) {
        return stage.agitations[std::min<size_t>(slots[lane] / kBlock, stage.agitations.size() - 1)] / kFullAgitation;
    });
}

void addObstacles(const DrapeSystem& system, int b, const Vec3fs& place, std::span<const DrapeObstacle> obstacles,
                  const Vec3f& originVelocity, float agitation, BlockWalls& walls) {
    const ParticleBlock& block = system.blocks[b];
    const auto at = [&](int lane) -> const DrapeObstacle& { return obstacles[system.particles[b * kBlock + lane]]; };
    const Vec3fs normal = Vec3fs::of([&](int lane) { return at(lane).normal; });
    const Floats::Mask touches = (normal.squaredNorm() > 0) & (block.inverseMass > 0);
    if (!any(touches)) return;
    const Floats thickness = max(block.thickness, 0);
    const Floats under = thickness - Floats::of([&](int lane) { return at(lane).distance; });
    const Vec3fs velocity = Vec3fs::of([&](int lane) { return at(lane).velocity; }) - Vec3fs::all(originVelocity);
    walls.walls[walls.size++] = {select(touches, normal, Vec3fs::Zero()), velocity,
                                 select(touches, normal.dot(place) + under, -1),
                                 recoveryFrom(under, thickness, velocity, 0, agitation), 1};
}

/// Cloth that is folded double between two particles is longer there than their link, which must then give way: the
/// crease could otherwise neither roll along nor come undone. Returns the share of links that are overstrained.
float reviewLinks(const DrapeSystem& system, const DrapeState& state, std::span<Floats> firmness, DrapeStage& stage) {
    constexpr float kOverstrain = 0.044F;
    constexpr float kCreased = -0.2F;  // the cosine between its ends' normals
    constexpr float kDoubled = -0.8F;
    constexpr float kFirming = 400;  // [1/s] at full agitation, of a link that is no longer creased
    SlotField places(count(system.blocks));
    SlotField normals(count(system.blocks));
    stage.creases.clear();
    Floats overstrained = 0;
    inlined([&] {
        for (int b = 0; b < count(system.blocks); ++b) {
            places.setBlock(b, state.places[b]);
            if (b < system.clothBlocks) normals.setBlock(b, state.normals[b]);
        }
        for (int i = 0; i < count(system.links); ++i) {
            const auto& [a, b] = system.links[i].ends;
            const Floats ratio = (places.gather(a) - places.gather(b)).squaredNorm() / system.links[i].squaredLength;
            // Firming up costs no energy once the link is drawn out again.
            if (any(firmness[i] < 1))
                firmness[i] = select(ratio > 1 - 2 * system.links[i].squeeze, Floats(1),
                                     min(firmness[i] + kFirming * stage.duration * square(agitationAt(stage, a)), 1));
            if (const Floats flatness = normals.gather(a).dot(normals.gather(b)); any(flatness < kCreased)) {
                // A fold that was modelled is no crease.
                const auto atRest = [&](const LaneSlots& slots) {
                    return Vec3fs::of([&](int lane) {
                        return flatness[lane] < kCreased
                                   ? system.restNormals[slots[lane] / kBlock][slots[lane] % kBlock]
                                   : Vec3f::UnitY();
                    });
                };
                firmness[i] =
                    min(firmness[i], smoothstep(Floats(kDoubled), kCreased, flatness + 1 - atRest(a).dot(atRest(b))));
            }
            if (any(firmness[i] < 1))
                stage.creases.push_back({select(firmness[i] < 1, 0.1F * square(square(firmness[i])), 1), i});
            overstrained += select(ratio > 1 + 2 * kOverstrain, Floats(1), 0);
        }
    });
    return overstrained.sum() / static_cast<float>(std::max(count(system.model.links), 1));
}

/// A link's limits are as stiff as its ends' mass over the square of the step, so strained cloth takes shorter steps.
/// They lengthen again only while it moves, or it would pulse at rest.
float nextRefinement(float last, float overstrained, const DrapeState& state, float duration) {
    constexpr float kFinest = 4;
    constexpr float kCoarsening = 6;  // [1/s]
    Floats squared = 0;
    for (const Vec3fs& velocity : state.velocities) squared += velocity.squaredNorm();
    const float speed = std::sqrt(squared.sum() / static_cast<float>(kBlock * count(state.velocities)));
    return std::max(mix(1.0F, kFinest, smoothstep(0.01F, 0.04F, overstrained)),
                    last - kCoarsening * smoothstep(0.1F, 0.3F, speed) * duration);
}

}  // namespace

Draper::Posture Draper::postureOf(const DrapeSystem& system, const ContactBody* body, const DrapeWearer& wearer) {
    Posture posture{wearer.origin, {}, system.inSlots(wearer.goals), {}, {}, {}, wearer.turns};
    if (body != nullptr) posture.body = body->pose(wearer.body);
    for (std::vector<Vec3fs>* blocks : {&posture.anchors, &posture.lifts, &posture.outwards})
        blocks->resize(system.blocks.size());
    inlined([&] {
        for (int b = 0; b < count(system.blocks); ++b) {
            const Vec4fs fours = gatherFours(
                [&](int lane) { return wearer.turns[system.particles[b * kBlock + lane]].coeffs().data(); });
            const Quatfs turn{fours.xyz, fours.w};
            posture.anchors[b] = gather(wearer.goals, system.blocks[b].anchor);
            posture.lifts[b] = turn * system.blocks[b].lift;
            posture.outwards[b] = turn * system.blocks[b].outward;
        }
    });
    return posture;
}

void Draper::reset(const DrapeSystem& system, const ContactBody* body, const DrapeWearer& wearer,
                   const Vec3f& velocity) {
    constexpr float kDeepest = 8;  // the body's spacings, that a particle may start inside it
    *this = {};
    last_ = postureOf(system, body, wearer);
    velocity_ = velocity;
    agitations_.assign(system.blocks.size(), kFullAgitation);
    firmness_.assign(system.links.size(), 1);
    state_.places = last_.goals;
    state_.normals = state_.velocities = std::vector(system.blocks.size(), Vec3fs::Zero());
    depths_.assign(system.blocks.size(), body != nullptr ? kDeepest * body->spacing : 0);
    positions = wearer.goals;
    frames = wearer.turns;
    orient(system, last_, 0);
    for (const RodBendBatch& batch : system.rodBends) rodRests_.push_back(batch.rest);
}

/// A rod's frames are carried from its root without twist.
void Draper::orient(const DrapeSystem& system, const Posture& next, float share) {
    system.fromSlots(state_.places, positions);
    PointField cloth;
    cloth.resize(system.clothBlocks);
    inlined([&] {
        for (int b = 0; b < system.clothBlocks; ++b) cloth.setBlock(b, state_.places[b]);
        for (int b = 0; b < system.clothBlocks; ++b) state_.normals[b] = system.fans.areaNormals(cloth, b).normalized();
    });
    const std::vector<DrapeParticle>& particles = system.model.particles;
#pragma omp parallel for if (system.model.rods.size() > 32)
    for (int rod = 0; rod < count(system.model.rods); ++rod) {
        const auto [first, end] = system.model.rods[rod];
        for (int p = first; p < end; ++p) {
            const int before = std::max(p - 1, first);
            const int after = std::min(p + 1, end - 1);
            const Vec3f tangent = (positions[after] - positions[before]).normalized();
            state_.normals[system.slots[p] / kBlock].set(system.slots[p] % kBlock, tangent);
            if (p == first || particles[p].isHeld) {
                const Vec4f from = last_.turns[p].coeffs() * std::copysign(1.0F, last_.turns[p].dot(next.turns[p]));
                frames[p] = Quatf(mix(from, next.turns[p].coeffs(), share).normalized());
                continue;
            }
            const Vec3f carried = frames[before] * (particles[after].rest - particles[before].rest).normalized();
            const Vec3f axis = carried.cross(tangent);
            frames[p] = Quatf(std::max(1 + carried.dot(tangent), 0.1F), axis.x(), axis.y(), axis.z()).normalized() *
                        frames[before];
        }
    }
}

void Draper::drive(const DrapeSystem& system, const Posture& next, float share, float duration,
                   DrapeStage& stage) const {
    constexpr float kFastest = 5;  // [m/s] at which a particle is taken to stray
    const float middle = share + stage.duration / duration / 2;
    stage.drives.resize(system.blocks.size());
    inlined([&] {
        for (int b = 0; b < count(system.blocks); ++b) {
            const Vec3fs goal = mix(last_.goals[b], next.goals[b], share);
            stage.drives[b] = {
                goal,
                (next.goals[b] - last_.goals[b]) * (1 / duration),
                mix(last_.anchors[b], next.anchors[b], share),
                (next.anchors[b] - last_.anchors[b]) * (1 / duration),
                mix(last_.lifts[b], next.lifts[b], middle) - Vec3fs{0, kGravity, 0},
                any((state_.places[b] - goal).norm() + kFastest * stage.duration > system.blocks[b].reach)};
        }
    });
}

/// Frames that are carried without twist leave out a torque, so a curved rod whose rest bends always kept up with them
/// would flutter.
void Draper::turnRodRests(const DrapeSystem& system, const Posture& next, float share, DrapeStage& stage) {
    constexpr float kCatchingUp = 200;  // [1/s] at full agitation
    stage.rodRests.resize(system.rodBends.size());
    inlined([&] {
        for (int i = 0; i < count(system.rodBends); ++i) {
            const RodBendBatch& batch = system.rodBends[i];
            const auto atMiddles = [&](std::span<const Quatf> turns) -> Quatfs {
                const Vec4fs turn = gatherFours([&](int lane) {
                    const unsigned slot = std::min<unsigned>(batch.slots[1][lane], system.particles.size() - 1);
                    return turns[system.particles[slot]].coeffs().data();
                });
                return {turn.xyz, turn.w};
            };
            const Quatfs goal = atMiddles(last_.turns).towards(atMiddles(next.turns), share);
            const Vec3fs carried = goal.conjugate() * (atMiddles(frames) * batch.rest);
            rodRests_[i] +=
                (carried - rodRests_[i]) * min(kCatchingUp * stage.duration * agitationAt(stage, batch.slots[1]), 1);
            stage.rodRests[i] = goal * rodRests_[i];
        }
    });
}

void Draper::addBodyWalls(const DrapeSystem& system, const ContactBody& body, const Posture& next, float share,
                          float duration, BodyStage& posed, DrapeStage& stage) {
    const auto probeOf = [&](int b) -> BodyStage::Probe {
        return {state_.places[b], state_.velocities[b], mix(last_.outwards[b], next.outwards[b], share), depths_[b],
                agitations_[b]};
    };
    Floats reach = 0;
    inlined([&] {
        for (int b = 0; b < count(depths_); ++b)
            reach = max(reach, BodyStage::reachOf(body, system.blocks[b], probeOf(b), stage.duration));
    });
    posed.set(body, last_.body, next.body, share, duration, stage.duration,
              regionAround(state_.places, -(-reach).least()));
#pragma omp parallel for schedule(dynamic, 16)
    for (int b = 0; b < count(depths_); ++b) depths_[b] = -posed.addWalls(system.blocks[b], probeOf(b), stage.walls[b]);
}

void Draper::step(const DrapeSystem& system, const ContactBody* body, const DrapeWearer& wearer, float duration,
                  const Surround& surround) {
    if (system.blocks.empty()) return;
    Posture next = postureOf(system, body, wearer);
    const Vec3f velocity = ((next.origin - last_.origin) / duration).cast<float>();
    for (Vec3fs& own : state_.velocities) own += Vec3fs::all(velocity_ - velocity);
    velocity_ = velocity;

    // Taut cloth slides fast, and soon leaves its planes behind.
    const float stageRate = refinement_ > 1.5F ? 192 : 96;  // [Hz]
    const int stages = std::max(static_cast<int>(std::ceil(stageRate * duration - 0.01F)), 1);
    DrapeStage stage;
    stage.duration = duration / static_cast<float>(stages);
    stage.walls.resize(system.blocks.size());
    BodyStage posed;
    for (int s = 0; s < stages; ++s) {
        const float share = static_cast<float>(s) / static_cast<float>(stages);
        const DrapeSurroundings around =
            surround ? surround(share, mix(last_.origin, next.origin, share), positions) : DrapeSurroundings();
        stage.wind = around.wind - velocity;
        stage.calming = around.calming;
        drive(system, next, share, duration, stage);
        for (int b = 0; b < count(stage.walls); ++b) {
            stage.walls[b].size = 0;
            if (!around.obstacles.empty())
                addObstacles(system, b, state_.places[b], around.obstacles, velocity, agitations_[b], stage.walls[b]);
        }
        if (body != nullptr) addBodyWalls(system, *body, next, share, duration, posed, stage);
        for (int b = 0; b < count(agitations_); ++b)
            agitations_[b] = nextAgitation(agitations_[b], stage.drives[b], stage.walls[b], velocity, around.agitation,
                                           stage.duration);
        stage.agitations = agitations_;
        turnRodRests(system, next, share, stage);
        stage.pairs = layers_.findPairs(system, state_.places, state_.normals, stage.duration);
        const float overstrained = reviewLinks(system, state_, firmness_, stage);
        stage.refinement = refinement_ = nextRefinement(refinement_, overstrained, state_, stage.duration);
        stepDrape(system, stage, state_);
        orient(system, next, static_cast<float>(s + 1) / static_cast<float>(stages));
    }
    last_ = std::move(next);
}

}  // namespace sinew
