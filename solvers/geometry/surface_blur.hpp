/// Diffusion over a mesh, with its width in metres, so that the result does not depend on the mesh's density.
#pragma once

#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

class SurfaceBlur {
public:
    SurfaceBlur() = default;
    /// `width` is about the standard deviation of the kernel [m].
    SurfaceBlur(const TriangleMesh& mesh, float width);

    /// `T` is a number or a vector. `scratch` keeps its memory.
    template <class T>
    void apply(std::vector<T>& values, std::vector<T>& scratch) const {
        scratch.resize(values.size());
        for (int pass = 0; pass < passes_; ++pass) {
#pragma omp parallel for if (values.size() > kParallelPoints)
            for (int p = 0; p < count(values); ++p) scratch[p] = weightedSum(rows_[p], values);
            values.swap(scratch);
        }
    }
    template <class T>
    [[nodiscard]] std::vector<T> blurred(std::vector<T> values) const {
        std::vector<T> scratch;
        apply(values, scratch);
        return values;
    }

private:
    static constexpr std::size_t kParallelPoints = 2000;

    Weights rows_;  ///< of one pass
    int passes_ = 0;
};

}  // namespace sinew
