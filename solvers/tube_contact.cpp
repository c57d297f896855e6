#include "solvers/tube_contact.hpp"

namespace sinew {

TubeContacts::TubeContacts(std::vector<TubeRange> tubes, const std::vector<TubeSection>& rest)
    : tubes_(std::move(tubes)) {
    constexpr float kRestMargin = 0.01F;  // [m]; no less than any margin in motion
    for (const TubeRange& tube : tubes_) ownerCount_ = std::max(ownerCount_, tube.owner + 1);
    allowances_.assign(pairOf(ownerCount_, 0), 0.0F);
    std::vector<float> deepest = allowances_;
    const std::vector<Box3f> boxes = bounds(rest);
    for (int t = 0; t < count(tubes_); ++t) {
        std::vector<std::vector<ContactCandidate>> candidates(tubes_[t].size);
        findCandidates(t, rest, boxes, kRestMargin, candidates);
        for (int s = 0; s < tubes_[t].size; ++s) {
            for (const ContactCandidate& candidate : candidates[s]) {
                const int a = tubes_[t].owner;
                const int b = tubes_[candidate.tube].owner;
                deepest[pairOf(a, b)] = deepest[pairOf(b, a)] =
                    std::max(deepest[pairOf(a, b)], touch(rest[tubes_[t].first + s], candidate, rest).depth);
            }
        }
    }
    constexpr float kPlay = 2e-4F;  // [m]; so that rounding at rest presses nothing
    std::ranges::transform(deepest, allowances_.begin(), [](float depth) { return depth + kPlay; });
}

std::vector<Box3f> TubeContacts::bounds(const std::vector<TubeSection>& sections) const {
    std::vector<Box3f> boxes;
    boxes.reserve(tubes_.size());
    for (const TubeRange& tube : tubes_) boxes.push_back(tubeBounds(tube.of(sections)));
    return boxes;
}

void TubeContacts::findCandidates(int tube, const std::vector<TubeSection>& sections, std::span<const Box3f> bounds,
                                  float margin, std::span<std::vector<ContactCandidate>> bySection) const {
    const std::span<const TubeSection> own = tubes_[tube].of(sections);
    for (std::vector<ContactCandidate>& candidates : bySection) candidates.clear();
    for (int other = 0; other < count(tubes_); ++other) {
        if (tubes_[other].owner == tubes_[tube].owner ||
            bounds[other].squaredExteriorDistance(bounds[tube]) > margin * margin)
            continue;
        const float allowance = allowances_[pairOf(tubes_[tube].owner, tubes_[other].owner)];
        for (int s = 0; s < count(own); ++s) {
            const float reach = own[s].radii.maxCoeff() + margin - allowance;
            if (bounds[other].squaredExteriorDistance(own[s].centre) > reach * reach) continue;
            const TubeDistance hit =
                tubeDistance(tubes_[other].of(sections), own[s].centre, tubes_[other].size / 2 - 1);
            if (hit.distance < own[s].reachAlong(hit.normal) + margin - allowance)
                bySection[s].push_back({other, hit.element, allowance});
        }
    }
}

SectionContact TubeContacts::touch(const TubeSection& section, const ContactCandidate& candidate,
                                   const std::vector<TubeSection>& sections) const {
    const std::span<const TubeSection> other = tubes_[candidate.tube].of(sections);
    const TubeDistance fromCentre = tubeDistance(other, section.centre, candidate.element);
    const Vec3f narrowAxis = section.tangent.cross(section.wideAxis);
    const Vec2f toward =
        -Vec2f(section.wideAxis.dot(fromCentre.normal), narrowAxis.dot(fromCentre.normal)).cwiseProduct(section.radii);
    const Vec2f outline = section.radii.cwiseProduct(toward) / (toward.norm() + 1e-9F);
    const Vec3f point = section.centre + outline.x() * section.wideAxis + outline.y() * narrowAxis;
    // Once the outline has passed right through a thin tube, the centre is the deeper of the two.
    const float distance = std::min(tubeDistance(other, point, fromCentre.element).distance, fromCentre.distance);
    return {-distance - candidate.allowance, fromCentre.certainty * fromCentre.normal};
}

}  // namespace sinew
