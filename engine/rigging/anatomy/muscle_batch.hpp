/// Up to four muscles of one layout, which are stepped together.
#pragma once

#include "engine/rigging/anatomy/muscle.hpp"

namespace sinew {

struct MuscleBatch {
    /// `some` are numbers in `muscles`.
    MuscleBatch(std::span<const Muscle> muscles, std::span<const int> some, std::span<const Vec3> restJoints);

    int size;
    std::array<int, kBatch> members;  ///< spare lanes repeat the last
    std::array<int, kBatch> firstSections;
    int rows;
    std::vector<MusclePath> paths;  ///< by strand
    MuscleTissue tissue;

    [[nodiscard]] int sectionCount() const { return rows * count(paths); }
    [[nodiscard]] int nodeOf(int section) const {
        return std::visit([&](const auto& kind) { return kind.nodeOf(section); }, tissue);
    }

    /// One strand's path. `bones` is scratch space.
    void drape(std::span<const Muscle> muscles, int strand, const DualQuaternions& deformJoints,
               std::span<const Vec3> jointPositions, const LimitAt& limitAt, std::vector<BoneAxis>& bones,
               std::span<BeamNodes> nodes) const;
};

/// The largest come first, so that threads finish together.
[[nodiscard]] std::vector<MuscleBatch> batchMuscles(std::span<const Muscle> muscles, std::span<const Vec3> restJoints);

}  // namespace sinew
