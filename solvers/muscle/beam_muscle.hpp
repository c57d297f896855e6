/// A slender muscle: a beam with a belly and tendons, tied softly to its path.
///
/// The unloaded length follows the path's, or a flexing joint would buckle the beam. Activation then shortens the
/// belly's rest length, against the tendons. Fascia lets a muscle slide along its path and bears the sideways pull of
/// a taut one, so the tie's targets are the beam's static balance on the path, and the finite elements give the
/// motion about that: inertia, gravity and contact.
#pragma once

#include "solvers/geometry/tube.hpp"
#include "solvers/muscle/beam.hpp"
#include "solvers/muscle/muscle_material.hpp"

namespace sinew {

/// What a muscle is like at one node, at rest.
struct Girth {
    Doubles wide;    ///< half-width [m]
    Doubles narrow;  ///< likewise
    Doubles belly;   ///< 1 in the belly and 0 in a tendon
};

/// As in RestMuscle.
struct Seat {
    Doubles wide = 0;
    Doubles narrow = 0;
    Doubles confinement = 0;
};

class BeamMuscle {
public:
    BeamMuscle(std::vector<BeamNodes> rest, std::vector<Girth> girths, const Seat& seat);

    /// Fills `beam` for a step that ends with the muscle's path at `path`.
    void pose(const MuscleMaterial& material, std::span<const BeamNodes> path, const Doubles& activation,
              Beam& beam) const;

    /// The surface around `nodes`, relative to `origin`.
    void shape(const MuscleMaterial& material, std::span<const BeamNodes> nodes, const Doubles& activation,
               const Vec3& origin, std::span<MuscleSection> sections) const;

    [[nodiscard]] static int nodeOf(int section) { return section; }
    [[nodiscard]] const Doubles& restVolume() const { return restVolume_; }

private:
    [[nodiscard]] Doubles elementBelly(int e) const { return (flesh_[e] + flesh_[e + 1]) / 2; }
    void makeElements(const MuscleMaterial& material, const Doubles& activation, Beam& beam) const;
    [[nodiscard]] Doubles balance(const MuscleMaterial& material, const Doubles& length, const Doubles& activation,
                                  const Beam& beam, std::span<Doubles> lengths, std::span<Doubles> strains) const;
    [[nodiscard]] Doubles lowestFrequency(const MuscleMaterial& material, const Doubles& activation,
                                          const Doubles& tension) const;
    void tie(const MuscleMaterial& material, std::span<const BeamNodes> path, const Doubles& activation,
             Beam& beam) const;
    void placeSections(std::span<const BeamNodes> nodes, const Vec3& origin, std::span<MuscleSection> sections) const;
    void keepVolume(const MuscleMaterial& material, const Doubles& activation, std::span<MuscleSection> sections) const;

    std::vector<BeamNodes> rest_;
    std::vector<Girth> girths_;
    std::vector<Doubles> lengths_;
    std::vector<Doubles> flesh_;  ///< per node: as `belly`, but unbroken by the tendons that cross it
    std::vector<Doubles>
        gather_;  ///< per node: 1 where half of the volume lies to either side, negative towards the ends
    Seat seat_;
    Doubles restLength_ = 0;
    Doubles bellyLength_ = 0;
    Doubles restVolume_ = 0;
    Doubles peakArea_ = 0;
};

}  // namespace sinew
