#include "engine/rigging/skin/bone_contact.hpp"

namespace sinew {

BoneContact::BoneContact(const Figure& figure, const Anatomy& anatomy, const SkinRig& rig)
    : near_(rig.blocks.size()), restDistances_(rig.cloth.freeCount), reach_(static_cast<float>(0.05 * figure.size)) {
    const auto cover = static_cast<float>(0.006 * figure.size);  // of skin and fat over a bone that presses through
    std::vector<Box3f> bounds;
    for (const Bone& bone : anatomy.bones) {
        trees_.emplace_back(bone.mesh);
        bounds.push_back(boundsOf(bone.mesh.points));
    }
#pragma omp parallel for schedule(dynamic, 64)
    for (int i = 0; i < rig.cloth.freeCount; ++i) {
        const Vec3f& point = rig.rest.points[i];
        std::vector<std::pair<float, int>> found;
        for (int b = 0; b < count(trees_); ++b) {
            if (bounds[b].squaredExteriorDistance(point) > reach_ * reach_) continue;
            const std::optional<SurfaceHit> hit = trees_[b].nearestWithin(point, reach_);
            if (hit && rig.normal(i).dot(point - hit->position) > -cover) found.emplace_back(hit->distance, b);
        }
        std::sort(found.begin(), found.end());
        restDistances_[i] = found.empty() ? reach_ : found[0].first;
        for (int k = 0; k < std::min(count(found), kMostBones); ++k) {
            near_[i / kBlock][k].bone.set(i % kBlock, found[k].second);
            near_[i / kBlock][k].clearance.set(i % kBlock, std::min(found[k].first, cover));
        }
    }
}

ClothContact BoneContact::Faces::contact(const Placements& placements, const Vec3fs& position,
                                         const Vec3fs& skinNormal) const {
    if (!any(bone >= 0)) return {};
    const auto [rotation, translation] = placements.pick(max(bone, 0));
    const Vec3fs outward = rotation * normal;
    const Floats depth = outward.dot(rotation * point + translation - position);
    // The far side of a bone must not push skin inward.
    const Floats facing = smoothstep(-0.1F, 0.3F, outward.dot(skinNormal));
    return select((bone >= 0) & (facing > 0), {(outward + skinNormal).normalized(), min(depth, depth * facing)},
                  ClothContact());
}

BoneContact::Faces BoneContact::find(int block, const Floats::Mask& wanted, const Placements& placements,
                                     const Vec3fs& position, const Vec3fs& skinNormal) const {
    Faces nearest;
    Floats deepest = ClothContact().depth;
    for (const Near& near : near_[block]) {
        if (!any(wanted & (near.bone >= 0))) break;
        const auto [rotation, translation] = placements.pick(max(near.bone, 0));
        const Vec3fs local = rotation.conjugate() * (position - translation);
        Faces faces;
        forEachSet(wanted & (near.bone >= 0), [&](int lane) {
            const std::optional<SurfaceHit> hit = trees_[near.bone[lane]].nearestWithin(local[lane], 0.3F * reach_);
            if (!hit) return;
            faces.bone.set(lane, near.bone[lane]);
            faces.point.set(lane, local[lane] + (near.clearance[lane] - hit->distance) * hit->normal);
            faces.normal.set(lane, hit->normal);
        });
        const Floats depth = faces.contact(placements, position, skinNormal).depth;
        const Floats::Mask isDeeper = depth > deepest;
        nearest = {select(isDeeper, faces.bone, nearest.bone), select(isDeeper, faces.point, nearest.point),
                   select(isDeeper, faces.normal, nearest.normal)};
        deepest = max(deepest, depth);
    }
    return nearest;
}

}  // namespace sinew
