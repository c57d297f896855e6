#include "solvers/garment/drape_system.hpp"

#include <numeric>

#include "solvers/garment/point_tree.hpp"

namespace sinew {
namespace {

void dealSlots(DrapeSystem& system) {
    const DrapeModel& model = system.model;
    std::vector<Vec3f> rest;
    std::vector<Vec3f> outward;
    for (const DrapeParticle& particle : model.particles) {
        rest.push_back(particle.rest);
        outward.push_back(particle.outward);
    }
    const int clothCount = model.rods.empty() ? count(rest) : model.rods[0].first;
    system.slots.resize(rest.size());
    system.clothBlocks = blocksFor(clothCount);
    for (const auto& [first, end] : {std::pair(0, clothCount), std::pair(clothCount, count(rest))}) {
        std::vector<int> order(end - first);
        std::iota(order.begin(), order.end(), first);
        sortForPointTree(order, rest, outward);
        for (const int p : order) {
            system.slots[p] = count(system.particles);
            system.particles.push_back(p);
        }
        while (system.particles.size() % kBlock != 0) system.particles.push_back(order.back());
    }
}

float inverseMassOf(const DrapeParticle& particle) { return particle.isHeld ? 0 : 1 / particle.mass; }

void layOutParticles(DrapeSystem& system) {
    const Vec3f gravity = -static_cast<float>(kGravity) * Vec3f::UnitY();
    system.blocks.resize(system.particles.size() / kBlock);
    for (int slot = 0; slot < count(system.particles); ++slot) {
        const int p = system.particles[slot];
        DrapeParticle particle = system.model.particles[p];
        particle.isHeld |= system.slots[p] != slot;
        const int anchor = particle.anchor >= 0 ? particle.anchor : p;
        const Vec3f hang = particle.rest - system.model.particles[anchor].rest;
        const Vec3f way = hang.normalized();
        ParticleBlock& block = system.blocks[slot / kBlock];
        const int lane = slot % kBlock;
        block.inverseMass.set(lane, inverseMassOf(particle));
        block.reach.set(lane, particle.isHeld ? 0 : particle.reach);
        block.tether.set(lane, particle.tether);
        block.hang.set(lane, particle.anchor >= 0 ? mix(particle.tether, hang.norm(), particle.lift) : particle.tether);
        block.anchor.set(lane, anchor);
        block.thickness.set(lane, particle.thickness);
        block.friction.set(lane, particle.friction);
        block.drag.set(lane, particle.drag);
        block.damping.set(lane, particle.damping);
        block.pull.set(lane, particle.pull);
        block.layer.set(lane, static_cast<float>(particle.layer));
        block.rest.set(lane, particle.rest);
        block.outward.set(lane, particle.outward);
        block.lift.set(lane, particle.lift * (std::max(way.dot(gravity), 0.0F) * way - gravity));
    }
}

/// By particle: a bound on the square of the frequency at which bending can shake it, by Gershgorin's circles [1/s^2].
std::vector<float> bendingRates(const DrapeModel& model) {
    std::vector<float> rates(model.particles.size(), 0.0F);
    for (const DrapePatch& patch : model.patches) {
        std::vector<Vec3f> weights = patch.weights;
        weights.emplace_back(-std::accumulate(weights.begin(), weights.end(), Vec3f(Vec3f::Zero())));
        for (int k = 0; k < count(weights); ++k) {
            const int p = k < count(patch.ring) ? patch.ring[k] : patch.centre;
            for (const Vec3f& other : weights)
                rates[p] += std::abs(weights[k].dot(other)) * inverseMassOf(model.particles[p]);
        }
    }
    return rates;
}

/// Bending is explicit, so that it settles where its energy says. A stiff fabric takes it more often, and then takes
/// shorter steps. Only the patches that even those cannot follow are softened.
void layOutBending(DrapeSystem& system) {
    constexpr float kMostKickSteps = 2;
    constexpr float kMostRefinement = 12;
    constexpr float kStable = 2.4F;    // the square of the radians in a kick's time; damping lowers it from 4
    constexpr float kFollowed = 0.8F;  // of the particles
    const DrapeModel& model = system.model;
    const std::vector<float> rates = bendingRates(model);
    std::vector<float> sorted{1};
    for (const DrapePatch& patch : model.patches) sorted.push_back(1 + rates[patch.centre]);
    std::ranges::sort(sorted);
    const float allowed = model.stepRate * std::sqrt(kStable / sorted[static_cast<int>(kFollowed * count(sorted))]);
    system.kickSteps = static_cast<int>(std::clamp(allowed, 1.0F, kMostKickSteps));
    system.step = 1 / (model.stepRate * std::min(std::ceil(1 / allowed), kMostRefinement));
    const float fastest = kStable / std::pow(system.step * static_cast<float>(system.kickSteps), 2.0F);

    TriangleMesh rest;
    for (int slot = 0; slot < system.clothBlocks * kBlock; ++slot)
        rest.points.push_back(model.particles[system.particles[slot]].rest);
    for (const auto& [a, b, c] : model.triangles)
        rest.triangles.push_back({system.slots[a], system.slots[b], system.slots[c]});
    system.fans = TriangleFans(rest);
    system.neighbours = pointNeighbours(count(rest.points), rest.triangles);
    const PointField field(rest.points);
    for (int b = 0; b < system.clothBlocks; ++b)
        system.restNormals.push_back(system.fans.areaNormals(field, b).normalized());
    system.restCurvatures.assign(system.clothBlocks, Vec3fs::Zero());
    std::vector<std::vector<PatchColumn>> columns(system.clothBlocks);
    for (const DrapePatch& patch : model.patches) {
        const int slot = system.slots[patch.centre];
        const int b = slot / kBlock;
        const int lane = slot % kBlock;
        float rate = std::max(rates[patch.centre], fastest);
        for (const int p : patch.ring) rate = std::max(rate, rates[p]);
        PatchColumn unused;
        std::iota(unused.slots.begin(), unused.slots.end(), b * kBlock);
        columns[b].resize(std::max(columns[b].size(), patch.ring.size()), unused);
        Vec3f curvature = Vec3f::Zero();
        for (int k = 0; k < count(patch.ring); ++k) {
            const Vec3f weights = patch.weights[k] * std::sqrt(fastest / rate);
            columns[b][k].slots[lane] = system.slots[patch.ring[k]];
            columns[b][k].weights.set(lane, weights);
            curvature +=
                weights * system.restNormals[b][lane].dot(model.particles[patch.ring[k]].rest - rest.points[slot]);
        }
        system.restCurvatures[b].set(lane, curvature);
    }
    system.patches = Ragged<PatchColumn>(columns);
}

/// Colours the constraints so that none of a colour share a particle. They are then listed by kind and colour, within
/// tiles that fit the processor's first cache.
template <class Constraint, class PointsOf, class KindOf>
std::vector<std::vector<const Constraint*>> independentBatches(const DrapeSystem& system,
                                                               const std::vector<Constraint>& all, PointsOf pointsOf,
                                                               const KindOf& kindOf) {
    constexpr int kTile = 1024;  // slots
    std::vector<std::vector<int>> taken(system.slots.size());
    using Group = std::tuple<int, decltype(kindOf(all[0])), int>;  // its tile, its kind and its colour
    std::vector<std::tuple<Group, int, int>> order;
    for (int i = 0; i < count(all); ++i) {
        const auto& points = all[i].*pointsOf;
        if (std::ranges::all_of(points, [&](int p) { return system.model.particles[p].isHeld; })) continue;
        int colour = 0;
        while (std::ranges::any_of(points, [&](int p) { return std::ranges::count(taken[p], colour) > 0; })) ++colour;
        for (const int p : points) taken[p].push_back(colour);
        order.emplace_back(Group(system.slots[points[0]] / kTile, kindOf(all[i]), colour), system.slots[points[0]], i);
    }
    std::ranges::sort(order);
    std::vector<std::vector<const Constraint*>> batches;
    for (int i = 0; i < count(order); ++i) {
        if (i == 0 || count(batches.back()) == kBlock || std::get<0>(order[i]) != std::get<0>(order[i - 1]))
            batches.emplace_back();
        batches.back().push_back(&all[std::get<2>(order[i])]);
    }
    return batches;
}

void layOutLinks(DrapeSystem& system) {
    const std::vector<DrapeParticle>& particles = system.model.particles;
    for (const auto& members :
         independentBatches(system, system.model.links, &DrapeLink::ends,
                            [](const DrapeLink& link) { return std::pair(link.squeeze, link.stretch); })) {
        LinkBatch& batch = system.links.emplace_back();
        for (auto& ends : batch.ends) ends.fill(system.particles.size());
        for (int lane = 0; lane < count(members); ++lane) {
            const DrapeLink& link = *members[lane];
            const DrapeParticle& a = particles[link.ends[0]];
            const DrapeParticle& b = particles[link.ends[1]];
            const float mobility = inverseMassOf(a) + inverseMassOf(b);
            for (int k = 0; k < 2; ++k) batch.ends[k][lane] = system.slots[link.ends[k]];
            batch.squaredLength.set(lane, (b.rest - a.rest).squaredNorm() + 1e-18F);
            batch.squeeze = link.squeeze;
            batch.stretch = link.stretch;
            batch.rate.set(lane, link.stiffness * mobility);
            batch.share.set(lane, inverseMassOf(a) / mobility);
        }
    }
}

void layOutRodBends(DrapeSystem& system) {
    const std::vector<DrapeParticle>& particles = system.model.particles;
    for (const auto& members : independentBatches(system, system.model.rodBends, &DrapeRodBend::points,
                                                  [](const DrapeRodBend&) { return 0; })) {
        RodBendBatch& batch = system.rodBends.emplace_back();
        for (auto& slots : batch.slots) slots.fill(system.particles.size());
        for (int lane = 0; lane < count(members); ++lane) {
            const auto& [points, stiffness] = *members[lane];
            const Vec3f in = particles[points[1]].rest - particles[points[0]].rest;
            const Vec3f out = particles[points[2]].rest - particles[points[1]].rest;
            const float before = 1 / (in.norm() + 1e-9F);
            const float after = 1 / (out.norm() + 1e-9F);
            const std::array weights{before, -before - after, after};
            float mobility = 0;
            for (int k = 0; k < 3; ++k) mobility += weights[k] * weights[k] * inverseMassOf(particles[points[k]]);
            batch.rate.set(lane, stiffness * mobility);
            for (int k = 0; k < 3; ++k) {
                batch.slots[k][lane] = system.slots[points[k]];
                batch.shares[k].set(lane, weights[k] * inverseMassOf(particles[points[k]]) / mobility);
            }
            batch.before.set(lane, before);
            batch.after.set(lane, after);
            batch.rest.set(lane, after * out - before * in);
        }
    }
}

/// The number of link `K` in the first half of the lanes, and that of link `K` + 4 in the second.
template <int K>
Floats spreadOver(const Floats& byLink) {
    return Floats(__builtin_shufflevector(byLink.raw, byLink.raw, K, K, K, K, K + 4, K + 4, K + 4, K + 4));
}

/// Points stay whole in the halves of registers, since only their distances need lanes.
SINEW_INLINE void projectLinks(const LinkBatch& batch, float squaredTime, const Floats& thrust, Vec4f* points) {
    constexpr float kSqueezed = 0.1F;  // of its stiffness
    const auto at = [&](int end, int lane) -> HalfOfFloats& {
        return *reinterpret_cast<HalfOfFloats*>(points[batch.ends[end][lane]].data());
    };
    std::array<Floats, 4> firsts;
    std::array<Floats, 4> seconds;
    std::array<Floats, 4> edges;
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
        firsts[k] = Floats(__builtin_shufflevector(at(0, k), at(0, k + 4), 0, 1, 2, 3, 4, 5, 6, 7));
        seconds[k] = Floats(__builtin_shufflevector(at(1, k), at(1, k + 4), 0, 1, 2, 3, 4, 5, 6, 7));
        edges[k] = seconds[k] - firsts[k];
    }
    const Floats squared = transposed({{edges[0], edges[1], edges[2]}, edges[3]}).xyz.squaredNorm();
    // The strain to second order, without a root.
    const Floats strain = (squared - batch.squaredLength) / (squared + batch.squaredLength);
    const Floats elastic = clamp(strain, -batch.squeeze, batch.stretch);
    const Floats gain = gainOf(batch.rate * select(strain < 0, Floats(kSqueezed * squaredTime), squaredTime));
    const Floats taken = max(strain - elastic + gain * elastic, -thrust);
    const Floats byFirst = taken * batch.share;
    const Floats bySecond = byFirst - taken;
    const auto put = [&](int end, int lane, const Floats& pair) {
        SlotField::storeHalves(pair, points[batch.ends[end][lane]], points[batch.ends[end][lane + 4]]);
    };
    const auto move = [&]<int K>() {
        put(0, K, firsts[K] + spreadOver<K>(byFirst) * edges[K]);
        put(1, K, seconds[K] + spreadOver<K>(bySecond) * edges[K]);
    };
    move.template operator()<0>();
    move.template operator()<1>();
    move.template operator()<2>();
    move.template operator()<3>();
}

}  // namespace

DrapeSystem::DrapeSystem(DrapeModel source) : model(std::move(source)) {
    dealSlots(*this);
    layOutParticles(*this);
    layOutBending(*this);
    layOutLinks(*this);
    layOutRodBends(*this);
}

std::vector<Vec3fs> DrapeSystem::inSlots(std::span<const Vec3f> values) const {
    std::vector<Vec3fs> dealt(blocks.size());
    inlined([&] {
        for (int b = 0; b < count(dealt); ++b) dealt[b] = gather(values, Ints::load(&particles[b * kBlock]));
    });
    return dealt;
}

void DrapeSystem::fromSlots(std::span<const Vec3fs> dealt, std::span<Vec3f> values) const {
    for (int p = 0; p < count(slots); ++p) values[p] = dealt[slots[p] / kBlock][slots[p] % kBlock];
}

void DrapeSystem::sweepLinks(float time, std::span<const Crease> creases, SlotField& points) const {
    inlined([=, batches = std::span(links), first = points.values.data()] {
        auto crease = creases.begin();
        for (int i = 0; i < count(batches); ++i) {
            const bool isCreased = crease != creases.end() && crease->batch == i;
            projectLinks(batches[i], time * time, isCreased ? crease++->thrust : 1, first);
        }
    });
}

}  // namespace sinew
