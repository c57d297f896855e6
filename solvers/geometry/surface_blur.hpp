/// Diffusion over a mesh, with its width in metres, so that the result does not depend on the mesh's density.
#pragma once

#include "solvers/geometry/bend_metric.hpp"
#include "solvers/geometry/mesh_geometry.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

class SurfaceBlur {
public:
    SurfaceBlur() = default;
    /// `width` is about the standard deviation of the kernel [m]. Where the mesh is coarse it is `leastEdges` of the
    /// edges there, if that is more.
    SurfaceBlur(const TriangleMesh& mesh, float width, float leastEdges = 0, const BendMetric& metric = {});

    /// `T` is float, Vec2f or Vec3f. `scratch` keeps its memory.
    template <class T>
    void apply(std::vector<T>& values, std::vector<T>& scratch) const;
    template <class T>
    [[nodiscard]] std::vector<T> blurred(std::vector<T> values) const {
        std::vector<T> scratch;
        apply(values, scratch);
        return values;
    }

private:
    static constexpr int kRowSize = 6;
    /// What one pass draws a point towards. Rows of one size keep the loop free of branches that cannot be foreseen.
    struct Row {
        std::array<int, kRowSize> others;
        std::array<std::uint16_t, kRowSize> weights;  ///< in 65536ths
        int more = 0;                                 ///< the row that goes on from it, or 0
    };

    template <class T>
    [[nodiscard]] T passAt(const std::vector<T>& values, int point) const;

    std::vector<Row> rows_;  ///< by point, and then those that go on
    int passes_ = 0;
    /// Many passes, as a short sum of Chebyshev polynomials of one (Sachdeva and Vishnoi 2014); empty for a few.
    std::vector<float> series_;
};

}  // namespace sinew
