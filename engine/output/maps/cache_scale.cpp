#include "engine/output/maps/cache_scale.hpp"

namespace sinew {

double scaleAgainstRest(const TensionMesh& tension, std::span<const Vec3f> posed) {
    std::vector<float> majors;
    std::vector<float> minors;
    for (int t = 0; t < count(tension.rest().triangles); ++t) {
        const PrincipalStretch stretch = principalStretch(tension.triangleStrain(t, posed));
        majors.push_back(stretch.major);
        minors.push_back(stretch.minor);
    }
    std::ranges::sort(majors);
    std::ranges::sort(minors);
    const double major = majors[majors.size() / 2];
    const double minor = minors[minors.size() / 2];
    return minor > 2 || major < 0.5 || major > 5 ? std::sqrt(major * minor) : 1;
}

double nearestUnitRatio(double scale) {
    constexpr std::array kMetres{1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048};
    double best = 0;
    double leastError = 0.1;
    for (const double from : kMetres)
        for (const double to : kMetres)
            if (const double error = std::abs(std::log(scale * to / from)); error < leastError && from != to) {
                leastError = error;
                best = from / to;
            }
    return best;
}

}  // namespace sinew
