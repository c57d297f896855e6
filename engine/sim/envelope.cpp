#include "engine/sim/envelope.hpp"

namespace sinew {

/// The normal and the signed distance: the mean over the posts' tangent planes, nearer ones counting far more. Unlike
/// a search for the nearest triangle, that never jumps.
Vec4f Envelope::distanceTo(const Fence& fence, const SkinnedSurface& skin, const Vec3f& position) {
    Vec3f normal = Vec3f::Zero();
    float distance = 0;
    float total = 0;
    for (const int post : std::span(fence.posts).first(fence.size)) {
        const Vec3f offset = position - skin.points[post];
        const float squared = 100 * offset.squaredNorm() + 0.02F;
        const float weight = 1 / (squared * squared * squared);
        normal += weight * skin.normals[post];
        distance += weight * skin.normals[post].dot(offset);
        total += weight;
    }
    return {normal.x() / total, normal.y() / total, normal.z() / total, distance / total};
}

Envelope::Envelope(const Figure& figure, const Anatomy& anatomy, const SkinRig& rig)
    : fences_(anatomy.restSections.size()) {
    const auto size = static_cast<float>(figure.size);
    const float spacing = 0.026F * size;
    const SkinnedSurface rest{rig.rest.points, pointNormals(rig.rest.points, rig.rest.triangles), {}, {}};
#pragma omp parallel for schedule(dynamic, 16)
    for (int s = 0; s < count(fences_); ++s) {
        const TubeSection& section = anatomy.restSections[s];
        const float depth = -figure.skin.nearest(section.centre).distance;
        std::vector<std::pair<float, int>> near;
        for (int i = 0; i < rig.cloth.freeCount; ++i) {
            const Vec3f offset = rest.points[i] - section.centre;
            if (offset.norm() < depth + 3 * spacing && rest.normals[i].dot(offset) > 0)
                near.emplace_back(offset.norm(), i);
        }
        std::sort(near.begin(), near.end());
        if (near.empty() || near[0].first > depth + spacing) continue;  // under the head, a hand or a foot
        Fence& fence = fences_[s];
        for (const auto& candidate : near) {
            const auto crowds = [&](int post) {
                return (rest.points[post] - rest.points[candidate.second]).norm() < spacing;
            };
            if (fence.size < kPosts && std::ranges::none_of(std::span(fence.posts).first(fence.size), crowds))
                fence.posts[fence.size++] = candidate.second;
        }
        const Vec4f atRest = distanceTo(fence, rest, section.centre);
        const float reach = section.reachAlong(atRest.head<3>().normalized());
        fence.highest = atRest.w() + std::max(depth - reach - 0.003F * size, 0.001F * size);
    }
}

PathLimit Envelope::limit(int section, const SkinnedSurface& skin, const Vec3f& position) const {
    const Fence& fence = fences_[section];
    if (fence.size == 0) return {};
    const Vec4f found = distanceTo(fence, skin, position);
    return {found.head<3>().cast<double>(), fence.highest - found.w()};
}

}  // namespace sinew
