#include "solvers/garment/drape_solver.hpp"

#include "solvers/simd/blocks.hpp"

namespace sinew {

using LanePoints = std::array<int, kBlock>;

/// Eight constraints that share no particle. Spare lanes have no effect.
struct LinkBatch {
    std::array<LanePoints, 2> ends{};
    Floats length = 1, shortest = 0, longest = 0, stiffness = 0, used = 0;
};
struct BendBatch {
    std::array<LanePoints, 4> points{};
    std::array<Floats, 4> weights{0, 0, 0, 0};
    Floats stiffness = 0;
    Vec3fs rest = Vec3fs::Zero();  ///< a rod's, in the bind pose
    Floats restAngle = 0;          ///< a hinge's, along the mean of its normals
};
struct ParticleBlock {
    Floats inverseMass = 0, reach = 0, tether = 0, friction = 0, drag = 0, damping = 0, pull = 0, isRod = 0;
    Ints anchor = 0;
    Vec3fs lift = Vec3fs::Zero();  ///< in the bind pose [m/s^2]
};

namespace {

/// Deals constraints, in their order, into the first open batch that has none of their particles.
template <class Constraint, class PointsOf>
std::vector<std::vector<const Constraint*>> independentBatches(const DrapeModel& model,
                                                               const std::vector<Constraint>& all, PointsOf pointsOf) {
    std::vector<std::vector<const Constraint*>> batches;
    std::vector<int> lastBatch(model.particles.size(), -1);
    for (int open = 0; const Constraint& constraint : all) {
        const auto& points = constraint.*pointsOf;
        if (std::ranges::all_of(points, [&](int p) { return model.particles[p].isHeld; })) continue;
        int batch = open;
        for (const int p : points) batch = std::max(batch, lastBatch[p] + 1);
        while (batch < count(batches) && count(batches[batch]) == kBlock) ++batch;
        if (batch == count(batches)) batches.emplace_back();
        batches[batch].push_back(&constraint);
        for (const int p : points) lastBatch[p] = batch;
        while (open < count(batches) && count(batches[open]) == kBlock) ++open;
    }
    return batches;
}

/// A fixed shuffle within runs, since neighbours in order would each wait for the last and leave the lanes empty.
template <class Constraint>
std::vector<Constraint> interleaved(const std::vector<Constraint>& all) {
    const int stride = (count(all) + kBlock - 1) / kBlock;
    std::vector<Constraint> order;
    for (int i = 0; i < stride; ++i)
        for (int at = i; at < count(all); at += stride) order.push_back(all[at]);
    return order;
}

std::array<Vec3fs, 4> cornersOf(std::span<const Vec4f> points, const BendBatch& batch,
                                std::array<Floats, 4>& inverseMasses) {
    std::array<Vec3fs, 4> corners;
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
        const Vec4fs own = gatherFours([&](int lane) { return points[batch.points[k][lane]].data(); });
        corners[k] = own.xyz;
        inverseMasses[k] = own.w;
    }
    return corners;
}

Vec3fs hingeNormal(const std::array<Vec3fs, 4>& x) {
    const Vec3fs edge = x[1] - x[0];
    return (edge.cross(x[2] - x[0]).normalized() - edge.cross(x[3] - x[0]).normalized()).normalized();
}

Vec3fs bendOf(const BendBatch& batch, const std::array<Vec3fs, 4>& x) {
    return batch.weights[1] * (x[1] - x[0]) + batch.weights[2] * (x[2] - x[0]) + batch.weights[3] * (x[3] - x[0]);
}

std::vector<BendBatch> bendBatches(const DrapeModel& model, const std::vector<DrapeBend>& bends,
                                   std::span<const Vec4f> rest) {
    std::vector<BendBatch> batches;
    const std::vector<DrapeBend> order = interleaved(bends);
    for (const auto& members : independentBatches(model, order, &DrapeBend::points)) {
        BendBatch& batch = batches.emplace_back();
        for (int lane = 0; lane < count(members); ++lane) {
            batch.stiffness.set(lane, members[lane]->stiffness);
            for (int k = 0; k < 4; ++k) {
                batch.points[k][lane] = members[lane]->points[k];
                batch.weights[k].set(lane, members[lane]->weights[k]);
            }
        }
        std::array<Floats, 4> unused;
        const std::array<Vec3fs, 4> x = cornersOf(rest, batch, unused);
        batch.rest = bendOf(batch, x);
        batch.restAngle = batch.rest.dot(hingeNormal(x));
    }
    return batches;
}

void projectBend(const BendBatch& batch, const Vec3fs& rest, float step, std::span<Vec4f> points) {
    std::array<Floats, 4> inverseMasses;
    const std::array<Vec3fs, 4> x = cornersOf(points, batch, inverseMasses);
    const Floats stiffness = batch.stiffness * (step * step);
    Floats mobility = 0;
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) mobility += square(batch.weights[k]) * inverseMasses[k];
    const Vec3fs impulse = (rest - bendOf(batch, x)) * (stiffness / (1 + stiffness * mobility));
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k)
        addFours({impulse * (batch.weights[k] * inverseMasses[k]), 0},
                 [&](int lane) { return points[batch.points[k][lane]].data(); });
}

void projectLink(const LinkBatch& batch, float step, std::span<Vec4f> points) {
    const Vec4fs a = gatherFours([&](int lane) { return points[batch.ends[0][lane]].data(); });
    const Vec4fs b = gatherFours([&](int lane) { return points[batch.ends[1][lane]].data(); });
    const Vec3fs edge = b.xyz - a.xyz;
    const Floats length = edge.norm() + 1e-9F;
    const Floats mobility = a.w + b.w + 1e-9F;
    const Floats firmness = batch.stiffness * mobility * (step * step);
    const Floats wanted = clamp(batch.length + (length - batch.length) / (1 + firmness), batch.shortest, batch.longest);
    const Vec3fs impulse = edge * (batch.used * (length - wanted) / (length * mobility));
    addFours({impulse * a.w, 0}, [&](int lane) { return points[batch.ends[0][lane]].data(); });
    addFours({impulse * -b.w, 0}, [&](int lane) { return points[batch.ends[1][lane]].data(); });
}

/// Its push has a ceiling, so cloth that has gone through itself is pulled free and does not stay knotted.
void projectPair(const DrapePair& pair, float step, std::span<Vec4f> points) {
    constexpr float kHardestPush = 7 * kGravity;  // [m/s^2]
    Vec4f& outer = points[pair.outer];
    Vec4f& inner = points[pair.inner];
    const float depth = pair.gap - pair.normal.dot((outer - inner).head<3>());
    if (depth <= 0) return;
    const Vec3f push = pair.normal * (std::min(depth, kHardestPush * step * step) / (outer.w() + inner.w() + 1e-9F));
    outer.head<3>() += outer.w() * push;
    inner.head<3>() -= inner.w() * push;
}

/// One block's share of a stage.
struct MovingBlock {
    struct Wall {
        Vec3fs normal, travel;
        Floats offset;
        Floats buried;  ///< how deep it started, which is made up slowly so as not to fling it [m]
    };
    Vec3fs before, velocity, goal, goalTravel, anchor, anchorTravel, normal, load;
    std::array<Wall, 3> walls;
    int wallCount = 0;
};

}  // namespace

struct DrapeSystem {
    DrapeModel model;
    std::vector<ParticleBlock> blocks{};
    std::vector<LinkBatch> links{};
    std::vector<BendBatch> hinges{}, rodBends{};
};

const DrapeModel& modelOf(const DrapeSystem& system) { return system.model; }

std::shared_ptr<const DrapeSystem> makeDrapeSystem(DrapeModel model) {
    const auto system = std::make_shared<DrapeSystem>(DrapeSystem{std::move(model)});
    const DrapeModel& own = system->model;
    const Vec3f gravity = -static_cast<float>(kGravity) * Vec3f::UnitY();
    std::vector<Vec4f> rest;
    system->blocks.resize(blocksFor(count(own.particles)));
    for (int p = 0; p < count(own.particles); ++p) {
        const DrapeParticle& particle = own.particles[p];
        rest.push_back(padded(particle.rest));
        ParticleBlock& block = system->blocks[p / kBlock];
        const Vec3f tether =
            particle.anchor >= 0 ? Vec3f(particle.rest - own.particles[particle.anchor].rest) : Vec3f::Zero();
        const Vec3f way = tether.normalized();
        const int lane = p % kBlock;
        block.inverseMass.set(lane, particle.isHeld ? 0 : 1 / particle.mass);
        block.reach.set(lane, particle.isHeld ? 0 : particle.reach);
        block.tether.set(lane, particle.anchor >= 0 ? tether.norm() : 1e3F);
        block.anchor.set(lane, std::max(particle.anchor, 0));
        block.friction.set(lane, particle.friction);
        block.drag.set(lane, particle.drag);
        block.damping.set(lane, particle.damping);
        block.pull.set(lane, particle.pull);
        block.lift.set(lane, particle.lift * (std::max(way.dot(gravity), 0.0F) * way - gravity));
    }
    for (const auto& [first, end] : own.rods)
        for (int p = first; p < end; ++p) system->blocks[p / kBlock].isRod.set(p % kBlock, 1);
    const std::vector<DrapeLink> order = interleaved(own.links);
    for (const auto& members : independentBatches(own, order, &DrapeLink::ends)) {
        LinkBatch& batch = system->links.emplace_back();
        for (int lane = 0; lane < count(members); ++lane) {
            const DrapeLink& link = *members[lane];
            const float length = (rest[link.ends[1]] - rest[link.ends[0]]).norm();
            for (int k = 0; k < 2; ++k) batch.ends[k][lane] = link.ends[k];
            batch.length.set(lane, length);
            batch.shortest.set(lane, link.shortest * length);
            batch.longest.set(lane, link.longest * length);
            batch.stiffness.set(lane, link.stiffness);
            batch.used.set(lane, 1);
        }
    }
    system->hinges = bendBatches(own, own.hinges, rest);
    system->rodBends = bendBatches(own, own.rodBends, rest);
    return system;
}

void DrapeSolver::reset(const DrapeSystem& system, std::span<const Vec3f> goals, std::span<const Quatf> turns,
                        const Vec3f& velocity) {
    positions.assign(goals.begin(), goals.end());
    velocities.assign(goals.size(), velocity);
    orient(system.model, turns);
}

/// A rod's frames are carried from its root without twist.
void DrapeSolver::orient(const DrapeModel& model, std::span<const Quatf> turns) {
    normals = pointNormals(positions, model.triangles);
    frames.assign(turns.begin(), turns.end());
    for (const auto& [first, end] : model.rods) {
        for (int p = first; p < end; ++p) {
            const int before = std::max(p - 1, first);
            const int after = std::min(p + 1, end - 1);
            normals[p] = (positions[after] - positions[before]).normalized();
            if (p == first || model.particles[p].isHeld) continue;
            const Vec3f carried =
                frames[before] * (model.particles[after].rest - model.particles[before].rest).normalized();
            const Vec3f axis = carried.cross(normals[p]);
            frames[p] = Quatf(std::max(1 + carried.dot(normals[p]), 0.1F), axis.x(), axis.y(), axis.z()).normalized() *
                        frames[before];
        }
    }
}

void DrapeSolver::step(const DrapeSystem& system, const DrapeStage& stage, int steps) {
    constexpr float kRecovery = 0.5F;  // [m/s] at which a buried particle comes out
    constexpr int kLinkSweeps = 2;
    const float step = stage.duration / static_cast<float>(steps);
    const int blockCount = count(system.blocks);
    const int last = count(positions) - 1;
    std::vector<Vec4f> points(static_cast<std::size_t>(blockCount) * kBlock, Vec4f::Zero());
    const auto load = [&](int b) {
        return gatherFours([&](int lane) { return points[b * kBlock + lane].data(); }).xyz;
    };
    const auto store = [&](int b, const Vec3fs& x) {
        std::fill_n(points.begin() + std::ptrdiff_t{b} * kBlock, kBlock, Vec4f::Zero());
        addFours({x, system.blocks[b].inverseMass}, [&](int lane) { return points[b * kBlock + lane].data(); });
    };
    std::vector<MovingBlock> moving(blockCount);
    for (int b = 0; b < blockCount; ++b) {
        const auto at = [&](int lane) { return std::min(b * kBlock + lane, last); };
        MovingBlock& own = moving[b];
        own.before = blockOf(positions, b);
        own.velocity = blockOf(velocities, b);
        own.goal = blockOf(stage.from, b);
        own.goalTravel = blockOf(stage.to, b) - own.goal;
        own.anchor = gather(stage.from, system.blocks[b].anchor);
        own.anchorTravel = gather(stage.to, system.blocks[b].anchor) - own.anchor;
        own.normal = blockOf(normals, b);
        own.load = Quatfs::of([&](int lane) { return stage.turns[at(lane)]; }) * system.blocks[b].lift -
                   Vec3fs{0, kGravity, 0};
        for (int w = 0; w < 3 && !stage.walls.empty(); ++w) {
            MovingBlock::Wall& wall = own.walls[own.wallCount];
            wall.normal = Vec3fs::of([&](int lane) { return stage.walls[at(lane)][w].normal; });
            if (!any(wall.normal.squaredNorm() > 0)) continue;
            wall.travel = Vec3fs::of([&](int lane) { return stage.walls[at(lane)][w].travel; });
            wall.offset = Floats::of([&](int lane) { return stage.walls[at(lane)][w].offset; });
            wall.buried = max(wall.offset - wall.normal.dot(own.before), 0);
            ++own.wallCount;
        }
        store(b, own.before);
    }
    std::vector<Vec3fs> hingeRests, rodRests;
    for (std::array<Floats, 4> unused; const BendBatch& batch : system.hinges)
        hingeRests.push_back(batch.restAngle * hingeNormal(cornersOf(points, batch, unused)));
    rodRests.reserve(system.rodBends.size());
    for (const BendBatch& batch : system.rodBends)
        rodRests.push_back(Quatfs::of([&](int lane) { return frames[batch.points[1][lane]]; }) * batch.rest);

    const auto predict = [&](int b, float progress) {
        const ParticleBlock& fixed = system.blocks[b];
        MovingBlock& own = moving[b];
        const Vec3fs goal = own.goal + progress * own.goalTravel;
        const Vec3fs goalVelocity = own.goalTravel * (1 / stage.duration);
        const Vec3fs air = Vec3fs::all(stage.wind) - own.velocity;
        const Vec3fs head = own.normal * own.normal.dot(air);
        const Vec3fs felt = select(fixed.isRod > 0, air - head, head);
        const Floats catching = step * fixed.drag * felt.norm();
        const Floats damping = step * (fixed.damping + stage.calming);
        own.velocity += felt * (catching / (1 + catching));
        own.velocity += (goalVelocity - own.velocity) * (damping / (1 + damping)) +
                        step * (own.load + fixed.pull * (goal - step * goalVelocity - own.before));
        const Vec3fs anchor = own.anchor + progress * own.anchorTravel;
        const Vec3fs tether = own.before + step * own.velocity - anchor;
        store(b,
              select(fixed.inverseMass > 0, anchor + tether * min(fixed.tether / (tether.norm() + 1e-12F), 1), goal));
    };
    const auto finish = [&](int b, float progress) {
        const ParticleBlock& fixed = system.blocks[b];
        MovingBlock& own = moving[b];
        Vec3fs x = load(b);
        const Vec3fs strayed = x - (own.goal + progress * own.goalTravel);
        x -= strayed * max(1 - fixed.reach / (strayed.norm() + 1e-12F), 0);
        for (int w = own.wallCount - 1; w >= 0; --w) {
            const MovingBlock::Wall& wall = own.walls[w];
            const Floats excused = max(wall.buried - kRecovery * progress * stage.duration, 0);
            const Floats depth = select(fixed.inverseMass > 0,
                                        max(wall.offset - excused + wall.normal.dot(progress * wall.travel - x), 0), 0);
            if (!any(depth > 0)) continue;
            const Vec3fs slip = (x - own.before - wall.travel * (1 / static_cast<float>(steps))).across(wall.normal);
            x += depth * wall.normal - slip * min(fixed.friction * depth / (slip.norm() + 1e-12F), 1);
        }
        own.velocity = (x - own.before) * (1 / step);
        own.before = x;
    };
    inlined([&] {
        for (int s = 1; s <= steps; ++s) {
            const float progress = static_cast<float>(s) / static_cast<float>(steps);
            for (int b = 0; b < blockCount; ++b) predict(b, progress);
            for (int i = 0; i < count(hingeRests); ++i) projectBend(system.hinges[i], hingeRests[i], step, points);
            for (int i = 0; i < count(rodRests); ++i) projectBend(system.rodBends[i], rodRests[i], step, points);
            for (const DrapePair& pair : stage.pairs) projectPair(pair, step, points);
            // Each sweep bears a share of the springs' stiffness, and all of their limits.
            for (int sweep = 0; sweep < kLinkSweeps; ++sweep)
                for (const LinkBatch& batch : system.links)
                    projectLink(batch, step / std::sqrt(float{kLinkSweeps}), points);
            for (int b = 0; b < blockCount; ++b) finish(b, progress);
        }
    });
    for (int b = 0; b < blockCount; ++b) {
        setBlock(positions, b, moving[b].before);
        setBlock(velocities, b, moving[b].velocity);
    }
    orient(system.model, stage.turns);
}

}  // namespace sinew
