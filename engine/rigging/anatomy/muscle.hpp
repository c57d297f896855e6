/// A muscle ready to simulate. Its shape is a tube of sections along each of its strands.
#pragma once

#include <variant>

#include "engine/rigging/anatomy/muscle_layout.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/muscle/sheet_muscle.hpp"

namespace sinew {

struct Strand {
    std::vector<BeamNode> rest;
    std::vector<double> looseness;  ///< as MusclePath takes it
    Weights weights;                ///< over deform joints, by node
    JointSpan span;
};

struct Muscle {
    Muscle(const Figure& figure, MuscleLayout layout);

    std::string name;
    std::vector<Strand> strands;
    std::vector<float> belly;  ///< by section
    std::vector<Vec2> radii;   ///< likewise, as in LayoutNode
    int firstSection = 0;      ///< in the body's list of all sections

    [[nodiscard]] bool isSheet() const { return strands.size() > 1; }
    [[nodiscard]] int rows() const { return count(strands[0].rest); }
    [[nodiscard]] int sectionCount() const { return count(belly); }
    [[nodiscard]] double restVolume() const { return restVolume_; }

    /// The strands' mean length, given their paths one after the other [m].
    [[nodiscard]] double length(std::span<const BeamNode> paths) const;
    [[nodiscard]] std::vector<BeamNode> restPaths() const;
    void restShape(std::span<TubeSection> sections) const;

private:
    double restVolume_ = 0;
};

using MuscleTissue = std::variant<BeamMuscle, SheetMuscle>;

/// Of muscles with the same numbers of strands and rows.
[[nodiscard]] MuscleTissue makeTissue(const std::array<const Muscle*, kBatch>& muscles);

}  // namespace sinew
