/// A slender muscle: a beam with a belly and tendons, tied softly to its path.
///
/// The unloaded length follows the path's, or a flexing joint would buckle the beam. Activation then shortens the
/// belly's rest length, against the tendons. Fascia lets a muscle slide along its path and bears the sideways pull of
/// a taut one, so the tie's targets are the beam's static balance on the path, and the finite elements give the
/// motion about that: inertia, gravity and contact.
#pragma once

#include "solvers/beam.hpp"
#include "solvers/muscle_material.hpp"
#include "solvers/tube.hpp"

namespace sinew {

class BeamMuscle {
public:
    /// `radii` are each node's wide and narrow half-widths [m]; `belly` is 1 in the belly and 0 in a tendon.
    BeamMuscle(std::vector<BeamNode> rest, std::vector<Vec2> radii, std::vector<double> belly);

    /// Fills `beam` for a step that ends with the muscle's path at `path`.
    void pose(const MuscleMaterial& material, std::span<const BeamNode> path, double activation, Beam& beam) const;

    /// The surface around `nodes`, relative to `origin`.
    void shape(const MuscleMaterial& material, std::span<const BeamNode> nodes, double activation, const Vec3& origin,
               std::span<TubeSection> sections) const;

    [[nodiscard]] const std::vector<BeamNode>& rest() const { return rest_; }
    [[nodiscard]] const std::vector<double>& belly() const { return belly_; }
    [[nodiscard]] double restLength() const { return restLength_; }
    [[nodiscard]] double restVolume() const { return restVolume_; }

private:
    [[nodiscard]] double elementBelly(int e) const { return (belly_[e] + belly_[e + 1]) / 2; }
    void makeElements(const MuscleMaterial& material, double activation, Beam& beam) const;
    [[nodiscard]] double balance(const MuscleMaterial& material, double length, double activation, const Beam& beam,
                                 std::span<double> lengths) const;
    [[nodiscard]] double lowestFrequency(const MuscleMaterial& material, double activation, double tension) const;

    std::vector<BeamNode> rest_;
    std::vector<Vec2> radii_;
    std::vector<double> belly_;
    std::vector<double> lengths_;
    std::vector<double> gather_;  ///< per node: 1 at mid-belly, negative towards the belly's ends
    double restLength_ = 0;
    double bellyLength_ = 0;
    double restVolume_ = 0;
    double peakArea_ = 0;
};

}  // namespace sinew
