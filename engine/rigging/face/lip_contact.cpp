#include "engine/rigging/face/lip_contact.hpp"

namespace sinew {
namespace {

/// The point of a lip that is the farthest towards the other lip, at `across` half widths from the middle.
int innerEdge(std::span<const Vec3f> points, const LipRig& lips, bool isUpper, float across, float front) {
    int edge = -1;
    float best = -std::numeric_limits<float>::infinity();
    for (const LipRig::Follower& follower : lips.followers) {
        const Vec3f at = lips.curve.local(points[follower.point]);
        const float along = lips.curve.along[static_cast<std::size_t>(follower.sibling) % lips.curve.along.size()];
        if ((along < 0.5F) != isUpper || std::abs(at.y()) > 0.5F || at.z() < front - 0.45F) continue;
        if (const float score = (isUpper ? -at.y() : at.y()) - std::abs(at.x() - across); score > best) {
            best = score;
            edge = follower.point;
        }
    }
    return edge;
}

}  // namespace

LipContact::LipContact(const Figure& figure, const Head& head, const LipRig& lips) {
    constexpr float kReach = 0.45F;   // of the usual falloff
    constexpr float kPout = 0.3F;     // pressed lips keep their volume, and so come forward
    constexpr float kSquash = 0.25F;  // the share of its depth that a lip gives against the teeth
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const LipCurve& curve = lips.curve;
    falloff_ = lips.falloff(points, kReach, lips.eyeZones);
    std::vector<bool> isLower(points.size(), false);
    for (const auto& [p, share] : lips.jaw) isLower[p] = share > 0.5F;
    for (int k = 0; k < count(curve.points); ++k) {
        const bool isUpper = curve.along[k] < 0.5F;
        const Vec3f at = curve.local(points[curve.points[k]]);
        const int own = innerEdge(points, lips, isUpper, at.x(), at.z());
        const int other = innerEdge(points, lips, !isUpper, at.x(), at.z());
        const Vec3f away = curve.facing * Vec3f(0, isUpper ? 1 : -1, 0);
        if (std::abs(at.x()) < 0.9F && own >= 0 && other >= 0)
            stops_.push_back({k, own, other, away, std::max(away.dot(points[own] - points[other]), 0.0F),
                              away / 2 + curve.facing * Vec3f(0, 0, kPout)});

        int tooth = -1;
        float nearest = curve.halfWidth;
        for (const std::vector<int>& piece : head.pieces) {
            for (const int p : piece) {
                const float distance = (points[p] - points[curve.points[k]]).norm();
                if (distance >= nearest || isLower[p] == isUpper || curve.local(points[p]).z() > at.z() - 0.1F)
                    continue;
                nearest = distance;
                tooth = p;
            }
        }
        if (tooth < 0) continue;
        const Vec3f out = curve.facing * Vec3f(at.x(), 0, 1).normalized();  // of the dental arch
        stops_.push_back({k, curve.points[k], tooth, out,
                          kSquash * std::max(out.dot(points[curve.points[k]] - points[tooth]), 0.0F), out});
    }
}

void LipContact::resolve(const LipRig& lips, std::span<const Vec3f> sculpted, std::span<Vec3f> moves) const {
    constexpr int kRounds = 3;
    for (int round = 0; round < kRounds; ++round) {
        std::vector<Vec3f> changes(lips.curve.points.size(), Vec3f::Zero());
        bool touches = false;
        for (const Stop& stop : stops_) {
            const auto approach = [&](std::span<const Vec3f> by) {
                return stop.normal.dot(by[stop.other] - by[stop.point]);
            };
            const float overlap = approach(moves) - std::max(approach(sculpted), stop.slack);
            if (overlap <= 1e-3F * lips.curve.halfWidth) continue;
            changes[stop.lipPoint] += overlap * stop.response;
            touches = true;
        }
        if (!touches) return;
        lips.pull(changes, falloff_, moves);
    }
}

}  // namespace sinew
