#include "engine/rigging/skin/joint_volumes.hpp"

#include <map>

namespace sinew {
namespace {

/// By free point, from 0 to 1. Skin that faces other skin close by, as in the crotch, has no room to swell.
std::vector<float> roomToSwell(const Figure& figure, const SkinRig& rig) {
    constexpr int kRays = 8;
    const float reach = 0.15F * static_cast<float>(figure.size);
    std::vector<float> rooms(rig.cloth.freeCount);
#pragma omp parallel for schedule(dynamic, 64)
    for (int i = 0; i < count(rooms); ++i) {
        const Vec3f normal = rig.normal(i);
        float open = 0;
        for (int ray = 0; ray < kRays; ++ray) {
            const Vec3f aside =
                Eigen::AngleAxisf(static_cast<float>(2 * kPi * ray / kRays), normal) * normal.unitOrthogonal();
            const auto hit =
                figure.skin.cast(rig.rest.points[i] + 0.01F * reach * normal, (normal + aside).normalized());
            open += (hit ? smoothstep(0.0F, reach, hit->distance) : 1) / kRays;
        }
        rooms[i] = rig.blocks[i / kBlock].freedom[i % kBlock] * smoothstep(0.5F, 1.0F, open);
    }
    return rooms;
}

struct Zone {
    struct Member {
        int point;
        float share;
        float swell;
    };
    Vec3f joint = Vec3f::Zero();
    float mostSwelling = 0;
    std::vector<Member> members{};
};

std::vector<Zone> findZones(const Figure& figure, const SkinRig& rig) {
    std::vector<Zone> zones;
    const std::vector<float> rooms = roomToSwell(figure, rig);
    std::vector<float> totals(rig.cloth.freeCount, 0.0F);
    for (const auto& limbs : {figure.humanoid.arms, figure.humanoid.legs}) {
        for (const Limb& limb : limbs) {
            for (const int joint : {limb.upper, limb.middle}) {
                if (!limb.exists()) continue;
                const auto length =
                    static_cast<float>((figure.jointPosition(limb.middle) - figure.jointPosition(limb.upper)).norm());
                const float radius = (joint == limb.upper ? 0.5F : 0.42F) * length;
                Zone& zone = zones.emplace_back(Zone{figure.jointPosition(joint).cast<float>(), 0.14F * radius});
                for (int i = 0; i < rig.cloth.freeCount; ++i) {
                    const int part = limbBoneOf(figure, figure.weights[rig.points[i]][0].joint);
                    const float distance = (rig.rest.points[i] - zone.joint).norm() / radius;
                    if (distance > 1.2F || (part != limb.upper && part != (joint == limb.upper ? -1 : joint))) continue;
                    zone.members.push_back(
                        {i, smoothstep(1.2F, 0.8F, distance), rooms[i] * smoothstep(1.2F, 0.3F, distance)});
                    totals[i] += zone.members.back().share;
                }
            }
        }
    }
    std::map<int, Zone> between;  // by part
    for (int i = 0; i < rig.cloth.freeCount; ++i)
        if (const float rest = 1 - totals[i]; rest > 0 && !zones.empty())
            between[limbBoneOf(figure, figure.weights[rig.points[i]][0].joint)].members.push_back(
                {i, rest, rest * rooms[i]});
    for (auto& [part, zone] : between) {
        Box3f bounds;
        for (const Zone::Member& member : zone.members) bounds.extend(rig.rest.points[member.point]);
        zone.joint = bounds.center();
        zone.mostSwelling = static_cast<float>(0.003 * figure.size);
        zones.push_back(zone);
    }
    for (Zone& zone : zones)
        for (Zone::Member& member : zone.members) member.share /= std::max(totals[member.point], 1.0F);
    return zones;
}

}  // namespace

JointVolumes::JointVolumes(const Figure& figure, const SkinRig& rig) {
    std::vector<std::vector<Members>> rows(rig.blocks.size());
    for (const Zone& zone : findZones(figure, rig)) {
        Region region{zone.joint, zone.mostSwelling};
        for (const auto& [i, share, swell] : zone.members) {
            region.restVolume +=
                share * (rig.rest.points[i] - zone.joint).dot(rig.blocks[i / kBlock].restArea[i % kBlock]) / 3;
            region.swellArea += share * swell * rig.cloth.area(i);
        }
        if (region.swellArea == 0) continue;
        for (const auto& [i, share, swell] : zone.members) {
            std::vector<Members>& row = rows[i / kBlock];
            if (row.empty() || row.back().region != size()) row.push_back({size()});
            row.back().share.set(i % kBlock, share);
            row.back().swell.set(i % kBlock, swell);
        }
        regions_.push_back(region);
    }
    members_ = Ragged<Members>(rows);
    for (int cone = 0; cone < coneCount(); ++cone) regions_[members_.items()[cone].region].cones.push_back(cone);
}

void JointVolumes::measure(const SkinRig& rig, const CentredSkinning& skinning, int block, const Vec3fs& points,
                           const Vec3fs& areaNormals, std::span<float> cones) const {
    for (int cone = members_.start(block); const Members& members : members_[block]) {
        // The cone's apex is the joint as this point's own bones carry it, so a rigid part adds a constant.
        const Vec3fs apex = skinning.skinLinearly(rig.weights, block, Vec3fs::all(regions_[members.region].joint));
        cones[cone++] = (members.share * (points - apex).dot(areaNormals)).sum() / 3;
    }
}

void JointVolumes::balance(std::span<const float> cones, std::span<float> swellings) const {
    constexpr float kGain = 0.6F;  // neighbouring regions share points, and would overshoot together
    for (int r = 0; r < size(); ++r) {
        const Region& region = regions_[r];
        float volume = 0;
        for (const int cone : region.cones) volume += cones[cone];
        swellings[r] = std::clamp(swellings[r] + kGain * (region.restVolume - volume) / region.swellArea,
                                  -region.mostSwelling, region.mostSwelling);
    }
}

Floats JointVolumes::rises(std::span<const float> swellings, int block) const {
    Floats sum = 0;
    for (const Members& members : members_[block]) sum += swellings[members.region] * members.swell;
    return sum;
}

}  // namespace sinew
