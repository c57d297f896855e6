#include "solvers/skin/belly_crown.hpp"

namespace sinew {
namespace {

constexpr float kFilm = 0.002F;  // a half-thickness that has no flesh to yield [adult m]

/// A half-ellipse over the span from 0 to 1.
float arch(float share) { return 2 * std::sqrt(std::max(share * (1 - share), 0.0F)); }

/// Highest where the belly is thickest, and even over a tendon that crosses it [adult m].
std::vector<float> slenderCrown(const RestMuscle& muscle, float size) {
    constexpr float kCrown = 0.007F;  // set by eye
    constexpr float kThick = 0.02F;
    const auto thicknessAt = [&](int i) { return static_cast<float>(muscle.radii[i].minCoeff()) / size; };
    const auto bellyAt = [&](int i) { return muscle.belly[i]; };
    const int rows = muscle.rows();
    float thickest = kFilm;
    for (int i = 0; i < rows; ++i) thickest = std::max(thickest, thicknessAt(i));
    std::vector<float> heights;
    heights.reserve(rows);
    for (int i = 0; i < rows; ++i)
        heights.push_back(kCrown * smoothstep(kFilm, kThick, thickest) * unbrokenBelly(bellyAt, i, rows) *
                          std::pow(unbrokenBelly(thicknessAt, i, rows) / thickest, 2.0F));
    return heights;
}

/// A dome over its flesh, which is nil at the attachments and low at the free edges [adult m].
std::vector<float> sheetCrown(const RestMuscle& muscle, float size) {
    constexpr float kCrown = 0.01F;  // set by eye; more than a slender muscle's, which also rounds
    constexpr float kThick = 0.01F;
    constexpr float kEdgeShare = 0.3F;
    std::vector<float> heights;
    for (int fibre = 0; const Strand& strand : muscle.strands) {
        const std::span belly = std::span(muscle.belly).subspan(heights.size(), strand.rest.size());
        std::vector<float> fleshBefore{0};
        for (int i = 1; i < count(belly); ++i) {
            const auto length = static_cast<float>((strand.rest[i].position - strand.rest[i - 1].position).norm());
            fleshBefore.push_back(fleshBefore.back() + length * (belly[i - 1] + belly[i]) / 2);
        }
        const float across = arch(static_cast<float>(fibre++) / static_cast<float>(count(muscle.strands) - 1));
        for (int i = 0; i < count(belly); ++i) {
            const float thickness = static_cast<float>(muscle.radii[heights.size()].minCoeff()) / size;
            heights.push_back(kCrown * smoothstep(kFilm, kThick, thickness) * belly[i] * mix(kEdgeShare, 1.0F, across) *
                              arch(fleshBefore[i] / (fleshBefore.back() + 1e-9F)));
        }
    }
    return heights;
}

}  // namespace

BellyCrown::BellyCrown(const RestMuscle& muscle, float size)
    : firstSection_(muscle.firstSection),
      up_(size * muscle.seat.cast<float>()),
      heights_(muscle.isSheet() ? sheetCrown(muscle, size) : slenderCrown(muscle, size)) {}

void BellyCrown::raise(float firmness, std::span<TubeSection> sections) const {
    for (int s = firstSection_; const float height : heights_) {
        TubeSection& section = sections[s++];
        section.centre += firmness * height * (up_.x() * section.wideAxis + up_.y() * section.narrowAxis());
    }
}

}  // namespace sinew
