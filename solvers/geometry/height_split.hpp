/// Parts heights on a tessellation into what its coarse mesh can carry and the detail that is left.
#pragma once

#include "solvers/geometry/tessellation.hpp"

namespace sinew {

class HeightSplit {
public:
    HeightSplit() = default;
    /// `fine` was cut from those triangles of `coarse`.
    HeightSplit(const TriangleMesh& coarse, std::span<const int> triangles, const Tessellation& fine);

    /// Returns the coarse points' heights. It takes from `heights` the smooth surface that those give, once they are
    /// shaded or subdivided, so the two add up however large or long a face is.
    [[nodiscard]] std::vector<float> takeCarried(const Tessellation& fine, std::vector<float>& heights) const;

private:
    struct Term {
        int point;
        Vec4f plane;  ///< for each metre of that point's height
    };

    Weights means_;  ///< by coarse point, over the fine ones
    /// By coarse point: a plane through its smoothed height, at half of its slope. Blended, those give a parabola
    /// exactly.
    Ragged<Term> planes_;
};

}  // namespace sinew
