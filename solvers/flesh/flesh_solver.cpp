#include "solvers/flesh/flesh_solver.hpp"

#include <bit>
#include <utility>

#include "solvers/flesh/flesh_cell.hpp"
#include "solvers/flesh/flesh_contacts.hpp"

namespace sinew {

struct FleshModel {
    using Indices = std::array<std::array<int, kBlock>, kCorners>;
    struct Cells {
        Indices nodes;
        Indices slots;  ///< that their forces are summed in
        Floats volume, shearModulus, jointShare, muscleShare;
    };
    struct Nodes {
        Floats mass, boneStiffness, jointStiffness, tissueStiffness, drag;
    };
    /// A run of cells sums into a node's own slot if it is the first to touch it, and otherwise into a spare one.
    struct SpareSlot {
        int node;
        int slot;
    };
    static constexpr int kLeastRunBlocks = 32;  ///< shorter runs would need many spare slots

    float cellSize;
    float usualStep;  ///< that suits the cells' size [s]
    std::vector<std::array<int, kCorners>> corners;
    FleshMaterial material;
    std::vector<Cells> cells{};
    std::vector<Nodes> nodes{};
    Ragged<SpareSlot> spares{};  ///< by block of nodes
    int slotCount = 0;

    /// A power of two, so that two, four or eight threads share them evenly.
    [[nodiscard]] int runCount() const {
        return static_cast<int>(std::bit_floor<unsigned>(std::max(blocksFor(count(corners)) / kLeastRunBlocks, 1)));
    }
    [[nodiscard]] int runBlocks() const { return (blocksFor(count(corners)) + runCount() - 1) / runCount(); }
};

std::shared_ptr<const FleshModel> makeFleshModel(const Lattice& lattice, const FleshMaterial& material) {
    constexpr float kCourantNumber = 0.6F;  // of a pressure wave
    const float usualStep = kCourantNumber * lattice.cellSize / std::sqrt(material.bulkStiffness / kFleshDensity);
    FleshModel model{lattice.cellSize, usualStep, lattice.cells, material};
    const int nodeBlocks = blocksFor(count(lattice.nodes));
    for (int b = 0; b < nodeBlocks; ++b) {
        const auto of = [&](float FleshNode::*member) {
            return Floats::of([&](int lane) {
                return material.nodes[std::min(b * kBlock + lane, count(material.nodes) - 1)].*member;
            });
        };
        model.nodes.push_back({of(&FleshNode::mass), of(&FleshNode::boneStiffness), of(&FleshNode::jointStiffness),
                               of(&FleshNode::tissueStiffness), of(&FleshNode::drag)});
    }
    model.slotCount = nodeBlocks * kBlock;
    std::vector<std::vector<FleshModel::SpareSlot>> spares(nodeBlocks);
    std::vector<int> lastRuns(lattice.nodes.size(), -1);
    std::vector<int> slots(lattice.nodes.size());
    for (int b = 0; b < blocksFor(count(lattice.cells)); ++b) {
        const auto cellOf = [&](int lane) { return std::min(b * kBlock + lane, count(lattice.cells) - 1); };
        const auto of = [&](float FleshCell::*member) {
            return Floats::of([&](int lane) { return material.cells[cellOf(lane)].*member; });
        };
        FleshModel::Cells cells{{},
                                {},
                                select(pointsOf(b) < count(lattice.cells), of(&FleshCell::volume), 0),
                                of(&FleshCell::shearModulus),
                                of(&FleshCell::jointShare),
                                of(&FleshCell::muscleShare)};
        for (int i = 0; i < kCorners * kBlock; ++i) {
            const int node = cells.nodes[i / kBlock][i % kBlock] = lattice.cells[cellOf(i % kBlock)][i / kBlock];
            if (const int run = b / model.runBlocks(); lastRuns[node] != run) {
                slots[node] = lastRuns[node] < 0 ? node : model.slotCount++;
                if (slots[node] != node) spares[node / kBlock].push_back({node, slots[node]});
                lastRuns[node] = run;
            }
            cells.slots[i / kBlock][i % kBlock] = slots[node];
        }
        model.cells.push_back(cells);
    }
    model.spares = Ragged<FleshModel::SpareSlot>(spares);
    return std::make_shared<const FleshModel>(std::move(model));
}

namespace {

CellCorners gatherCorners(const PointField& field, const FleshModel::Indices& nodes) {
    CellCorners corners;
#pragma GCC unroll 8
    for (int k = 0; k < kCorners; ++k) corners[k] = field.gatherBy([&](int lane) { return nodes[k][lane]; }).xyz;
    return corners;
}

void scatterLoads(const CellCorners& forces, const Floats& stiffness, const FleshModel::Indices& slots,
                  std::span<NodeLoad> loads) {
#pragma GCC unroll 8
    for (int k = 0; k < kCorners; ++k)
        addFours({forces[k], stiffness}, [&](int lane) { return loads[static_cast<unsigned>(slots[k][lane])].data(); });
}

}  // namespace

struct FleshSolver::State {
    struct Nodes {
        Vec3fs displacement = Vec3fs::Zero();
        Vec3fs velocity = Vec3fs::Zero();
        Vec3fs guideBefore = Vec3fs::Zero();  ///< with the bulge, at this step's start
        Vec3fs guide = Vec3fs::Zero();
        Vec3fs force = Vec3fs::Zero();  ///< that holds throughout the step [N]
        Floats attachment = 0;          ///< [N/m]
    };
    struct Cells {
        Floats shearModulus = 0;
        Floats guideJacobian = 1;  ///< without the bulge
        Floats swelling = 0;       ///< of the muscles, in volume over rest volume
        Floats restJacobian = 1;
        Floats restJacobianBefore = 1;  ///< at this step's start
        Floats squeezed = 0;            ///< out of it, in volume over rest volume
        Floats leastJacobian = 1;
        Floats alignment = 1;  ///< with the guide: (1 + 2 cos a) / 3, if it is only turned by a
    };

    std::vector<Nodes> nodes;
    std::vector<Cells> cells;
    PointField positions, velocities;
    float calming = 0;
    std::vector<int> tangled;
    std::vector<float> release;  ///< by node, from 0 to 1; it fades after a tangle
    // Scratch space:
    PointField guides, bulges;
    std::vector<NodeLoad> loads;

    [[nodiscard]] Vec4fs takeLoads(const FleshModel& model, int b);
    void followGuide(const FleshModel& model, const FleshDrive& drive, int b);
    void balanceVolumes(const FleshModel& model);
    void untangle(const FleshModel& model);
    void addCellForces(const FleshModel& model, int b, float step, float progress, bool checksCorners);
    void integrate(const FleshModel& model, int b, float step, float progress, const Vec3fs& kick,
                   FleshContacts* contacts);
};

/// Sums a block's slots, and clears them.
Vec4fs FleshSolver::State::takeLoads(const FleshModel& model, int b) {
    for (const auto& [node, slot] : model.spares[b]) loads[node] += std::exchange(loads[slot], {});
    const std::span<NodeLoad> own = std::span(loads).subspan(std::size_t(b) * kBlock, kBlock);
    const Vec4fs sum = gatherFours([&](int lane) { return own[lane].data(); });
    std::ranges::fill(own, NodeLoad());
    return sum;
}

/// Near joints, cancels the shear forces of the guide's own shape, unless it is inside out.
void FleshSolver::State::followGuide(const FleshModel& model, const FleshDrive& drive, int b) {
    constexpr float kCrushedLoss = 0.005F;  // of a cell's volume; less is a wave passing
    const FleshModel::Cells& own = model.cells[b];
    CellCorners modes = gatherCorners(guides, own.nodes);
    CellCorners bulge = gatherCorners(bulges, own.nodes);
    toModes(modes);
    toModes(bulge);
    const CellShape shape(modes, model.cellSize);
    const Floats growth = contract(shape.cofactor, CellShape(bulge, model.cellSize).gradient);
    Floats firmness = 0;
    for (const auto& corner : own.nodes) firmness += Floats::of([&](int lane) { return drive.firmness[corner[lane]]; });
    Cells& state = cells[b];
    state.shearModulus = own.shearModulus * firmness * (1.0F / kCorners);
    state.restJacobianBefore = state.restJacobian;
    state.guideJacobian = shape.jacobian - growth;
    CellCorners actual = gatherCorners(positions, own.nodes);
    toModes(actual);
    const CellShape pressed(actual, model.cellSize);
    const Mat3fs& gradient = pressed.gradient;
    state.squeezed = max(state.restJacobian - pressed.jacobian - kCrushedLoss, 0);
    state.alignment = contract(gradient, shape.cofactor) /
                      sqrt(contract(gradient, gradient) * contract(shape.cofactor, shape.cofactor) + 1e-12F);
    state.swelling = own.muscleShare * clamp(growth, -0.3F, 0.6F);
    const Floats modulus = -state.shearModulus * own.jointShare * smoothstep(-0.5F, 0.4F, shape.jacobian);
    CellCorners forces = modeForces((shape.gradient - shape.cofactor) * modulus, modes, kHourglassStiffness * modulus,
                                    own.volume, model.cellSize);
    toCorners(forces);
    scatterLoads(forces, 0, own.slots, loads);
}

/// Around a joint a cell takes the guide's volume. Of what the inside of the bend loses, the outside gains a little,
/// and the rest of the region makes up the difference. So it does for a muscle's bulge, which moves volume and makes
/// none. What a crushed region cannot hold, and what a fold squeezes out, goes to the whole body.
void FleshSolver::State::balanceVolumes(const FleshModel& model) {
    static constexpr float kMostGain = 0.4F;  // over the guide's own; more would blunt the joint
    constexpr float kLeastJacobian = 0.15F;
    constexpr float kMostSwelling = 0.15F;
    constexpr float kRoomAtJoint = 0.05F;
    struct Region {
        float lost = 0, swollen = 0, gained = 1e-12F, room = 1e-12F;

        [[nodiscard]] float gain() const { return std::min(lost / gained, kMostGain); }
        [[nodiscard]] float lack() const { return (lost - gain() * gained - swollen) / room; }
    };
    const std::vector<FleshCell>& all = model.material.cells;
    std::vector<Region> regions(model.material.regionCount);
    const auto roomIn = [&](int c) { return mix(1.0F, kRoomAtJoint, all[c].jointShare); };
    const auto swellingOf = [&](int c) { return cells[c / kBlock].swelling[c % kBlock]; };
    const auto changeOf = [&](int c) {
        const float least = std::max(all[c].keptShare, kLeastJacobian);
        return all[c].jointShare * (std::clamp(cells[c / kBlock].guideJacobian[c % kBlock], least, 4.0F) - 1);
    };
    for (int c = 0; c < count(all); ++c) {
        Region& region = regions[all[c].region];
        const float change = changeOf(c);
        (change < 0 ? region.lost : region.gained) += std::abs(change) * all[c].volume;
        region.swollen += swellingOf(c) * all[c].volume;
        region.room += roomIn(c) * all[c].volume;
    }
    std::vector<Vec2f> shares;  // by region: its gain, and its lack
    shares.reserve(regions.size());
    for (const Region& region : regions) shares.emplace_back(region.gain(), region.lack());
    float spilt = 0;
    for (int b = 0; b < count(cells); ++b) spilt += (cells[b].squeezed * model.cells[b].volume).sum();
    float room = 1e-12F;
    for (int c = 0; c < count(all); ++c) {
        spilt += std::max(shares[all[c].region][1] * roomIn(c) - kMostSwelling, 0.0F) * all[c].volume;
        room += roomIn(c) * all[c].volume;
    }
    for (int c = 0; c < count(all); ++c) {
        const Vec2f& share = shares[all[c].region];
        const float change = changeOf(c);
        const float madeUp =
            std::min(share[1] * roomIn(c), kMostSwelling) + std::min(spilt / room * roomIn(c), kMostSwelling);
        cells[c / kBlock].restJacobian.set(
            c % kBlock, std::max(1 + change * (change > 0 ? share[0] : 1) + madeUp + swellingOf(c), kLeastJacobian));
    }
}

/// A cell that is well inside out, or rolled over, where the guide is sound, cannot right itself. The flesh around it
/// is drawn back onto the guide.
void FleshSolver::State::untangle(const FleshModel& model) {
    constexpr float kTangled = -0.6F;
    constexpr float kRolledOver = -0.15F;  // 135 degrees; a deep fold turns cells by less
    constexpr float kSoundGuide = 0.3F;
    constexpr float kFading = 0.75F;  // at each step, and at each ring of cells
    constexpr float kMostReturn = 0.8F;
    constexpr float kEasing = 0.15F;
    constexpr int kRings = 2;
    tangled.clear();
    for (int b = 0; b < count(cells); ++b)
        forEachSet(~((cells[b].leastJacobian >= kTangled) & (cells[b].alignment >= kRolledOver)) &
                       (cells[b].guideJacobian > kSoundGuide) & (model.cells[b].volume > 0),
                   [&](int lane) { tangled.push_back(b * kBlock + lane); });
    for (float& share : release) share = share > 0.02F ? kFading * share : 0;
    for (const int c : tangled) {
        // One that has only rolled over is eased back, more firmly at each step that finds it so.
        const bool isSound = cells[c / kBlock].leastJacobian[c % kBlock] >= kTangled;
        for (const int node : model.corners[c]) release[node] = std::min(release[node] + (isSound ? kEasing : 1), 1.0F);
    }
    for (int ring = 0; ring < kRings && !tangled.empty(); ++ring) {
        const std::vector<float> before = release;
        for (const auto& cell : model.corners) {
            const float most = before[std::ranges::max(cell, {}, [&](int node) { return before[node]; })];
            for (const int node : cell) release[node] = std::max(release[node], kFading * most);
        }
    }
    for (int b = 0; b < count(nodes); ++b) {
        const Floats share = blockOf(release, b);
        if (!any(share > 0)) continue;
        nodes[b].displacement = nodes[b].displacement * (1 - kMostReturn * share);
        nodes[b].velocity = nodes[b].velocity * (1 - share);
        positions.setBlock(b, nodes[b].guideBefore + nodes[b].displacement);
        velocities.setBlock(b, nodes[b].velocity);
    }
}

void FleshSolver::State::addCellForces(const FleshModel& model, int b, float step, float progress, bool checksCorners) {
    constexpr float kCornerPenalty = 8;  // over lambda
    // Lambda is as high as free flesh's steps allow. Where it is squeezed it may rise, since that gains mass anyway.
    constexpr float kBulkStiffening = 20;
    constexpr float kMostSqueeze = 0.2F;
    // Pressure past the second adds viscosity, or a deep fold would flutter.
    constexpr float kCrushedFriction = 0.04F;  // [s]
    constexpr float kCrushingPressure = 3000;  // [Pa]
    constexpr float kWatched = kLeastCornerJacobian + 0.35F;
    const FleshModel::Cells& own = model.cells[b];
    Cells& state = cells[b];
    const float h = model.cellSize;
    const float lambda = model.material.bulkStiffness;

    const CellCorners points = gatherCorners(positions, own.nodes);
    CellCorners modes = points;
    CellCorners rates = gatherCorners(velocities, own.nodes);
    toModes(modes);
    toModes(rates);
    const CellShape shape(modes, h);
    const Floats invariant = contract(shape.gradient, shape.gradient);
    const Floats stiffening = state.shearModulus * model.material.stiffening * (1 - own.jointShare);
    const Floats shear = state.shearModulus + stiffening * max(invariant - 3, 0);
    // The rest volume keeps pace with the guide. A jump of 1% would be a blow of 3 kPa.
    const Floats lack = mix(state.restJacobianBefore, state.restJacobian, progress) - shape.jacobian;
    const Floats squeeze = kBulkStiffening * clamp(lack, 0, kMostSqueeze);
    const Floats pressure = -lambda * (1 + squeeze) * lack - state.shearModulus;
    const Floats viscosity =
        model.material.viscosity + kCrushedFriction * max(-pressure - state.shearModulus - kCrushingPressure, 0);
    const Mat3fs stress = shape.gradient * shear + shape.cofactor * pressure +
                          Mat3fs{rates[1], rates[2], rates[4]} * (viscosity / (4 * h));
    for (const int k : {3, 5, 6, 7})
        modes[k] = modes[k] * (kHourglassStiffness * state.shearModulus) + rates[k] * viscosity;
    CellCorners forces = modeForces(stress, modes, 1, own.volume, h);
    toCorners(forces);

    // A bound on what the cell adds to each of its nodes' stiffness.
    Floats stiffness =
        own.volume * (0.5F / (h * h)) *
        (shear + 2 * stiffening * invariant + lambda * (0.5F + squeeze) * contract(shape.cofactor, shape.cofactor) +
         abs(pressure) * (0.5F + 0.3F * invariant) + 2 * viscosity / step);
    if (checksCorners || any(state.leastJacobian < kWatched))
        state.leastJacobian = penaliseCorners(points, kCornerPenalty * lambda * own.volume, h, forces, stiffness);
    // That is too close a bound for a cell that is squashed flat, which would chatter.
    stiffness *= 1 + smoothstep(3.5F, 5.0F, invariant);
    scatterLoads(forces, stiffness, own.slots, loads);
}

void FleshSolver::State::integrate(const FleshModel& model, int b, float step, float progress, const Vec3fs& kick,
                                   FleshContacts* contacts) {
    constexpr float kMassMargin = 0.3F;   // over k dt^2; stability needs a quarter
    constexpr float kExtraMassDrag = 40;  // [1/s]
    constexpr float kStill = 1e-12F;      // [m/s]; what decays is dropped before arithmetic on it crawls
    const FleshModel::Nodes& own = model.nodes[b];
    Nodes& state = nodes[b];
    if (contacts != nullptr) contacts->takeLoads(b * kBlock, std::span(loads).subspan(std::size_t(b) * kBlock, kBlock));
    const auto [force, stiffness] = takeLoads(model, b);
    const Floats mass = max(own.mass, kMassMargin * step * step * stiffness);
    const float slack = model.material.jointSlack;
    const Floats attachment =
        state.attachment + own.jointStiffness / sqrt(1 + state.displacement.squaredNorm() * (1 / (slack * slack)));
    // In steps that suit the cells' size only pressed flesh has extra mass. Dry friction and drag on that much keep a
    // held fold from creeping, and by the same force whatever the step. While flesh is being calmed they would only
    // hold it short of its rest, and it would creep there during the shot.
    const Floats pressedMass = max(own.mass, kMassMargin * model.usualStep * model.usualStep * stiffness) - own.mass;
    constexpr float kExtraMassGrip = 4;  // [m/s^2]
    const float holding = calming > 0 ? 0 : 1;
    const Floats drag =
        own.mass * (own.drag + calming) + max(mass - own.mass, pressedMass) * (holding * kExtraMassDrag);
    const Vec3fs momentum =
        mass * state.velocity + own.mass * kick + step * (force + state.force - attachment * state.displacement);
    const Vec3fs velocity = momentum *
                            max(1 - step * holding * kExtraMassGrip * pressedMass / (momentum.norm() + 1e-20F), 0) /
                            (mass + step * (drag + step * attachment));
    state.velocity = select(velocity.squaredNorm() < kStill * kStill, Vec3fs::Zero(), velocity);
    state.displacement += step * state.velocity;
    positions.setBlock(b, mix(state.guideBefore, state.guide, progress) + state.displacement);
    velocities.setBlock(b, state.velocity);
}

FleshSolver::FleshSolver() : state_(std::make_unique<State>()) {}
FleshSolver::FleshSolver(const FleshSolver& other) : state_(std::make_unique<State>(*other.state_)) {}
FleshSolver& FleshSolver::operator=(const FleshSolver& other) {
    if (this != &other) *state_ = *other.state_;
    return *this;
}
FleshSolver::~FleshSolver() = default;

void FleshSolver::reset(const FleshModel& model, const FleshDrive& drive) {
    State& state = *state_ = {};
    state.nodes.resize(model.nodes.size());
    state.cells.resize(model.cells.size());
    state.release.resize(drive.guide.size(), 0);
    state.loads.resize(model.slotCount);
    for (PointField* field : {&state.positions, &state.velocities, &state.guides, &state.bulges})
        field->resize(count(model.nodes));
    for (int b = 0; b < count(model.nodes); ++b) {
        state.nodes[b].guide = blockOf(drive.guide, b) + blockOf(drive.bulge, b);
        state.positions.setBlock(b, state.nodes[b].guide);
    }
}

void FleshSolver::step(const FleshModel& model, const FleshDrive& drive, float duration, int steps,
                       FleshContacts* contacts) {
    constexpr int kStepsPerCornerCheck = 4;
    State& state = *state_;
    const float step = duration / static_cast<float>(steps);
    state.calming = drive.calming;
    const auto forEachCellBlock = [&](const auto& work) {
        parallelFor(model.runCount(), [&](int run) {
            const int end = std::min((run + 1) * model.runBlocks(), count(model.cells));
            for (int b = run * model.runBlocks(); b < end; ++b) work(b);
        });
    };
#pragma omp parallel
    {
        parallelFor(count(model.nodes), [&](int b) {
            State::Nodes& nodes = state.nodes[b];
            const Vec3fs bulge = blockOf(drive.bulge, b);
            nodes.guideBefore = std::exchange(nodes.guide, blockOf(drive.guide, b) + bulge);
            nodes.attachment =
                model.nodes[b].boneStiffness + model.nodes[b].tissueStiffness * blockOf(drive.firmness, b);
            state.guides.setBlock(b, nodes.guide);
            state.bulges.setBlock(b, bulge);
        });
        forEachCellBlock([&](int b) { state.followGuide(model, drive, b); });
#pragma omp single nowait
        state.balanceVolumes(model);
#pragma omp single nowait
        state.untangle(model);
        parallelFor(count(model.nodes), [&](int b) {
            state.nodes[b].force = state.takeLoads(model, b).xyz + model.nodes[b].mass * blockOf(drive.load, b);
        });
        for (int s = 0; s < steps; ++s) {
            const auto progress = [&](int done) { return static_cast<float>(done) / static_cast<float>(steps); };
            if (contacts != nullptr) contacts->findLoads(state.positions.values(), progress(s));
            forEachCellBlock([&](int b) {
                state.addCellForces(model, b, step, progress(s), (steps - 1 - s) % kStepsPerCornerCheck == 0);
            });
            parallelFor(count(model.nodes), [&](int b) {
                const Vec3fs kick = s == 0 && !drive.kick.empty() ? blockOf(drive.kick, b) : Vec3fs::Zero();
                state.integrate(model, b, step, progress(s + 1), kick, contacts);
            });
        }
    }
}

std::span<const Vec4f> FleshSolver::positions() const { return state_->positions.values(); }
std::span<const Vec4f> FleshSolver::velocities() const { return state_->velocities.values(); }
float FleshSolver::soundness(int cell) const { return state_->cells[cell / kBlock].leastJacobian[cell % kBlock]; }
std::span<const int> FleshSolver::tangledCells() const { return state_->tangled; }

}  // namespace sinew
