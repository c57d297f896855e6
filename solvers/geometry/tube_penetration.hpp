/// Measures how deep tubes lie in each other. It shares no state with the contacts that part them.
#pragma once

#include "solvers/geometry/tube_contact.hpp"

namespace sinew {

class TubePenetration {
public:
    /// At points spread around one section: the depth in any other owner's tube, beyond the deepest that the two
    /// overlapped at rest [m].
    using Depths = std::array<float, kBlock>;

    /// Samples the first `sampledTubes` of `contacts`, which must outlive it.
    TubePenetration(const TubeContacts& contacts, int sampledTubes, const std::vector<TubeSection>& rest);

    /// By section.
    [[nodiscard]] std::vector<Depths> depths(const std::vector<TubeSection>& sections) const;

private:
    template <class Visit>
    void visitOverlaps(const std::vector<TubeSection>& sections, const TubeBoxes& bounds, int tube,
                       const Visit& visit) const;

    const TubeContacts& contacts_;
    int sampledTubes_;
    Eigen::MatrixXf restOverlaps_;  ///< by pair of owners [m]
};

}  // namespace sinew
