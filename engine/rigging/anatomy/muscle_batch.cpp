#include "engine/rigging/anatomy/muscle_batch.hpp"

#include <map>

namespace sinew {
namespace {

/// `valueOf` each lane's number, where spare lanes repeat the last.
template <class ValueOf>
auto byLane(std::span<const int> numbers, const ValueOf& valueOf) {
    std::array<decltype(valueOf(0)), kBatch> values{};
    for (int lane = 0; lane < kBatch; ++lane) values[lane] = valueOf(numbers[std::min(lane, count(numbers) - 1)]);
    return values;
}

}  // namespace

MuscleBatch::MuscleBatch(std::span<const Muscle> muscles, std::span<const int> some, std::span<const Vec3> restJoints)
    : size(count(some)),
      members(byLane(some, [](int m) { return m; })),
      firstSections(byLane(some, [&](int m) { return muscles[m].firstSection; })),
      rows(muscles[some[0]].rows()),
      tissue(makeTissue(byLane(some, [&](int m) { return &muscles[m]; }))) {
    std::vector<BoneAxis> bones;
    for (int s = 0; s < count(muscles[some[0]].strands); ++s) {
        std::vector<BeamNodes> rest(rows);
        std::vector<Doubles> looseness(rows, 0);
        for (int lane = 0; lane < kBatch; ++lane) {
            for (int i = 0; i < rows; ++i) {
                rest[i].set(lane, muscles[members[lane]].strands[s].rest[i]);
                looseness[i].set(lane, muscles[members[lane]].strands[s].looseness[i]);
            }
        }
        placeAxes(byLane(some, [&](int m) { return &muscles[m].strands[s].span; }), restJoints, bones);
        paths.emplace_back(std::move(rest), std::move(looseness), bones);
    }
}

void MuscleBatch::drape(std::span<const Muscle> muscles, int strand, const DualQuaternions& deformJoints,
                        std::span<const Vec3> jointPositions, const LimitAt& limitAt, std::vector<BoneAxis>& bones,
                        std::span<BeamNodes> nodes) const {
    for (int i = 0; i < rows; ++i) {
        const auto sums =
            byLane(members, [&](int m) { return deformJoints.sum(muscles[m].strands[strand].weights[i]); });
        const auto partOf = [&](int column) {
            const auto entry = [&](int row) { return Doubles::of([&](int lane) { return sums[lane](row, column); }); };
            return Quats{{entry(0), entry(1), entry(2)}, entry(3)};
        };
        const Doubles scale = 1 / sqrt(partOf(0).dot(partOf(0)));
        const Quats turn = partOf(0) * scale;
        const BeamNodes& rest = paths[strand].rest()[i];
        nodes[i] = {turn * rest.position + (partOf(1) * turn.conjugate()).vec * (2 * scale), turn * rest.frame};
    }
    placeAxes(byLane(members, [&](int m) { return &muscles[m].strands[strand].span; }), jointPositions, bones);
    paths[strand].drape(bones, nodes, limitAt);
}

std::vector<MuscleBatch> batchMuscles(std::span<const Muscle> muscles, std::span<const Vec3> restJoints) {
    std::map<std::pair<int, int>, std::vector<int>, std::greater<>> byLayout;
    for (int m = 0; m < count(muscles); ++m) byLayout[{muscles[m].sectionCount(), muscles[m].rows()}].push_back(m);
    std::vector<MuscleBatch> batches;
    for (auto& [layout, alike] : byLayout) {
        // Muscles that cross the same joints have their work in the same places.
        std::ranges::stable_sort(alike, {}, [&](int m) { return muscles[m].strands[0].span.pivots; });
        for (int first = 0; first < count(alike); first += kBatch)
            batches.emplace_back(muscles, std::span(alike).subspan(first, std::min(kBatch, count(alike) - first)),
                                 restJoints);
    }
    return batches;
}

}  // namespace sinew
