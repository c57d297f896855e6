#pragma once

#include "engine/rigging/anatomy/anatomy.hpp"
#include "solvers/flesh/lattice.hpp"
#include "solvers/geometry/distance_field.hpp"

namespace sinew {

struct FleshRig;

/// Carries muscles through the flesh around them, which flattens them where it is pressed and swings them as it swings.
class MuscleSquash {
public:
    MuscleSquash() = default;
    MuscleSquash(const Anatomy& anatomy, std::span<const DistanceField> bones, const FleshRig& flesh);

    /// `moves` are the lattice's, by node, from where the skeleton and the muscles themselves put it [m]. Each muscle
    /// keeps its volume and its attachments.
    void apply(const Anatomy& anatomy, const Lattice& lattice, const std::vector<Vec3f>& moves,
               std::span<TubeSection> sections) const;

private:
    /// Four for each section: ahead and behind on its wide axis, and then on its narrow one.
    std::vector<LatticePlace> places_;
    std::vector<float> freedoms_;  ///< by section: 0 on a bone, and 1 where it goes wholly with the flesh
};

}  // namespace sinew
