#include "solvers/geometry/tube_contact.hpp"

namespace sinew {
namespace {

/// Room for a whole tube more, and the padding.
void makeRoom(int more, ContactCandidates& candidates) {
    const int size = candidates.size + more + kBlock;
    if (size <= count(candidates.sections)) return;
    for (std::vector<int>* list : {&candidates.sections, &candidates.tubes, &candidates.elements})
        list->resize(std::size_t{2} * size);
    candidates.allowances.resize(std::size_t{2} * size);
}

void pad(ContactCandidates& candidates) {
    if (candidates.size == 0) return;
    for (std::vector<int>* list : {&candidates.sections, &candidates.tubes, &candidates.elements})
        Ints((*list)[candidates.size - 1]).store(&(*list)[candidates.size]);
    Floats(candidates.allowances[candidates.size - 1]).store(&candidates.allowances[candidates.size]);
}

/// Contact is found only at sections, so tubes that just touched there would cut through each other in between [m].
float clearanceOf(std::span<const TubeSection> a, std::span<const TubeSection> b) {
    constexpr float kShare = 0.005F;  // of the shorter one's span
    constexpr float kMost = 0.003F;   // [m]
    const auto spanOf = [](std::span<const TubeSection> tube) { return (tube.back().centre - tube[0].centre).norm(); };
    return std::min(kShare * std::min(spanOf(a), spanOf(b)), kMost);
}

}  // namespace

TubeContacts::TubeContacts(std::vector<TubeRange> tubes, const std::vector<TubeSection>& rest)
    : tubes_(std::move(tubes)) {
    constexpr float kRestMargin = 0.01F;  // [m]; no less than any margin in motion
    for (const TubeRange& tube : tubes_) ownerCount_ = std::max(ownerCount_, tube.owner + 1);
    allowances_.assign(pairOf(ownerCount_, 0), 0.0F);
    std::vector<float> deepest = allowances_;
    for (const TubeRange& a : tubes_)
        for (const TubeRange& b : tubes_) deepest[pairOf(a.owner, b.owner)] = -clearanceOf(a.of(rest), b.of(rest));
    constexpr float kWidestGap = 0.004F;  // [m]; between neighbours
    std::vector<std::pair<float, int>> nearest(rest.size(), {-kWidestGap, -1});
    TubeBoxes boxes;
    bound(rest, boxes);
    ContactCandidates candidates;
    for (int t = 0; t < count(tubes_); ++t) {
        candidates.size = 0;
        findCandidates(t, rest, boxes, kRestMargin, candidates);
        for (int block = 0; block < blocksFor(candidates.size); ++block) {
            const Floats depths = touch(candidates, block, rest).depth;
            for (int lane = 0; lane < kBlock; ++lane) {
                const int a = tubes_[t].owner;
                const int b = tubes_[candidates.tubes[block * kBlock + lane]].owner;
                deepest[pairOf(a, b)] = deepest[pairOf(b, a)] = std::max(deepest[pairOf(a, b)], depths[lane]);
                auto& own = nearest[candidates.sections[block * kBlock + lane]];
                own = std::max(own, {depths[lane], candidates.elements[block * kBlock + lane]});
            }
        }
    }
    constexpr float kPlay = 2e-4F;  // [m]; so that rounding at rest presses nothing
    std::ranges::transform(deepest, allowances_.begin(), [](float depth) { return depth + kPlay; });
    std::vector<std::vector<int>> neighbours(rest.size());
    for (int s = 0; s < count(rest); ++s) {
        const int other = nearest[s].second;
        if (other < 0 || (other < s && nearest[other].second == s)) continue;
        neighbours[s].push_back(other);
        neighbours[other].push_back(s);
    }
    for (const std::vector<int>& own : neighbours) neighbours_.push(own);
}

void TubeContacts::bound(const std::vector<TubeSection>& sections, TubeBoxes& boxes) const {
    constexpr float kNowhere = 1e15F;
    boxes.lows.assign(blocksFor(count(tubes_)), {kNowhere, kNowhere, kNowhere});
    boxes.highs = boxes.lows;
    for (int t = 0; t < count(tubes_); ++t) {
        const Box3f box = tubeBounds(tubes_[t].of(sections));
        boxes.lows[t / kBlock].set(t % kBlock, box.min());
        boxes.highs[t / kBlock].set(t % kBlock, box.max());
    }
}

TubeSearch TubeContacts::searchOf(const ContactCandidates& candidates, int first) const {
    const auto tubeOf = [&](int lane) -> const TubeRange& { return tubes_[candidates.tubes[first + lane]]; };
    return {Ints::of([&](int lane) { return tubeOf(lane).first; }),
            Ints::of([&](int lane) { return tubeOf(lane).first + tubeOf(lane).size - 2; }),
            Ints::load(&candidates.elements[first])};
}

/// The sections of `tube` that reach `box`, which is that of `other`.
void TubeContacts::addNearBox(int tube, int other, std::span<const TubeSection> sections, const Box3f& box,
                              float margin, ContactCandidates& candidates) const {
    const auto [owner, first, size] = tubes_[tube];
    const TubeRange& range = tubes_[other];
    const float allowance = allowances_[pairOf(owner, range.owner)];
    const Vec3f& start = sections[range.first].centre;
    const Vec3f chord = sections[range.first + range.size - 1].centre - start;
    const Vec3fs perElement =
        Vec3fs::all(chord * (static_cast<float>(range.size - 1) / (chord.squaredNorm() + 1e-12F)));
    makeRoom(size, candidates);
    for (int block = 0; block < blocksFor(size); ++block) {
        const Ints own = first + min(pointsOf(block), size - 1);
        const TubeSections<float> some = gather(sections, own);
        const Floats reach = max(some.wide, some.narrow) + (margin - allowance);
        const Ints isNear = (pointsOf(block) < size) & (squaredGap(some.centre, some.centre, Vec3fs::all(box.min()),
                                                                   Vec3fs::all(box.max())) <= square(reach));
        if (!any(isNear)) continue;
        const Floats guess =
            clamp((some.centre - Vec3fs::all(start)).dot(perElement), 0, static_cast<float>(range.size - 2));
        const int at = candidates.size;
        Ints(other).store(&candidates.tubes[at]);
        Floats(allowance).store(&candidates.allowances[at]);
        const Ints elements = range.first + clamp(guess.cast<int>(), 0, range.size - 2);
        int end = at;
        for (int lane = 0; lane < kBlock; ++lane) {
            candidates.sections[end] = own[lane];
            candidates.elements[end] = elements[lane];
            end -= isNear[lane];  // a set mask is -1
        }
        candidates.size = end;
    }
}

/// Of the candidates from `first` on.
void TubeContacts::keepNear(int first, std::span<const TubeSection> sections, float margin,
                            ContactCandidates& candidates) const {
    pad(candidates);
    int end = first;
    for (int at = first; at < candidates.size; at += kBlock) {
        const TubeSections<float> own = gather(sections, Ints::load(&candidates.sections[at]));
        const TubeDistance hit = tubeDistance(sections, searchOf(candidates, at), own.centre);
        const Floats reach = sqrt(square(own.wideAxis.dot(hit.normal) * own.wide) +
                                  square(own.narrowAxis().dot(hit.normal) * own.narrow));
        const Ints isNear = (pointsOf(0) + at < candidates.size) &
                            (hit.distance < reach + margin - Floats::load(&candidates.allowances[at]));
        for (int lane = 0; lane < kBlock; ++lane) {
            candidates.sections[end] = candidates.sections[at + lane];
            candidates.tubes[end] = candidates.tubes[at + lane];
            candidates.allowances[end] = candidates.allowances[at + lane];
            candidates.elements[end] = hit.element[lane];
            end -= isNear[lane];
        }
    }
    candidates.size = end;
    pad(candidates);
}

void TubeContacts::findCandidates(int tube, std::span<const TubeSection> sections, const TubeBoxes& boxes, float margin,
                                  ContactCandidates& candidates) const {
    inlined([&] {
        const int first = candidates.size;
        const Vec3fs low = Vec3fs::all(boxes[tube].min());
        const Vec3fs high = Vec3fs::all(boxes[tube].max());
        for (int block = 0; block < count(boxes.lows); ++block) {
            const Ints isNear = squaredGap(low, high, boxes.lows[block], boxes.highs[block]) <= margin * margin;
            forEachSet(isNear, [&](int lane) {
                if (const int other = block * kBlock + lane; tubes_[other].owner != tubes_[tube].owner)
                    addNearBox(tube, other, sections, boxes[other], margin, candidates);
            });
        }
        keepNear(first, sections, margin, candidates);
    });
}

SectionContacts TubeContacts::touch(const ContactCandidates& candidates, int block,
                                    std::span<const TubeSection> sections) const {
    SectionContacts contacts;
    inlined([&] {
        const int first = block * kBlock;
        const TubeSections<float> own = gather(sections, Ints::load(&candidates.sections[first]));
        TubeSearch search = searchOf(candidates, first);
        const TubeDistance fromCentre = tubeDistance(sections, search, own.centre);
        const Vec3fs narrowAxis = own.narrowAxis();
        const Floats alongWide = own.wideAxis.dot(fromCentre.normal);
        const Floats alongNarrow = narrowAxis.dot(fromCentre.normal);
        const Floats reach = sqrt(square(alongWide * own.wide) + square(alongNarrow * own.narrow)) + 1e-9F;
        const Vec3fs point =
            own.centre -
            (own.wideAxis * (alongWide * square(own.wide)) + narrowAxis * (alongNarrow * square(own.narrow))) / reach;
        search.start = fromCentre.element;
        // Once the outline has passed right through a thin tube, the centre is the deeper of the two.
        const Floats distance = min(tubeDistance(sections, search, point).distance, fromCentre.distance);
        contacts = {-distance - Floats::load(&candidates.allowances[first]), fromCentre.certainty * alongWide,
                    fromCentre.certainty * alongNarrow};
    });
    return contacts;
}

}  // namespace sinew
