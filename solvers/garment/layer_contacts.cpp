#include "solvers/garment/layer_contacts.hpp"

namespace sinew {
namespace {

Vec3f atSlot(std::span<const Vec3fs> blocks, int slot) { return blocks[slot / kBlock][slot % kBlock]; }

/// By lane, the nearest of `near` that lies under it or is a far part of its own cloth; or -1.
Ints nearestCloth(const DrapeSystem& system, std::span<const Vec3fs> places, int b, std::span<const int> near) {
    const float reach = system.model.layerReach;
    const ParticleBlock& own = system.blocks[b];
    Floats nearest = reach * reach;
    Ints found = -1;
    for (const unsigned slot : near) {
        const ParticleBlock& other = system.blocks[slot / kBlock];
        const int lane = slot % kBlock;
        const Floats layer = other.layer[lane];
        const Floats::Mask isApart = (own.rest - Vec3fs::all(other.rest[lane])).squaredNorm() > 6 * reach * reach;
        const Floats squared = (places[b] - Vec3fs::all(places[slot / kBlock][lane])).squaredNorm();
        const Floats::Mask isBetter = (squared < nearest) & ((layer < own.layer) | ((layer == own.layer) & isApart));
        found = select(isBetter, Ints(slot), found);
        nearest = select(isBetter, squared, nearest);
    }
    return found;
}

/// `last` is the particle's pair of the stage before, which tells its side once it has gone through.
LayerPair layerPairOf(const DrapeSystem& system, std::span<const Vec3fs> places, std::span<const Vec3fs> normals,
                      int outer, int inner, const LayerPair& last) {
    constexpr float kGive = 0.1F;  // of the gap
    const Vec3f before = last.normal.head<3>();
    const DrapeModel& model = system.model;
    const DrapeParticle& own = model.particles[system.particles[outer]];
    const DrapeParticle& other = model.particles[system.particles[inner]];
    const float ownMobility = system.blocks[outer / kBlock].inverseMass[outer % kBlock];
    const float otherMobility = system.blocks[inner / kBlock].inverseMass[inner % kBlock];
    const Vec3f apart = atSlot(places, outer) - atSlot(places, inner);
    Vec3f normal = atSlot(normals, inner);
    const float over = smoothstep(0.8F, 0.5F, (apart - normal.dot(apart) * normal).norm() / model.layerReach);
    if (over == 0 || ownMobility + otherMobility == 0) return {};
    const bool liesOnIt = (own.rest - other.rest).norm() < 2 * model.layerReach;
    const float restHeight = atSlot(system.restNormals, inner).dot(own.rest - other.rest);
    float side = normal.dot(std::abs(before.dot(normal)) > 0.5F ? before : apart);
    if (other.layer < own.layer) side = liesOnIt ? restHeight : 1;
    if (side < 0) normal = -normal;
    // The links press it in a little after each push. Were that taken for its new height, it would sink for ever.
    const float pressed = last.inner == inner ? last.height - before.dot(apart) : 0;
    const float share = over / (ownMobility + otherMobility);
    return {outer,
            inner,
            padded(normal),
            side >= 0,
            normal.dot(apart) + std::clamp(pressed, 0.0F, kGive * model.layerGap),
            liesOnIt ? std::min(model.layerGap, 0.9F * std::abs(restHeight)) : model.layerGap,
            share * ownMobility,
            share * otherMobility};
}

}  // namespace

/// Where neighbours lie on both sides of one piece of their own cloth, it has gone through itself, and contact would
/// only keep it so. That region lets go, until the cloth's weight and stiffness have drawn it out.
void LayerTracker::loosenTangles(const DrapeSystem& system, float duration) {
    constexpr float kRings = 4;    // of neighbours that let go too
    constexpr float kFading = 10;  // [rings/s]
    const auto particleAt = [&](int slot) -> const DrapeParticle& {
        return system.model.particles[system.particles[slot]];
    };
    const auto meetsItself = [&](int slot) {
        return last_[slot].inner >= 0 && particleAt(last_[slot].inner).layer == particleAt(slot).layer;
    };
    slack_.resize(system.neighbours.size(), 0.0F);
    const std::vector<float> before = slack_;
    for (int p = 0; p < count(slack_); ++p) {
        slack_[p] = std::max(before[p] - kFading * duration, 0.0F);
        if (!meetsItself(p)) continue;
        const LayerPair& own = last_[p];
        slack_[p] = std::max(slack_[p], before[own.inner] - 1);
        for (const int q : system.neighbours[p]) {
            const bool crosses =
                meetsItself(q) && last_[q].isInFront != own.isInFront && last_[q].normal.dot(own.normal) < 0 &&
                (particleAt(own.inner).rest - particleAt(last_[q].inner).rest).norm() < 2 * system.model.layerReach;
            slack_[p] = std::max(slack_[p], crosses ? kRings : before[q] - 1);
        }
    }
}

std::vector<LayerPair> LayerTracker::findPairs(const DrapeSystem& system, std::span<const Vec3fs> places,
                                               std::span<const Vec3fs> normals, float duration) {
    if (system.clothBlocks == 0 || system.model.layerReach == 0) return {};
    last_.resize(system.particles.size());
    PointTree tree;
    tree.fit(places.first(system.clothBlocks), std::vector<Floats>(system.clothBlocks, 0));
#pragma omp parallel
    {
        parallelFor(count(places), [&](int b) {
            const Ints found =
                nearestCloth(system, places, b, tree.findNear(places[b], 0.8F * system.model.layerReach));
            for (int lane = 0; lane < kBlock; ++lane) {
                const int slot = b * kBlock + lane;
                LayerPair& pair = last_[slot];
                if (found[lane] >= 0 && system.slots[system.particles[slot]] == slot)
                    pair = layerPairOf(system, places, normals, slot, found[lane], pair);
                else if (pair.inner >= 0)
                    pair = {};
            }
        });
    }
    loosenTangles(system, duration);
    std::vector<LayerPair> pairs;
    for (LayerPair& pair : last_) {
        if (pair.inner < 0) continue;
        const auto layerAt = [&](int slot) { return system.blocks[slot / kBlock].layer[slot % kBlock]; };
        const float grip = layerAt(pair.outer) == layerAt(pair.inner) ? 1 - slack_[pair.outer] : 1;
        if (grip > 0) {
            LayerPair& added = pairs.emplace_back(pair);
            added.outerShare *= grip;
            added.innerShare *= grip;
        } else {
            pair.normal.setZero();
        }
        // What it sinks while it lets go is not pushed back, which would add energy.
        if (grip < 1) pair.height = -INFINITY;
    }
    return pairs;
}

}  // namespace sinew
