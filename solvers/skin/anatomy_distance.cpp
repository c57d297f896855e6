#include "solvers/skin/anatomy_distance.hpp"

#include <numeric>

#include "solvers/skin/muscle_face.hpp"

namespace sinew {

std::optional<std::vector<Box3f>> AnatomyProbe::changedBounds(const AnatomyShapes& rest) const {
    const auto numbers = [](const TubeRange& tube) { return std::tuple(tube.owner, tube.first, tube.size); };
    if (!std::ranges::equal(tubes_, rest.tubes, {}, numbers, numbers)) return std::nullopt;
    const auto isSame = [](const TubeSection& a, const TubeSection& b) {
        return a.centre == b.centre && a.tangent == b.tangent && a.wideAxis == b.wideAxis && a.radii == b.radii;
    };
    std::vector<int> muscles;
    for (const TubeRange& tube : tubes_)
        if (!std::ranges::equal(tube.of(restSections_), tube.of(rest.sections), isSame)) muscles.push_back(tube.owner);
    std::vector<Box3f> bounds;
    for (const TubeRange& tube : tubes_) {
        if (std::ranges::count(muscles, tube.owner) == 0) continue;
        bounds.push_back(tubeBounds(tube.of(restSections_)));
        bounds.push_back(tubeBounds(tube.of(rest.sections)));
    }
    return bounds;
}

AnatomyProbe::AnatomyProbe(std::span<const Vec3f> points, std::span<const Vec3f> normals, const AnatomyShapes& rest,
                           float reach, float sliding, const AnatomyProbe* before)
    : reach_(reach),
      restSections_(rest.sections.begin(), rest.sections.end()),
      tubes_(rest.tubes.begin(), rest.tubes.end()) {
    constexpr int kSlidingElements = 2;
    std::vector<MuscleFace> shapes(rest.sections.size());
    for (int t = 0; t < count(rest.tubes); ++t) shapeElements(rest, t, shapes);
    std::vector<Box3f> bounds;
    for (const TubeRange& tube : rest.tubes) bounds.push_back(tubeBounds(tube.of(rest.sections)));
    const auto compartmentOf = [&](int t) {
        return rest.compartments.empty() ? rest.tubes[t].owner : rest.compartments[rest.tubes[t].owner];
    };
    std::vector<int> order(rest.tubes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, compartmentOf);
    const std::optional<std::vector<Box3f>> changed = before != nullptr ? before->changedBounds(rest) : std::nullopt;
    std::vector<std::vector<TubeElement>> elements(blocksFor(count(points)));
    std::vector<std::vector<int>> bones(elements.size());
#pragma omp parallel for schedule(dynamic, 16)
    for (int b = 0; b < count(elements); ++b) {
        const Ints own = min(pointsOf(b), count(points) - 1);
        const Vec3fs place = gather(points, own);
        const Vec3fs normal = gather(normals, own);
        const auto isNear = [&](const Box3f& box) {
            return any(squaredGap(place, place, Vec3fs::all(box.min()), Vec3fs::all(box.max())) < reach * reach);
        };
        if (changed && std::ranges::none_of(*changed, isNear)) {
            elements[b].assign(before->elements_[b].begin(), before->elements_[b].end());
            bones[b].assign(before->bones_[b].begin(), before->bones_[b].end());
            continue;
        }
        std::vector<std::pair<TubeElement, Floats>> hits;
        Floats nearest = reach;
        for (const int t : order) {
            const TubeRange& tube = rest.tubes[t];
            if (!isNear(bounds[t])) continue;
            for (int e = 0; e + 1 < tube.size; ++e) {
                const TubeElement element{tube.first + e, tube.owner,         compartmentOf(t),
                                          e == 0,         e + 2 == tube.size, isStrandOfSheet(rest.tubes, t)};
                const MuscleFace& shape = shapes[element.section];
                const FaceDistance hit =
                    any(shape.isBeside(element, place)) ? faceDistance(element, shape, place) : FaceDistance();
                hits.emplace_back(element, select((hit.outward.dot(normal) > 0) | (hit.distance < 0), hit.distance,
                                                  FaceDistance::kAway));
                nearest = min(nearest, hits.back().second);
            }
        }
        // A muscle slides along its length, so the elements next to a near one count too.
        std::vector<bool> isListed(hits.size(), false);
        for (int h = 0; h < count(hits); ++h) {
            if (!any(hits[h].second < min(nearest + sliding, reach))) continue;
            isListed[h] = true;
            for (int k = h; k > h - kSlidingElements && !hits[k].first.isFirst; --k) isListed[k - 1] = true;
            for (int k = h; k < h + kSlidingElements && !hits[k].first.isLast; ++k) isListed[k + 1] = true;
        }
        for (int h = 0; h < count(hits); ++h) {
            if (!isListed[h]) continue;
            TubeElement& element = elements[b].emplace_back(hits[h].first);
            element.isFirst = element.isFirst || !isListed[h - 1];
            element.isLast = element.isLast || !isListed[h + 1];
        }
        for (int bone = 0; bone < count(rest.bones); ++bone) {
            if (!isNear(rest.bones[bone].bounds()) || std::ranges::count(rest.hiddenBones, bone) > 0) continue;
            const Floats distance = rest.bones[bone].at(place);
            if (any((distance < min(nearest + 2 * sliding, reach)) &
                    (rest.bones[bone].at(place - normal * (reach / 10)) < distance)))
                bones[b].push_back(bone);
        }
    }
    elements_ = Ragged<TubeElement>(elements);
    bones_ = Ragged<int>(bones);
}

void AnatomyProbe::measure(std::span<const Vec3f> points, const AnatomyShapes& shapes,
                           AnatomyDistances& distances) const {
    constexpr float kCleftWidth = 0.3F;    // of the reach
    constexpr float kSleeve = 0.25F;       // likewise; four times the depth of the groove that a sleeve spans
    constexpr float kTieWidth = 0.05F;     // likewise
    constexpr float kWidestCleft = 0.75F;  // likewise; muscles that are farther apart have a hollow between them
    distances.toMuscle.resize(points.size());
    distances.clefts.resize(points.size());
    distances.toBone.resize(points.size());
    distances.sections.resize(points.size());
    std::vector<std::pair<Mat3f, Vec3f>> toBones(shapes.bones.size(), {Mat3f::Identity(), Vec3f::Zero()});
    for (int b = 0; b < count(shapes.placements); ++b) {
        const Rigid back = shapes.placements[b].inverse();
        toBones[b] = {back.rotation.matrix().cast<float>(), back.translation.cast<float>()};
    }
    std::vector<MuscleFace> posed(shapes.sections.size());
    const auto measureBlock = [&](int b, std::vector<const TubeElement*>& beside) {
        const Vec3fs place = gather(points, min(pointsOf(b), count(points) - 1));
        const FaceDistance none{reach_, Vec3fs::Zero()};
        std::array<FaceDistance, 3> ranks{none, none, none};  // each of another compartment
        const FaceDistance& nearest = ranks[0];
        const FaceDistance& third = ranks[2];
        FaceDistance own = none;
        FaceDistance sleeve;  // around the muscles of a compartment so far
        Floats least = reach_;
        Ints ownSection = -1;
        Ints section = -1;
        const auto keep = [](const Floats::Mask& mask, const FaceDistance& hit, FaceDistance& kept) {
            kept = {select(mask, hit.distance, kept.distance), select(mask, hit.outward, kept.outward)};
        };
        // Sorted out first, with no branch, since which of them the points lie beside cannot be foreseen.
        beside.resize(std::max(beside.size(), elements_[b].size()));
        int size = 0;
        for (const TubeElement& element : elements_[b]) {
            beside[size] = &element;
            size += static_cast<int>(any(posed[element.section].isBeside(element, place)));
        }
        for (int e = 0; e < size; ++e) {
            const TubeElement& element = *beside[e];
            const FaceDistance hit = faceDistance(element, posed[element.section], place);
            const Floats::Mask isNearer = hit.distance < own.distance;
            keep(isNearer, hit, own);
            ownSection = select(isNearer, select(hit.fraction > 0.5F, Ints(1), 0) + element.section, ownSection);
            if (e + 1 < size && beside[e + 1]->muscle == element.muscle) continue;
            section = select(own.distance < least, ownSection, section);
            least = min(least, own.distance);
            if (sleeve.distance[0] == FaceDistance::kAway) {
                sleeve = own;
            } else {
                const Floats width =
                    kSleeve * reach_ * smoothstep(reach_, reach_ / 2, max(own.distance, sleeve.distance)) + 1e-9F;
                const Floats share = clamp(0.5F + (sleeve.distance - own.distance) / (2 * width), 0, 1);
                sleeve = {mix(sleeve.distance, own.distance, share) - width * share * (1 - share),
                          mix(sleeve.outward.normalized(), own.outward.normalized(), share)};
            }
            own = none;
            if (e + 1 < size && beside[e + 1]->compartment == element.compartment) continue;
            for (int k = 2; k >= 0; --k) {
                const Floats::Mask outranks = sleeve.distance < ranks[k].distance;
                if (k < 2) keep(outranks, ranks[k], ranks[k + 1]);
                keep(outranks, sleeve, ranks[k]);
            }
            sleeve = {};
        }
        // Two distances part at the rate of their normals' difference, which is nil where one muscle lies on the other.
        const auto cleftTo = [&](const FaceDistance& other) {
            const Floats parting = (other.outward.normalized() - nearest.outward.normalized()).norm();
            const Floats aside = (other.distance - nearest.distance) / (kCleftWidth * reach_ * parting + 1e-9F);
            return smoothstep(0.35F, 0.9F, parting) / (1 + 3 * square(aside)) *
                   smoothstep(kWidestCleft * reach_, kWidestCleft * reach_ / 2,
                              max(parting, kWidestCleft) * other.distance);
        };
        // Where two others are about as near, both count, or the cleft would jump as they change places.
        const Floats tie = smoothstep(kTieWidth * reach_, 0.0F, third.distance - ranks[1].distance);
        const Floats cleft = mix(cleftTo(ranks[1]), cleftTo(third), tie * 0.5F);
        Floats toBone = reach_;
        for (const int bone : bones_[b]) {
            const Vec3fs local = Mat3fs::all(toBones[bone].first) * place + Vec3fs::all(toBones[bone].second);
            const Box3f& box = shapes.bones[bone].bounds();
            if (!any(squaredGap(local, local, Vec3fs::all(box.min()), Vec3fs::all(box.max())) <=
                     square(max(toBone, 0))))
                continue;
            toBone = min(toBone, shapes.bones[bone].at(local));
        }
        setBlock(distances.toMuscle, b, nearest.distance);
        setBlock(distances.clefts, b, cleft);
        setBlock(distances.toBone, b, toBone);
        setBlock(distances.sections, b, section);
    };
    constexpr int kRun = 24;  // blocks that a thread takes at once
#pragma omp parallel
    {
        parallelFor(count(shapes.tubes), [&](int t) { shapeElements(shapes, t, posed); });
        std::vector<const TubeElement*> beside;
        parallelForDynamic((elements_.size() + kRun - 1) / kRun, [&](int run) {
            for (int b = run * kRun; b < std::min((run + 1) * kRun, elements_.size()); ++b) measureBlock(b, beside);
        });
    }
}

}  // namespace sinew
