#include "solvers/muscle/muscle_parting.hpp"

namespace sinew {
namespace {

void findCandidates(const MuscleTouch& input, const MuscleBatch& batch, std::span<const TubeSection> sections,
                    const TubeBoxes& boxes, PartedBatch& own) {
    constexpr float kCandidateMargin = 0.005F;  // [m]; how far a displaced neighbour may come without being missed
    const std::vector<TubeRange>& tubes = input.contacts.tubes();
    for (int lane = 0; lane < batch.size; ++lane) {
        ContactCandidates& candidates = own.candidates[lane];
        candidates.size = 0;
        if (input.firmness[batch.members[lane]] == 0) continue;
        const auto first = std::ranges::lower_bound(tubes, batch.members[lane], {}, &TubeRange::owner) - tubes.begin();
        for (int strand = 0; strand < count(batch.paths); ++strand)
            input.contacts.findCandidates(static_cast<int>(first) + strand, sections, boxes, kCandidateMargin,
                                          candidates);
    }
    std::ranges::fill(own.displacements, ContactDisplacement{0, 0, 0, 0});
}

void displaceByContacts(const MuscleTouch& input, const MuscleBatch& batch, std::span<const TubeSection> sections,
                        bool isFirstRound, PartedBatch& own) {
    const TubeContacts& contacts = input.contacts;
    thread_local std::vector<ContactDisplacement> depths;
    depths.assign(batch.sectionCount(), {0, 0, 0, 0});
    thread_local std::vector<Doubles> deepestContacts;
    deepestContacts.assign(batch.sectionCount(), 0);
    for (int lane = 0; lane < batch.size; ++lane) {
        const ContactCandidates& candidates = own.candidates[lane];
        for (int block = 0; block < blocksFor(candidates.size); ++block) {
            const SectionContacts touches = contacts.touch(candidates, block, sections);
            forEachSet(touches.depth > 0, [&](int k) {
                const int other = contacts.tubes()[candidates.tubes[block * kBlock + k]].owner;
                const double firmness =
                    input.firmness[batch.members[lane]] * (other < count(input.firmness) ? input.firmness[other] : 1);
                const double depth = touches.depth[k] * firmness * firmness;
                const int s = candidates.sections[block * kBlock + k] - batch.firstSections[lane];
                if (isFirstRound && depth > deepestContacts[s][lane]) {
                    deepestContacts[s].set(lane, depth);
                    std::ranges::fill(
                        std::span(own.pressedBy[s]).subspan(lane, lane + 1 < batch.size ? 1 : kBatch - lane),
                        candidates.elements[block * kBlock + k]);
                }
                ContactDisplacement& deepest = depths[s];
                const auto deepen = [&](int axis, double along) {
                    Doubles& way = deepest[along < 0 ? axis + 2 : axis];
                    way.set(lane, std::max(way[lane], depth * std::abs(along)));
                };
                deepen(0, touches.alongWide[k]);
                deepen(1, touches.alongNarrow[k]);
            });
        }
    }
    for (int lane = batch.size; lane < kBatch; ++lane)
        for (ContactDisplacement& deepest : depths)
            for (Doubles& way : deepest) way.set(lane, way[lane - 1]);
    relaxDisplacements(batch.rows, depths, own.displacements);
}

}  // namespace

void scatterSections(const MuscleBatch& batch, std::span<const MuscleSection> own, std::vector<TubeSection>& sections) {
    for (int s = 0; s < count(own); ++s)
        scatter(own[s], [&](int lane) { return &sections[batch.firstSections[lane] + s]; });
}

void scatterPressed(const MuscleBatch& batch, std::span<const MuscleSection> own,
                    std::span<const ContactDisplacement> displacements, std::vector<TubeSection>& sections) {
    thread_local std::vector<MuscleSection> pressed;
    pressed.resize(own.size());
    pressTubes(batch.rows, displacements, own, pressed);
    scatterSections(batch, pressed, sections);
}

/// It starts afresh each time. Displacements that built on the last frame's would chatter wherever two muscles cannot
/// be parted.
void partBatches(const MuscleTouch& input, std::span<PartedBatch> batches, TubeBoxes& boxes,
                 std::vector<TubeSection>& sections) {
    constexpr int kRounds = 4;
#pragma omp single
    input.contacts.bound(sections, boxes);
    for (int round = 0; round < kRounds; ++round) {
        parallelForDynamic(count(batches), [&](int b) {
            if (round == 0) findCandidates(input, input.batches[b], sections, boxes, batches[b]);
            displaceByContacts(input, input.batches[b], sections, round == 0, batches[b]);
        });
        parallelForDynamic(count(batches), [&](int b) {
            scatterPressed(input.batches[b], batches[b].unpressed, batches[b].displacements, sections);
        });
    }
}

void partMuscles(const MuscleTouch& input, std::vector<TubeSection>& sections) {
    std::vector<PartedBatch> batches;
    for (const MuscleBatch& batch : input.batches) {
        for (int s = 0; MuscleSection & section : batches.emplace_back(batch.sectionCount()).unpressed) {
            for (int lane = 0; lane < kBatch; ++lane) {
                const TubeSection& own = sections[batch.firstSections[lane] + s];
                section.centre.set(lane, own.centre.cast<double>());
                section.tangent.set(lane, own.tangent.cast<double>());
                section.wideAxis.set(lane, own.wideAxis.cast<double>());
                section.wide.set(lane, own.radii.x());
                section.narrow.set(lane, own.radii.y());
            }
            ++s;
        }
    }
    TubeBoxes boxes;
#pragma omp parallel
    partBatches(input, batches, boxes, sections);
}

}  // namespace sinew
