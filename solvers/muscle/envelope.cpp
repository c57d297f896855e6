#include "solvers/muscle/envelope.hpp"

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

Envelope::Envelope(std::span<const TubeSection> restSections, const TriangleTree& skin, const TriangleMesh& cloth,
                   int freeCount, float size)
    : patches_(restSections.size()) {
    constexpr float kSampleSpacing = 0.026F;  // [m]
    constexpr float kSkinClearance = 0.003F;  // [m]; kept between a section and the skin
    constexpr float kLeastRoom = 0.001F;      // [m]; that a section may rise from rest
    const float spacing = kSampleSpacing * size;
    const std::vector<Vec3f>& points = cloth.points;
    const PointField restPoints(points);
    const PointField restNormals(pointNormals(points, cloth.triangles));
    const EnvelopePose rest{restPoints, restNormals, Vec3::Zero()};
#pragma omp parallel for schedule(dynamic, 16)
    for (int s = 0; s < count(patches_); ++s) {
        const TubeSection& section = restSections[s];
        const float depth = -skin.nearest(section.centre).distance;
        std::vector<std::pair<float, int>> near;
        inlined([&] {
            for (int b = 0; b < blocksFor(freeCount); ++b) {
                const Vec3fs offset = rest.points.block(b).xyz - Vec3fs::all(section.centre);
                const Floats::Mask isNear = (pointsOf(b) < freeCount) & (offset.norm() < depth + 3 * spacing);
                if (!any(isNear)) continue;
                forEachSet(isNear & (rest.normals.block(b).xyz.dot(offset) > 0),
                           [&](int lane) { near.emplace_back(offset[lane].norm(), b * kBlock + lane); });
            }
        });
        if (near.empty() || std::ranges::min(near).first > depth + spacing)
            continue;  // under the head, a hand or a foot
        SkinPatch& patch = patches_[s];
        while (patch.size < kSamples && !near.empty()) {
            const int sample = patch.samples[patch.size++] = std::ranges::min(near).second;
            std::erase_if(near,
                          [&](const auto& other) { return (points[sample] - points[other.second]).norm() < spacing; });
        }
        const PathLimit atRest = limit({}, s, rest, Vec3s::all(section.centre.cast<double>()));
        const float reach = section.reachAlong(atRest.outward[0].cast<float>().normalized());
        patch.highest =
            static_cast<float>(-atRest.room[0]) + std::max(depth - reach - kSkinClearance * size, kLeastRoom * size);
    }
}

/// The normal and the signed distance are the mean over the samples' tangent planes, nearer ones counting far more.
/// Unlike a search for the nearest triangle, that never jumps. In a crease, each wall's plane runs on into the flesh
/// behind the other, so those that cover the point count more too. Each half of a block takes one sample of every
/// muscle.
PathLimit Envelope::limit(const std::array<int, kBatch>& firstSections, int section, const EnvelopePose& skin,
                          const Vec3s& position) const {
    PathLimit found;
    inlined([&] {
        const auto patchOf = [&](int lane) -> const SkinPatch& {
            return patches_[firstSections[lane % kBatch] + section];
        };
        const Ints left = Ints::of([&](int lane) { return patchOf(lane).size - lane / kBatch; });
        const Vec3s local = position - Vec3s::all(skin.origin);
        const Vec3fs place{inBothHalves(local.x), inBothHalves(local.y), inBothHalves(local.z)};
        Vec3fs normal = Vec3fs::Zero();
        Floats distance = 0;
        Floats total = 0;
        for (int k = 0; k < kSamples; k += 2) {
            const auto sampleOf = [&](int lane) { return patchOf(lane).samples[k + lane / kBatch]; };
            const Vec3fs offset = place - skin.points.gatherBy(sampleOf).xyz;
            const Floats squared = 100 * offset.squaredNorm() + 0.02F;
            const Vec3fs outward = skin.normals.gatherBy(sampleOf).xyz;
            const Floats cover = 2 - 10 * outward.dot(offset) / sqrt(squared);  // from 1 in front of it to 3 behind
            const Floats weight = select(left > k, square(square(cover)) / (squared * squared * squared), 0);
            const Vec3fs weighted = weight * outward;
            normal += weighted;
            distance += weighted.dot(offset);
            total += weight;
        }
        const Doubles::Mask exists = sumOfHalves(total) > 0;
        const Doubles share = select(exists, 1 / sumOfHalves(total), 0);
        const Doubles highest = Doubles::of([&](int lane) { return patchOf(lane).highest; });
        found = {Vec3s{sumOfHalves(normal.x), sumOfHalves(normal.y), sumOfHalves(normal.z)} * share,
                 select(exists, highest - sumOfHalves(distance) * share, 1)};
    });
    return found;
}

}  // namespace sinew
