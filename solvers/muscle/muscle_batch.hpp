/// Up to four muscles of one layout, which are stepped together.
#pragma once

#include <variant>

#include "solvers/geometry/dual_quaternions.hpp"
#include "solvers/muscle/rest_muscle.hpp"
#include "solvers/muscle/sheet_muscle.hpp"

namespace sinew {

using MuscleTissue = std::variant<BeamMuscle, SheetMuscle>;

/// Of muscles with the same numbers of strands and rows.
[[nodiscard]] MuscleTissue makeTissue(const std::array<const RestMuscle*, kBatch>& muscles);

/// The bones of a span in each lane. A lane that has fewer gets bones that are out of reach.
void placeAxes(const std::array<const JointSpan*, kBatch>& spans, std::span<const Vec3> jointPositions,
               std::vector<BoneAxis>& axes);

struct MuscleBatch {
    /// `some` are numbers in `muscles`.
    MuscleBatch(std::span<const RestMuscle> muscles, std::span<const int> some, std::span<const Vec3> restJoints);

    int size;
    std::array<int, kBatch> members;  ///< spare lanes repeat the last
    std::array<int, kBatch> firstSections;
    int rows;
    std::array<std::vector<Strand>, kBatch> strands;
    std::vector<MusclePath> paths;  ///< by strand
    MuscleTissue tissue;

    [[nodiscard]] int sectionCount() const { return rows * count(paths); }
    [[nodiscard]] int nodeOf(int section) const {
        return std::visit([&](const auto& kind) { return kind.nodeOf(section); }, tissue);
    }

    /// One strand's path. `bones` is scratch space.
    void drape(int strand, const DualQuaternions& deformJoints, std::span<const Vec3> jointPositions,
               const LimitAt& limitAt, std::vector<BoneAxis>& bones, std::span<BeamNodes> nodes) const;
};

/// The largest come first, so that threads finish together.
[[nodiscard]] std::vector<MuscleBatch> batchMuscles(const std::vector<RestMuscle>& muscles,
                                                    std::span<const Vec3> restJoints);

}  // namespace sinew
