#include <rapidcheck.h>

#include "solvers/geometry/block_mesh.hpp"
#include "solvers/simd/functions.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

TEST_CASE("exp, log and rotation vectors of lanes are the library's") {
    CHECK(rc::check([](unsigned seed) {
        Dice dice(seed);
        const Doubles x = Doubles::of([&](int lane) { return dice.number() * std::pow(10, lane - 1); });
        const Vec3s turn = Vec3s::of([&](int lane) { return Vec3(dice.vector() * 1.8 / std::pow(5, lane)); });
        const Quats rotation =
            Quats::of([&](int lane) { return fromRotationVector(turn[lane]); }) * withSignOf(Doubles(1), x);
        const Doubles grown = exp(x);
        const Doubles logarithm = log(abs(x));
        const Vec3s found = RotationVectors(rotation).vector;
        for (int lane = 0; lane < Doubles::kSize; ++lane) {
            RC_ASSERT(std::abs(grown[lane] / std::exp(x[lane]) - 1) < 1e-13);
            RC_ASSERT(std::abs(logarithm[lane] - std::log(std::abs(x[lane]))) < 1e-14);
            RC_ASSERT((found[lane] - turn[lane]).norm() < 1e-13);
        }
    }));
}

template <class Work>
void inParallel(int size, const Work& work) {
#pragma omp parallel
    parallelFor(size, work);
}

TEST_CASE("points keep their values and their normals in blocks, however many there are") {
    CHECK(rc::check([](unsigned seed) {
        Dice dice(seed);
        TriangleMesh mesh;
        const int size = 3 + static_cast<int>(seed % 30);
        for (int p = 0; p < size; ++p) {
            mesh.points.emplace_back(dice.vector().cast<float>());
            if (p >= 2) mesh.triangles.push_back({p, p - 1, (p - 2) / 3});
        }
        const PointField field(mesh.points);
        const TriangleFans fans(mesh);
        std::vector<Vec3f> points(size);
        std::vector<Vec3f> normals(size);
        inParallel(blocksFor(size), [&](int b) {
            setBlock(points, b, field.gather(pointsOf(b)).xyz);
            setBlock(normals, b, fans.areaNormals(field, b));
        });
        RC_ASSERT(bool{points == mesh.points});
        const std::vector<Vec3f> plain = areaNormals(mesh.points, mesh.triangles);
        for (int p = 0; p < size; ++p) RC_ASSERT((normals[p] - plain[p]).norm() < 1e-5F);
    }));
}

}  // namespace
}  // namespace sinew::test
