/// One muscle in the bind pose, as plain arrays. Its shape is a tube of sections along each of its strands.
#pragma once

#include "solvers/geometry/tube.hpp"
#include "solvers/geometry/weights.hpp"
#include "solvers/muscle/muscle_path.hpp"

namespace sinew {

/// The joints that a fibre passes between its attachments, and the bones on either side of them.
struct JointSpan {
    std::vector<int> pivots;
    std::vector<std::pair<int, int>> bones;  ///< from joint to joint
    bool liesOnRibs = false;                 ///< on its way from the trunk to an arm
    bool spansNeck = false;                  ///< from a biped's trunk to its head, free of the bones between
};

struct Strand {
    std::vector<BeamNode> rest;
    std::vector<double> looseness;  ///< as MusclePath takes it
    Weights weights;                ///< over deform joints, by node
    JointSpan span;
};

struct RestMuscle {
    std::vector<Strand> strands;  ///< one makes a beam; more, all of one size, make a sheet
    std::vector<float> belly;     ///< by section: 1 in the belly and 0 in a tendon
    std::vector<Vec2> radii;      ///< likewise: wide and narrow half-widths, or half a sheet's thickness twice [m]
    /// A belly lies on a bed of bone or deeper muscle, and rises off that as it swells. This is the way up, along its
    /// wide and narrow axes: of unit length if the bed is firm, and zero if there is none.
    Vec2 seat = Vec2::Zero();
    /// At 1 it lies between neighbours that keep its width, so it swells in thickness alone. At 0 it swells evenly.
    double confinement = 0;
    int firstSection = 0;  ///< in the body's list of all sections

    [[nodiscard]] bool isSheet() const { return strands.size() > 1; }
    [[nodiscard]] int rows() const { return count(strands[0].rest); }
    [[nodiscard]] int sectionCount() const { return count(belly); }

    /// The strands' mean length, given their paths one after the other [m].
    [[nodiscard]] double length(std::span<const BeamNode> paths) const;
    [[nodiscard]] std::vector<BeamNode> restPaths() const;
    void restShape(std::span<TubeSection> sections) const;
    /// [m^3]; it builds the finite elements to find out.
    [[nodiscard]] double measureVolume() const;
};

/// The belly at node `i` of `size`, as if no tendon crossed it there. `bellyAt` gives a node's own, alone or in lanes.
template <class BellyAt>
[[nodiscard]] auto unbrokenBelly(const BellyAt& bellyAt, int i, int size) {
    using std::max, std::min;
    const auto own = bellyAt(i);
    const auto before = bellyAt(max(i - 1, 0));
    const auto after = bellyAt(min(i + 1, size - 1));
    return max(own, min(before, after));
}

/// The path of one strand, whose rest pose has its joints at `restJoints`. `skinned` are its nodes as their bones have
/// carried them to the pose of `joints`. It bends freely, and its weights are not used.
[[nodiscard]] std::vector<BeamNode> drapeStrand(const Strand& strand, std::span<const Vec3> restJoints,
                                                std::span<const Vec3> joints, std::span<const BeamNode> skinned);

}  // namespace sinew
