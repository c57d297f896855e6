#include "solvers/detail/wrinkle_shape.hpp"

#include <complex>

namespace sinew {
namespace {

// A furrow is (1 - |s|)^kFurrowPower for s from -1 to 1, with a round floor.
constexpr float kFurrowPower = 2.6F;
constexpr float kFurrowFloor = 0.07F;
constexpr float kFurrowMean = 0.32F;
constexpr float kFurrowFundamental = 0.42F;

/// Three smooth noises from -1 to 1, whose period is about 1.
Vec3f wrinkleNoise(const Vec3f& place) {
    const Eigen::Array3f turned(place.dot(Vec3f(4.1F, 3.7F, -2.3F)), place.dot(Vec3f(-3.3F, 4.9F, 2.9F)),
                                place.dot(Vec3f(5.3F, -1.1F, 3.9F)));
    const Eigen::Array3f inner = (0.61F * turned).sin();
    return (turned + 1.7F * Eigen::Array3f(inner.y(), inner.z(), inner.x())).sin();
}

}  // namespace

std::array<WaveMatch, 2> matchWaves(const WavePair& own, const WavePair& other) {
    const auto dot = [&](int a, int b) { return own[a].vector.dot(other[b].vector); };
    const int first = std::abs(dot(0, 1)) + std::abs(dot(1, 0)) > std::abs(dot(0, 0)) + std::abs(dot(1, 1)) ? 1 : 0;
    return {{{first, dot(0, first) < 0 ? -1.0F : 1.0F}, {1 - first, dot(1, 1 - first) < 0 ? -1.0F : 1.0F}}};
}

std::array<WrinkleSample, 3> wrinkleCorners(const Triangle& points, std::span<const Vec3f> rest,
                                            std::span<const WavePair> waves, std::span<const FoldPair> folds) {
    std::array<WrinkleSample, 3> corners;
    for (int c = 0; c < 3; ++c) {
        const int p = points[c];
        corners[c].col(kRestPlace) = padded(rest[p]);
        corners[c].col(kCornerWeights) = Vec4f::Unit(c);
        for (int shift = 0; const auto& [family, sign] : matchWaves(waves[points[0]], waves[p])) {
            const Wave& wave = waves[p][family];
            for (int at = 0; at < 3; ++at)
                corners[at](c, kCornerPhases + shift) =
                    sign * (wave.phase + wave.vector.dot(rest[points[at]] - rest[p]));
            corners[c](3, kCornerPhases + shift) = wave.carried;
            corners[c].col(kWaveVector + shift) = sign * padded(wave.vector);
            corners[c].col(kWaveFold + shift) = folds[p][family].cwiseProduct(Vec4f(sign, sign, sign, 1));
            shift += kColumnsPerFamily;
        }
    }
    return corners;
}

float wrinkleHeight(const WrinkleSample& sample) {
    constexpr auto kHalfTurn = static_cast<float>(kPi);
    const Vec3f place = sample.col(kRestPlace).head<3>();
    const Vec3f wander = 0.55e-3F * wrinkleNoise(place / 0.027F) + 0.09e-3F * wrinkleNoise(place / 0.007F);
    float height = 0;
    for (const int shift : {0, kColumnsPerFamily}) {
        const float depth = sample(3, kWaveFold + shift);
        if (depth <= 0) continue;
        const Vec3f vector = sample.col(kWaveVector + shift).head<3>();
        std::complex<float> blend;
        for (int c = 0; c < 3; ++c)
            blend += sample(c, kCornerWeights) * std::polar(1.0F, sample(c, kCornerPhases + shift));
        const float phase = std::remainder(std::arg(blend) + vector.dot(wander), 2 * kHalfTurn);
        const float wavelength = 2 * kHalfTurn / vector.norm();
        // Each line has a depth of its own, which is read on its floor and matters nothing at the crests beside it.
        const Vec3f floor = place - vector * (phase / vector.squaredNorm());
        const float noise = mix(wrinkleNoise(floor / 0.017F).x(), wrinkleNoise(floor / 0.046F).y(),
                                smoothstep(4e-3F, 10e-3F, wavelength));
        const float own = 1 + 0.55F * noise * smoothstep(0.03F, 0.012F, wavelength);
        const float within = std::max(1 - std::hypot(phase / kHalfTurn, kFurrowFloor), 0.0F) / (1 - kFurrowFloor);
        height +=
            depth * (smoothstep(0.2F, 0.85F, std::abs(blend)) * (kFurrowMean - own * std::pow(within, kFurrowPower)) +
                     sample(3, kCornerPhases + shift) * kFurrowFundamental * blend.real());
    }
    return height;
}

float carriedHeight(const WavePair& waves, const FoldPair& folds) {
    float height = 0;
    for (int f = 0; f < 2; ++f)
        height -= folds[f].w() * waves[f].carried * kFurrowFundamental * std::cos(waves[f].phase);
    return height;
}

}  // namespace sinew
