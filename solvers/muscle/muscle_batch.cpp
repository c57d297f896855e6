#include "solvers/muscle/muscle_batch.hpp"

#include <map>

namespace sinew {
namespace {

constexpr std::array<int, kBatch> kLanes{0, 1, 2, 3};

/// `valueOf` each lane's number, where spare lanes repeat the last.
template <class ValueOf>
auto byLane(std::span<const int> numbers, const ValueOf& valueOf) {
    std::array<decltype(valueOf(0)), kBatch> values{};
    for (int lane = 0; lane < kBatch; ++lane) values[lane] = valueOf(numbers[std::min(lane, count(numbers) - 1)]);
    return values;
}

}  // namespace

MuscleTissue makeTissue(const std::array<const RestMuscle*, kBatch>& muscles) {
    const RestMuscle& first = *muscles[0];
    std::vector<BeamNodes> rest(first.sectionCount());
    std::vector<Girth> girths;
    for (int s = 0; s < count(rest); ++s) {
        for (int lane = 0; lane < kBatch; ++lane)
            rest[s].set(lane, muscles[lane]->strands[s / first.rows()].rest[s % first.rows()]);
        girths.push_back({Doubles::of([&](int lane) { return muscles[lane]->radii[s].x(); }),
                          Doubles::of([&](int lane) { return muscles[lane]->radii[s].y(); }),
                          Doubles::of([&](int lane) { return muscles[lane]->belly[s]; })});
    }
    const Seat seat{Doubles::of([&](int lane) { return muscles[lane]->seat.x(); }),
                    Doubles::of([&](int lane) { return muscles[lane]->seat.y(); }),
                    Doubles::of([&](int lane) { return muscles[lane]->confinement; })};
    if (first.isSheet()) return SheetMuscle(count(first.strands), std::move(rest), std::move(girths), seat.narrow);
    return BeamMuscle(std::move(rest), std::move(girths), seat);
}

void placeAxes(const std::array<const JointSpan*, kBatch>& spans, std::span<const Vec3> jointPositions,
               std::vector<BoneAxis>& axes) {
    const Vec3s nowhere{1e9, 0, 0};
    axes.clear();
    for (int lane = 0; lane < kBatch; ++lane) {
        for (int b = 0; const auto& [from, to] : spans[lane]->bones) {
            if (b == count(axes)) axes.push_back({nowhere, nowhere});
            axes[b].from.set(lane, jointPositions[from]);
            axes[b++].to.set(lane, jointPositions[to]);
        }
    }
}

MuscleBatch::MuscleBatch(std::span<const RestMuscle> muscles, std::span<const int> some,
                         std::span<const Vec3> restJoints)
    : size(count(some)),
      members(byLane(some, [](int m) { return m; })),
      firstSections(byLane(some, [&](int m) { return muscles[m].firstSection; })),
      rows(muscles[some[0]].rows()),
      strands(byLane(some, [&](int m) { return muscles[m].strands; })),
      tissue(makeTissue(byLane(some, [&](int m) { return &muscles[m]; }))) {
    std::vector<BoneAxis> bones;
    for (int s = 0; s < count(muscles[some[0]].strands); ++s) {
        std::vector<BeamNodes> rest(rows);
        std::vector<Doubles> looseness(rows, 0);
        std::vector<Doubles> radii(rows, 0);
        for (int lane = 0; lane < kBatch; ++lane) {
            for (int i = 0; i < rows; ++i) {
                rest[i].set(lane, muscles[members[lane]].strands[s].rest[i]);
                looseness[i].set(lane, muscles[members[lane]].strands[s].looseness[i]);
                radii[i].set(lane, muscles[members[lane]].radii[s * rows + i].x());
            }
        }
        placeAxes(byLane(some, [&](int m) { return &muscles[m].strands[s].span; }), restJoints, bones);
        paths.emplace_back(std::move(rest), std::move(looseness), radii, bones);
    }
}

void MuscleBatch::drape(int strand, const DualQuaternions& deformJoints, std::span<const Vec3> jointPositions,
                        const LimitAt& limitAt, std::vector<BoneAxis>& bones, std::span<BeamNodes> nodes) const {
    for (int i = 0; i < rows; ++i) {
        const auto sums = byLane(kLanes, [&](int lane) { return deformJoints.sum(strands[lane][strand].weights[i]); });
        const auto partOf = [&](int column) {
            const auto entry = [&](int row) { return Doubles::of([&](int lane) { return sums[lane](row, column); }); };
            return Quats{{entry(0), entry(1), entry(2)}, entry(3)};
        };
        const Doubles scale = 1 / sqrt(partOf(0).dot(partOf(0)));
        const Quats turn = partOf(0) * scale;
        const BeamNodes& rest = paths[strand].rest()[i];
        nodes[i] = {turn * rest.position + (partOf(1) * turn.conjugate()).vec * (2 * scale), turn * rest.frame};
    }
    placeAxes(byLane(kLanes, [&](int lane) { return &strands[lane][strand].span; }), jointPositions, bones);
    paths[strand].drape(bones, nodes, limitAt);
}

std::vector<MuscleBatch> batchMuscles(const std::vector<RestMuscle>& muscles, std::span<const Vec3> restJoints) {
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
