#include "solvers/garment/drape_solver.hpp"

namespace sinew {
namespace {

// The hardest pushes of what gives way [m/s^2].
constexpr float kBrushingPush = 30 * kGravity;
constexpr float kHangPush = 1.5F * kGravity;
constexpr float kLayerPush = 40 * kGravity;

// Of a kick. Bending is taken that far past the middle of its steps, which damps its quickest modes.
constexpr float kBendingLead = 0.25F;

/// One stage's steps. Its kernels go block by block, and meet the links' in `points_`. A kick finds the forces that
/// the next few steps share. Applied all at once, they would shake the cloth, and friction would lose its hold.
class StageStepper {
public:
    StageStepper(const DrapeSystem& system, const DrapeStage& stage, DrapeState& state)
        : system_(system),
          stage_(stage),
          state_(state),
          kicks_(std::max(static_cast<int>(
                              std::ceil(stage.duration / (system.step * static_cast<float>(system.kickSteps)) - 0.01F)),
                          1)),
          kickTime_(stage.duration / static_cast<float>(kicks_)),
          kickSteps_(std::max(static_cast<int>(std::lround(stage.refinement * kickTime_ / system.step)), 1)),
          step_(kickTime_ / static_cast<float>(kickSteps_)),
          lead_(kBendingLead * kickTime_ + (kickTime_ - step_) / 2),
          falls_(system.blocks.size()),
          points_(count(system.blocks)),
          forces_(system.clothBlocks),
          starts_(count(system.blocks)) {}

    void run();

private:
    void evenVelocities();
    void addBending(int b);
    void kick(int b, float time);
    void bendRods(const RodBendBatch& batch, const Vec3fs& rest, const Floats& gain);
    void separate(const LayerPair& pair, float time);
    void restrain(int b, float time, Vec3fs& place) const;
    void wedge(int b, float time, Vec3fs& place) const;
    void finish(int b, float time, bool endsKick);

    const DrapeSystem& system_;
    const DrapeStage& stage_;
    DrapeState& state_;
    int kicks_;
    float kickTime_;  ///< [s]
    int kickSteps_;
    float step_;                 ///< [s]
    float lead_;                 ///< how far ahead bending is taken [s]
    std::vector<Vec3fs> falls_;  ///< by block: how far the kick's forces move it in a step [m]
    SlotField points_, forces_;
    SlotField starts_;  ///< where the step found the particles, if there are pairs
};

/// Yarns and hairs rub, so ripples die far sooner than a swing does.
void StageStepper::evenVelocities() {
    constexpr float kRubbing = 200;  // [1/s] at which a particle takes on its neighbours' velocity
    const float rubbed = kRubbing * stage_.duration;
    inlined([&] {
        for (int b = 0; b < system_.clothBlocks; ++b) points_.setBlock(b, state_.velocities[b]);
        for (int b = 0; b < system_.clothBlocks; ++b) {
            const std::span<const PatchColumn> ring = system_.patches[b];
            Vec3fs sum = Vec3fs::Zero();
            for (const PatchColumn& column : ring) sum += points_.gather(column.slots) - state_.velocities[b];
            state_.velocities[b] += sum * (rubbed / (1 + rubbed) / static_cast<float>(std::max(count(ring), 6)));
        }
        const int blocks = count(system_.blocks);
        for (int b = system_.clothBlocks; b < blocks; ++b) points_.setBlock(b, state_.velocities[b]);
        for (const RodBendBatch& batch : system_.rodBends) bendRods(batch, Vec3fs::Zero(), rubbed / (1 + rubbed));
        for (int b = system_.clothBlocks; b < blocks; ++b) state_.velocities[b] = points_.block(b);
    });
}

SINEW_INLINE void StageStepper::addBending(int b) {
    const std::span<const PatchColumn> columns = system_.patches[b];
    const Vec3fs centre = points_.block(b);
    Mat3fs moments = Mat3fs::outer(-state_.normals[b], system_.restCurvatures[b]);
    for (const PatchColumn& column : columns)
        moments += Mat3fs::outer(points_.gather(column.slots) - centre, column.weights);
    Vec3fs sum = Vec3fs::Zero();
    for (const PatchColumn& column : columns) {
        const Vec3fs push = moments * column.weights;
        forces_.add(column.slots, -push);
        sum += push;
    }
    forces_.setBlock(b, forces_.block(b) + sum);
}

SINEW_INLINE void StageStepper::kick(int b, float time) {
    constexpr float kCarried = 4;  // times the wind's drag: that of the air which travels with the body
    const ParticleBlock& block = system_.blocks[b];
    const BlockDrive& drive = stage_.drives[b];
    const Vec3fs& place = state_.places[b];
    Vec3fs velocity = state_.velocities[b];
    const Vec3fs air = Vec3fs::all(stage_.wind) - velocity;
    const Vec3fs head = state_.normals[b] * state_.normals[b].dot(air);
    const bool isCloth = b < system_.clothBlocks;
    const Vec3fs felt = isCloth ? head : air - head;
    const Floats catching = kickTime_ * block.drag * felt.norm();
    const Floats damping =
        kickTime_ * (block.damping + stage_.calming + kCarried * block.drag * (drive.goalVelocity - velocity).norm());
    velocity += felt * (catching / (1 + catching));
    velocity += (drive.goalVelocity - velocity) * (damping / (1 + damping));
    Vec3fs acceleration = drive.load;
    if (isCloth) {
        acceleration += block.inverseMass * forces_.block(b);
        forces_.setBlock(b, Vec3fs::Zero());
    } else {
        acceleration += block.pull * (drive.goal + time * drive.goalVelocity - place);
    }
    falls_[b] = acceleration * select(block.inverseMass > 0, Floats(step_ * step_), 0);
    points_.setBlock(b, place + step_ * select(block.inverseMass > 0, velocity, drive.goalVelocity) + falls_[b]);
}

SINEW_INLINE void StageStepper::bendRods(const RodBendBatch& batch, const Vec3fs& rest, const Floats& gain) {
    const auto at = [&](int k) { return points_.gather(batch.slots[k]); };
    const Vec3fs middle = at(1);
    const Vec3fs error = gain * (rest - batch.before * (at(0) - middle) - batch.after * (at(2) - middle));
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) points_.add(batch.slots[k], error * batch.shares[k]);
}

/// Its push has a ceiling, so cloth that has gone through itself is pulled free and does not stay knotted.
SINEW_INLINE void StageStepper::separate(const LayerPair& pair, float time) {
    constexpr float kEasing = 0.05F;  // of the agitation: how fast layers under half their gap apart are parted
    constexpr float kFriction = 0.3F;
    Vec4f& outer = points_.values[pair.outer];
    Vec4f& inner = points_.values[pair.inner];
    const float eased = pair.height + kEasing * stage_.agitations[pair.outer / kBlock] * time;
    const float depth = std::clamp(std::min(pair.gap / 2, eased), std::min(pair.height, pair.gap), pair.gap) -
                        pair.normal.dot(outer - inner);
    if (depth <= 0) return;
    const float pressed = std::min(depth, kLayerPush * step_ * step_);
    const Vec4f moved = outer - starts_.values[pair.outer] - (inner - starts_.values[pair.inner]);
    const Vec4f slip = moved - pair.normal * pair.normal.dot(moved);
    const Vec4f push = pair.normal * pressed - slip * std::min(kFriction * pressed / (slip.norm() + 1e-12F), 1.0F);
    outer += pair.outerShare * push;
    inner -= pair.innerShare * push;
}

SINEW_INLINE void StageStepper::restrain(int b, float time, Vec3fs& place) const {
    const ParticleBlock& block = system_.blocks[b];
    const BlockDrive& drive = stage_.drives[b];
    // As far from its anchor as it was modelled, the tether bears its weight. Only its whole length is a hard limit.
    const Vec3fs tether = place - (drive.anchor + time * drive.anchorVelocity);
    if (const Floats squared = tether.squaredNorm(); any(squared > square(block.hang))) {
        const Floats length = sqrt(squared + 1e-18F);
        const Floats excess = max(clamp(length - block.hang, 0, kHangPush * step_ * step_), length - block.tether);
        place -= tether * (excess / length);
    }
    if (!drive.mayReach) return;
    const Vec3fs strayed = place - (drive.goal + time * drive.goalVelocity);
    if (const Floats squared = strayed.squaredNorm(); any(squared > square(block.reach)))
        place -= strayed * max(1 - block.reach / sqrt(squared + 1e-18F), 0);
}

/// In a corner of the body the nearest part changes as a particle moves, and taut cloth would rattle between the two.
/// So on a wearer at rest, what is wedged between walls only creeps.
SINEW_INLINE void StageStepper::wedge(int b, float time, Vec3fs& place) const {
    constexpr float kStill = 0.02F;   // agitation [m/s]
    constexpr float kCreep = 0.003F;  // [m/s]
    constexpr float kSnug = 0.002F;   // [m]
    const BlockWalls& walls = stage_.walls[b];
    if (walls.size < 2 || stage_.agitations[b] > kStill) return;
    Floats touched = 0;
    for (const WallBlock& wall : std::span(walls.walls).first(walls.size))
        touched += select(wall.normal.dot(place - time * wall.velocity) < wall.level + kSnug, Floats(1), 0);
    const Vec3fs moved = place - state_.places[b];
    // The particles' frame travels with the wearer, so their goals need not be still in it.
    const Floats most = step_ * (kCreep + 2 * stage_.agitations[b] + stage_.drives[b].goalVelocity.norm());
    place -= moved * select(touched > 1, max(1 - most / sqrt(moved.squaredNorm() + 1e-24F), 0), 0);
}

/// Ends the step at `time`, and leaves in `points_` what comes next: the next step's guess, or where bending is taken.
SINEW_INLINE void StageStepper::finish(int b, float time, bool endsKick) {
    const ParticleBlock& block = system_.blocks[b];
    const Vec3fs before = state_.places[b];
    Vec3fs place = points_.block(b);
    restrain(b, time, place);
    for (int w = 0; w < stage_.walls[b].size; ++w) {
        const WallBlock& wall = stage_.walls[b].walls[w];
        const Floats under = wall.level - wall.normal.dot(place - time * wall.velocity);
        if (!any(under > 0)) continue;
        const Vec3fs moved = place - before - step_ * wall.velocity;
        const Floats risen = wall.normal.dot(moved);
        const Floats grip = square(square(wall.firmness));
        const Floats needed = min(under, wall.recovery * step_ - risen);
        const Floats push = clamp(needed, 0, kBrushingPush * step_ * step_ + grip * abs(needed));
        const Vec3fs slip = moved - risen * wall.normal;
        place += push * wall.normal - slip * min(grip * block.friction * push / sqrt(slip.squaredNorm() + 1e-24F), 1);
    }
    wedge(b, time, place);
    const Vec3fs velocity = (place - before) * (1 / step_);
    state_.places[b] = place;
    if (endsKick) state_.velocities[b] = velocity;
    points_.setBlock(b, place + (endsKick ? lead_ * velocity : step_ * velocity + falls_[b]));
}

void StageStepper::run() {
    const int blocks = count(system_.blocks);
    evenVelocities();
    for (int b = 0; b < system_.clothBlocks; ++b) points_.setBlock(b, state_.places[b] + lead_ * state_.velocities[b]);
    for (int s = 0; s < kicks_ * kickSteps_; ++s) {
        const float time = static_cast<float>(s + 1) * step_;
        if (s % kickSteps_ == 0) {
            inlined([&] {
                for (int b = 0; b < system_.clothBlocks; ++b) addBending(b);
            });
            inlined([&] {
                for (int b = 0; b < blocks; ++b) kick(b, time - step_);
            });
        }
        inlined([&] {
            for (int i = 0; i < count(system_.rodBends); ++i)
                bendRods(system_.rodBends[i], stage_.rodRests[i], gainOf(step_ * step_ * system_.rodBends[i].rate));
            for (int b = 0; b < blocks && !stage_.pairs.empty(); ++b) starts_.setBlock(b, state_.places[b]);
            for (const LayerPair& pair : stage_.pairs) separate(pair, time);
        });
        system_.sweepLinks(step_, stage_.creases, points_);
        inlined([&] {
            for (int b = 0; b < blocks; ++b) finish(b, time, (s + 1) % kickSteps_ == 0);
        });
    }
}

}  // namespace

void stepDrape(const DrapeSystem& system, const DrapeStage& stage, DrapeState& state) {
    StageStepper(system, stage, state).run();
}

}  // namespace sinew
