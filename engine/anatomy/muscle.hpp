/// A muscle ready to simulate. Its shape is a tube of sections along each of its strands.
#pragma once

#include <variant>

#include "engine/anatomy/muscle_layout.hpp"
#include "engine/rig/skinning.hpp"
#include "solvers/beam_muscle.hpp"
#include "solvers/sheet_muscle.hpp"

namespace sinew {

struct Strand {
    MusclePath path;
    Weights weights;  ///< over carriers, by node
    JointSpan span;
};

struct Muscle {
    Muscle(const Figure& figure, MuscleLayout layout);

    std::string name;
    std::vector<Strand> strands;
    std::vector<float> belly;  ///< by section
    int firstSection = 0;      ///< in the body's list of all sections
    std::variant<BeamMuscle, SheetMuscle> tissue;

    [[nodiscard]] bool isSheet() const { return strands.size() > 1; }
    [[nodiscard]] int rows() const { return count(strands[0].path.rest()); }
    [[nodiscard]] int sectionCount() const { return count(belly); }
    [[nodiscard]] int nodeOf(int section) const {
        return isSheet() ? std::get<SheetMuscle>(tissue).nodeOf(section) : section;
    }
    [[nodiscard]] double restVolume() const;

    /// The strands' paths, one after the other. `limitAt` is asked by the body's section numbers.
    void drape(const DualQuaternions& carriers, std::span<const Vec3> jointPositions, const LimitAt& limitAt,
               std::vector<BeamNode>& paths) const;
    /// The strands' mean length [m].
    [[nodiscard]] double length(std::span<const BeamNode> paths) const;
    [[nodiscard]] std::vector<BeamNode> restPaths() const;

    /// `nodes` are in the order of nodeOf().
    void shape(const MuscleMaterial& material, std::span<const BeamNode> nodes, double activation, const Vec3& origin,
               std::span<TubeSection> sections) const;
    void restShape(std::span<TubeSection> sections) const;
};

}  // namespace sinew
