#include "engine/rigging/skin/envelope.hpp"

namespace sinew {
namespace {

Floats inBothHalves(const Doubles& values) {
    const HalfOfFloats half = __builtin_convertvector(values.raw, HalfOfFloats);
    return Floats(__builtin_shufflevector(half, half, 0, 1, 2, 3, 0, 1, 2, 3));
}

Doubles sumOfHalves(const Floats& values) {
    const HalfOfFloats sum = __builtin_shufflevector(values.raw, values.raw, 0, 1, 2, 3) +
                             __builtin_shufflevector(values.raw, values.raw, 4, 5, 6, 7);
    return Doubles(__builtin_convertvector(sum, Doubles::Raw));
}

}  // namespace

Envelope::Envelope(const Figure& figure, const Anatomy& anatomy, const SkinRig& rig)
    : fences_(anatomy.restSections.size()) {
    const auto size = static_cast<float>(figure.size);
    const float spacing = 0.026F * size;
    const std::vector<Vec3f>& points = rig.rest.points;
    const SkinnedSurface rest{PointField(points), PointField(pointNormals(points, rig.rest.triangles)), {}};
#pragma omp parallel for schedule(dynamic, 16)
    for (int s = 0; s < count(fences_); ++s) {
        const TubeSection& section = anatomy.restSections[s];
        const float depth = -figure.skin.nearest(section.centre).distance;
        std::vector<std::pair<float, int>> near;
        inlined([&] {
            for (int b = 0; b < blocksFor(rig.cloth.freeCount); ++b) {
                const Vec3fs offset = rest.points.block(b).xyz - Vec3fs::all(section.centre);
                const Floats::Mask isNear = rig.cloth.blocks[b].isFree & (offset.norm() < depth + 3 * spacing);
                if (!any(isNear)) continue;
                forEachSet(isNear & (rest.normals.block(b).xyz.dot(offset) > 0),
                           [&](int lane) { near.emplace_back(offset[lane].norm(), b * kBlock + lane); });
            }
        });
        std::sort(near.begin(), near.end());
        if (near.empty() || near[0].first > depth + spacing) continue;  // under the head, a hand or a foot
        Fence& fence = fences_[s];
        for (const auto& candidate : near) {
            const auto crowds = [&](int post) { return (points[post] - points[candidate.second]).norm() < spacing; };
            if (fence.size < kPosts && std::ranges::none_of(std::span(fence.posts).first(fence.size), crowds))
                fence.posts[fence.size++] = candidate.second;
        }
        const PathLimit atRest = limit({}, s, rest, Vec3s::all(section.centre.cast<double>()), Vec3::Zero());
        const float reach = section.reachAlong(atRest.outward[0].cast<float>().normalized());
        fence.highest = static_cast<float>(-atRest.room[0]) + std::max(depth - reach - 0.003F * size, 0.001F * size);
    }
}

/// The normal and the signed distance are the mean over the posts' tangent planes, nearer ones counting far more.
/// Unlike a search for the nearest triangle, that never jumps. Each half of a block takes one post of every muscle.
PathLimit Envelope::limit(const std::array<int, kBatch>& firstSections, int section, const SkinnedSurface& skin,
                          const Vec3s& position, const Vec3& origin) const {
    PathLimit found;
    inlined([&] {
        const auto fenceOf = [&](int lane) -> const Fence& { return fences_[firstSections[lane % kBatch] + section]; };
        const Ints left = Ints::of([&](int lane) { return fenceOf(lane).size - lane / kBatch; });
        const Vec3s local = position - Vec3s::all(origin);
        const Vec3fs place{inBothHalves(local.x), inBothHalves(local.y), inBothHalves(local.z)};
        Vec3fs normal = Vec3fs::Zero();
        Floats distance = 0;
        Floats total = 0;
        for (int k = 0; k < kPosts; k += 2) {
            const auto postOf = [&](int lane) { return fenceOf(lane).posts[k + lane / kBatch]; };
            const Vec3fs offset = place - skin.points.gatherBy(postOf).xyz;
            const Floats squared = 100 * offset.squaredNorm() + 0.02F;
            const Floats weight = select(left > k, 1 / (squared * squared * squared), 0);
            const Vec3fs weighted = weight * skin.normals.gatherBy(postOf).xyz;
            normal += weighted;
            distance += weighted.dot(offset);
            total += weight;
        }
        const Doubles::Mask exists = sumOfHalves(total) > 0;
        const Doubles share = select(exists, 1 / sumOfHalves(total), 0);
        const Doubles highest = Doubles::of([&](int lane) { return fenceOf(lane).highest; });
        found = {Vec3s{sumOfHalves(normal.x), sumOfHalves(normal.y), sumOfHalves(normal.z)} * share,
                 select(exists, highest - sumOfHalves(distance) * share, 1)};
    });
    return found;
}

}  // namespace sinew
