#include "solvers/detail/wrinkle_shape.hpp"

#include <complex>

namespace sinew {
namespace {

// A furrow is (1 - |s|)^kFurrowPower for s from -1 to 1, with a round floor. Shapes were chosen by eye.
constexpr float kFurrowPower = 2.4F;
constexpr float kFurrowFloor = 0.035F;      // its radius, in wavelengths
constexpr float kFullGrowth = 0.22F;        // at which the bulges beside it meet the next furrow's
constexpr float kOverhang = 0.2F;           // of its depth
constexpr float kBroadRate = 0.39F;         // of the noise that sets furrows apart, over their own
constexpr float kFineWavelength = 1.7e-3F;  // [m]

/// From -1 to 1.
Vec3f latticeJitter(const Eigen::Array3i& node) {
    const auto at = node.cast<uint32_t>().eval();
    uint32_t hash = at.x() * 0x9E3779B1U + at.y() * 0x85EBCA77U + at.z() * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    return Eigen::Array3<uint32_t>(hash >> 22, hash >> 12 & 1023U, hash >> 2 & 1023U).cast<float>() / 511.5F - 1;
}

/// Phasor noise (Tricard et al. 2019) on a simplex lattice: a wave whose phase, strength and direction drift over about
/// `cell`. Reversing `vector` conjugates it, so it does not matter which way a triangle takes a wave.
std::complex<float> streaks(const Vec3f& place, const Vec3f& vector, float cell, float swerve) {
    const Eigen::Array3f skewed = (place.array() + place.sum() / 3) / cell;
    const Eigen::Array3f node = skewed.floor();
    const Eigen::Array3f rest = skewed - node;
    const Eigen::Array3f ahead = (rest >= Eigen::Array3f(rest.y(), rest.z(), rest.x())).cast<float>();
    const Eigen::Array3f ranks = ahead + 1 - Eigen::Array3f(ahead.z(), ahead.x(), ahead.y());
    std::complex<float> sum;
    float total = 0;
    for (const float least : {2.5F, 1.5F, 0.5F, -0.5F}) {
        const Eigen::Array3f corner = (ranks > least).cast<float>();
        const Vec3f away = rest - corner - (rest - corner).sum() / 6;
        const float nearness = 0.5F - away.squaredNorm();
        if (nearness <= 0) continue;
        const Vec3f jitter = latticeJitter((node + corner).cast<int>());
        const Vec3f own = vector + swerve * vector.cross(Vec3f(jitter.y(), jitter.z(), jitter.x()));
        sum += std::polar(nearness * nearness, cell * own.dot(away + jitter));
        total += nearness * nearness;
    }
    return sum / total;
}

struct Furrow {
    /// `luck` is from -1 to 1.
    Furrow(float growth, float luck)
        : strength(std::max(1.1F + 0.4F * luck - 0.03F * (1 - luck) / (growth + 0.02F), 0.0F)),
          width(mix(0.35F, 0.97F, std::min(strength * growth / kFullGrowth, 1.0F))) {}

    /// `x` is from its floor, in wavelengths.
    [[nodiscard]] float depthAt(float x) const {
        const float within = 1 - 2 * (std::hypot(x, kFurrowFloor) - kFurrowFloor) / width;
        return strength * std::pow(std::max(within, 0.0F), kFurrowPower);
    }
    // Both are fits to `depthAt`.
    [[nodiscard]] float mean() const { return strength * (0.307F * width + 0.046F); }
    [[nodiscard]] float fundamental() const { return strength * width * (1 - 0.57F * width); }

    float strength;  ///< on the fold's depth
    float width;     ///< in wavelengths
};

float carriedShare(const Wave& wave, const Fold& fold) { return wave.carried * Furrow(fold.growth, 0).fundamental(); }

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
        corners[c].col(kGrowths).setZero();
        for (int shift = 0; const auto& [family, sign] : matchWaves(waves[points[0]], waves[p])) {
            const Wave& wave = waves[p][family];
            const Fold& fold = folds[p][family];
            for (int at = 0; at < 3; ++at)
                corners[at](c, kCornerPhases + shift) =
                    sign * (wave.phase + wave.vector.dot(rest[points[at]] - rest[p]));
            corners[c](3, kCornerPhases + shift) = carriedShare(wave, fold);
            corners[c](shift / kColumnsPerFamily, kGrowths) = fold.growth;
            corners[c].col(kWaveVector + shift) << sign * wave.vector, sign * wave.lean;
            corners[c].col(kWaveFold + shift) << sign * fold.slope, fold.depth;
            shift += kColumnsPerFamily;
        }
    }
    return corners;
}

float wrinkleHeight(const WrinkleSample& sample) {
    constexpr auto kFullTurn = static_cast<float>(2 * kPi);
    const Vec3f place = sample.col(kRestPlace).head<3>();
    float height = 0;
    for (const int shift : {0, kColumnsPerFamily}) {
        const float depth = sample(3, kWaveFold + shift);
        if (depth <= 0) continue;
        const Vec3f vector = sample.col(kWaveVector + shift).head<3>();
        const float wavelength = kFullTurn / vector.norm();
        const float growth = sample(shift / kColumnsPerFamily, kGrowths);
        std::complex<float> blend;
        for (int c = 0; c < 3; ++c)
            blend += sample(c, kCornerWeights) * std::polar(1.0F, sample(c, kCornerPhases + shift));
        const float freedom = smoothstep(0.028F, 0.012F, wavelength);  // a wide fold is smooth
        const std::complex<float> broad =
            freedom * smoothstep(0.0F, 0.009F, wavelength) * streaks(place, kBroadRate * vector, 0.032F, 0.12F);
        const float phase = std::remainder(std::arg(blend) + 0.6F * broad.imag(), kFullTurn);
        // A furrow's luck is read on its floor, and matters nothing at the crests beside it.
        const Furrow furrow(growth, (broad * std::polar(1.0F, -kBroadRate * phase)).real());
        const float fine = 1 + streaks(place, vector * wavelength / kFineWavelength, 0.009F, 0.25F).real();
        const float fineDepth = 0.09F * freedom * kFineWavelength / (wavelength * (growth + 0.06F));
        height += depth * (smoothstep(0.2F, 0.85F, std::abs(blend)) *
                               (Furrow(growth, 0).mean() - furrow.depthAt(phase / kFullTurn)) +
                           kOverhang * sample(3, kWaveVector + shift) * blend.imag() +
                           fineDepth * (0.34F - fine * fine / 4) + sample(3, kCornerPhases + shift) * blend.real());
    }
    return height;
}

float carriedHeight(const WavePair& waves, const FoldPair& folds) {
    float height = 0;
    for (int f = 0; f < 2; ++f) height -= folds[f].depth * carriedShare(waves[f], folds[f]) * std::cos(waves[f].phase);
    return height;
}

}  // namespace sinew
