#include "solvers/flesh/flesh_contacts.hpp"

#include <utility>

#include "solvers/simd/blocks.hpp"

namespace sinew {
namespace {

Vec4f boundPosition(const SurfaceBinding& binding, std::span<const Vec4f> nodes) {
    Vec4f sum = binding.weights[0] * nodes[binding.nodes[0]];
    for (int k = 1; k < kCorners; ++k) sum += binding.weights[k] * nodes[binding.nodes[k]];
    return sum;
}

}  // namespace

void FleshContacts::start(std::span<const FleshContact> contacts, std::span<const SurfaceBinding> bindings,
                          std::span<const Vec3f> points, std::span<const Vec3f> travels, std::span<const Vec4f> nodes,
                          float friction) {
    friction_ = friction;
    for (int s = 0; Share & share : shares_) {
        share.points.clear();
        share.springs.clear();
        share.loads.resize(nodes.size());
        share.isLoaded.resize(blocksFor(count(nodes)), 0);
        numbers_.assign(points.size(), -1);
        const auto include = [&](int& p) {
            if (numbers_[p] < 0) {
                numbers_[p] = count(share.points);
                share.points.push_back(
                    {bindings[p], padded(points[p]) - boundPosition(bindings[p], nodes), padded(travels[p])});
            }
            p = numbers_[p];
        };
        for (int c = count(contacts) * s / count(shares_); c < count(contacts) * (s + 1) / count(shares_); ++c) {
            const FleshContact& contact = contacts[c];
            const float deepest = std::sqrt(contact.mostForce * contact.softDepth / contact.stiffness);
            FleshContact& own = share.springs.emplace_back(Spring{contact, deepest, padded(contact.normal)}).contact;
            if (own.point >= 0) include(own.point);
            for (int& other : own.others)
                if (other >= 0) include(other);
        }
        ++s;
    }
}

void FleshContacts::press(Spring& spring, float progress, Share& share) const {
    constexpr float kWarning = 0.002F;  // [m]; the bound on stiffness grows over this much before the force sets in
    constexpr float kDamping = 0.5F;    // as a share of the stiffness, on one step's motion
    constexpr float kShearStiffness = 0.5F;  // likewise, on the shear
    const FleshContact& contact = spring.contact;
    const bool hasTriangle = contact.others[0] >= 0;
    const auto obstacle = [&] { return padded(contact.obstacle + progress * contact.obstacleTravel); };
    Vec4f apart = contact.point >= 0 ? share.points[contact.point].position : obstacle();
    if (hasTriangle)
        for (int k = 0; k < 3; ++k) apart -= contact.weights[k] * share.points[contact.others[k]].position;
    else
        apart -= obstacle();
    const Vec4f moved = progress > 0 ? Vec4f(apart - spring.lastApart) : Vec4f::Zero();
    spring.lastApart = apart;
    const float depth = contact.gap - apart.dot(spring.normal);
    if (depth <= -kWarning) return;
    NodeLoad load{Vec3f::Zero(), 2 * (1 + kDamping) * contact.stiffness * std::min(1 + depth / kWarning, 1.0F)};
    if (depth > 0) {
        const float parting = moved.dot(spring.normal);
        const Vec4f slip = moved - parting * spring.normal;
        const float hardening = std::max(std::min(depth, spring.deepest) / contact.softDepth, 1.0F);
        load.stiffness *= 2 * hardening - 1;
        const float pressing =
            std::clamp(hardening * contact.stiffness * (depth - kDamping * parting), 0.0F, contact.mostForce);
        // Skin sticks to skin by a spring, which slips at Coulomb's limit (Cundall and Strack 1979). It starts
        // slack in each step: one that lasted would make a fold's shape hang on how it was reached.
        const Vec4f shear = contact.point >= 0 && hasTriangle ? Vec4f(spring.shear + slip) : Vec4f::Zero();
        const Vec4f sticking = contact.stiffness * (kShearStiffness * shear + kDamping * slip);
        const float grip = std::min(friction_ * pressing / (sticking.norm() + 1e-12F), 1.0F);
        spring.shear = grip * shear;
        load.whole() += pressing * spring.normal - grip * sticking;
    }
    if (contact.point >= 0) share.points[contact.point].load += load;
    for (int k = 0; k < 3 && hasTriangle; ++k)
        share.points[contact.others[k]].load += {-contact.weights[k] * load.force, contact.weights[k] * load.stiffness};
}

void FleshContacts::findLoads(std::span<const Vec4f> nodes, float progress) {
    const auto findShare = [&](int s) {
        Share& share = shares_[s];
        for (Point& point : share.points)
            point.position = point.offset + progress * point.travel + boundPosition(point.binding, nodes);
        for (Spring& spring : share.springs) press(spring, progress, share);
        for (Point& point : share.points) {
            if (point.load.stiffness == 0) continue;
            const Vec4f load = std::exchange(point.load, {}).whole();
            for (int k = 0; k < kCorners; ++k) {
                share.loads[point.binding.nodes[k]].whole() += point.binding.weights[k] * load;
                share.isLoaded[point.binding.nodes[k] / kBlock] = 1;
            }
        }
    };
    parallelFor(count(shares_), findShare, false);
}

void FleshContacts::takeLoads(int first, std::span<NodeLoad> loads) {
    for (Share& share : shares_) {
        if (share.isLoaded[first / kBlock] == 0) continue;
        share.isLoaded[first / kBlock] = 0;
        for (int i = 0; i < count(loads); ++i) loads[i] += std::exchange(share.loads[first + i], {});
    }
}

}  // namespace sinew
