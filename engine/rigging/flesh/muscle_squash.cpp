#include "engine/rigging/flesh/muscle_squash.hpp"

#include <utility>
#include "engine/rigging/flesh/flesh_rig.hpp"
#include "solvers/skin/bone_distance.hpp"

namespace sinew {
namespace {

constexpr int kPlaces = 4;
constexpr float kPlaceRadius = 0.8F;  // of a section's half-width, so that it lies in the muscle's own flesh

/// The move of a section's centre, and those of the ends of its two half-axes from there, as columns [m].
using SectionMove = Mat3f;

double volumeOf(const Muscle& muscle, std::span<const TubeSection> sections) {
    if (!muscle.isSheet()) return tubeVolume(sections);
    const int rows = muscle.rows();
    double volume = 0;
    for (int s = 0; s + rows < count(sections); ++s) {
        if (s % rows == rows - 1) continue;
        Vec3f halves = Vec3f::Zero();
        for (const int corner : {s, s + 1, s + rows, s + rows + 1})
            halves += sections[corner].narrowAxis() * sections[corner].radii.y();
        const Vec3f diagonal = sections[s + rows + 1].centre - sections[s].centre;
        volume += std::abs((sections[s + 1].centre - sections[s + rows].centre).cross(diagonal).dot(halves)) / 4;
    }
    return volume;
}

/// Flesh slides along a muscle, and every way over a sheet, so only the rest of its move presses on that.
Vec3f pressingPart(const Vec3f& move, const TubeSection& section, bool isSheet) {
    if (isSheet) return move.dot(section.narrowAxis()) * section.narrowAxis();
    return move - move.dot(section.tangent) * section.tangent;
}

/// A muscle is stiffer than the fat around it, so it bends over a crease and not into it. Its ends are held.
void fairMoves(std::span<SectionMove> moves) {
    constexpr int kPasses = 5;
    constexpr float kHeldRows = 2.5F;  // over which it comes free of its attachment
    const int last = count(moves) - 1;
    for (int pass = 0; pass < kPasses; ++pass) {
        SectionMove before = moves[0];
        for (int s = 1; s < last; ++s) moves[s] = (std::exchange(before, moves[s]) + 2 * moves[s] + moves[s + 1]) / 4;
    }
    for (int s = 0; s <= last; ++s) moves[s] *= smoothstep(0.0F, kHeldRows, static_cast<float>(std::min(s, last - s)));
}

void carryStrand(std::span<const SectionMove> moves, std::span<TubeSection> strand) {
    constexpr float kFlattest = 0.5F;  // of a half-width
    const int last = count(strand) - 1;
    Vec3f before = strand[0].centre;
    for (int s = 1; s < last; ++s) {
        TubeSection& section = strand[s];
        const Vec3f chord = strand[s + 1].centre - std::exchange(before, section.centre);
        const Vec3f turned = chord + moves[s + 1].col(0) - moves[s - 1].col(0);
        const Vec3f wide = section.radii.x() * section.wideAxis + moves[s].col(1);
        const Vec3f narrow = section.radii.y() * section.narrowAxis() + moves[s].col(2);
        section.centre += moves[s].col(0);
        section.tangent = (section.tangent + (turned.normalized() - chord.normalized())).normalized();
        section.wideAxis = (wide - wide.dot(section.tangent) * section.tangent).normalized();
        section.radii = Vec2f(wide.dot(section.wideAxis), narrow.dot(section.narrowAxis()))
                            .cwiseMax(kFlattest * section.radii)
                            .cwiseMin(section.radii / kFlattest);
    }
}

}  // namespace

MuscleSquash::MuscleSquash(const Anatomy& anatomy, std::span<const DistanceField> bones, const FleshRig& flesh) {
    std::vector<Vec3f> points;
    for (const TubeSection& section : anatomy.restSections)
        for (const Vec2f& way : {Vec2f(1, 0), Vec2f(-1, 0), Vec2f(0, 1), Vec2f(0, -1)})
            points.emplace_back(flesh.scale * section.outline(kPlaceRadius * way));
    places_ = locate(flesh.lattice, points);

    // A cell is too coarse to hold still on a rib, and would carry a thin muscle through it.
    constexpr float kHeld = 0.011F;  // [adult m] from a section's centre to the bone
    constexpr float kFree = 0.024F;
    constexpr float kThin = 0.01F;  // [adult m] in the mean; one that is twice as thick goes with the flesh
    std::vector<PlacedBone> placed;
    for (const DistanceField& bone : bones) placed.push_back({bone, {}});
    std::vector<Vec3f> centres;
    for (const TubeSection& section : anatomy.restSections) centres.push_back(section.centre);
    const std::vector<float> distances = boneDistances(centres, placed, kFree / flesh.scale);
    for (const Muscle& muscle : anatomy.muscles) {
        double thickness = 0;
        for (const Vec2& radii : muscle.radii) thickness += 2 * radii.minCoeff() / muscle.sectionCount();
        const float thinness = smoothstep(2 * kThin, kThin, flesh.scale * static_cast<float>(thickness));
        for (const float distance : std::span(distances).subspan(muscle.firstSection, muscle.sectionCount()))
            freedoms_.push_back(1 - thinness * smoothstep(kFree, kHeld, flesh.scale * distance));
    }
}

void MuscleSquash::apply(const Anatomy& anatomy, const Lattice& lattice, const std::vector<Vec3f>& moves,
                         std::span<TubeSection> sections) const {
    const auto moveOf = [&](int section) {
        const std::span own = std::span(places_).subspan(std::size_t(kPlaces) * section, kPlaces);
        std::array<Vec3f, kPlaces> there;
        SectionMove move = SectionMove::Zero();
        int found = 0;
        for (int k = 0; k < kPlaces; ++k) {
            if (own[k].cell < 0) continue;
            move.col(0) += there[k] = lattice.interpolate(own[k], moves);
            ++found;
        }
        move.col(0) /= static_cast<float>(std::max(found, 1));
        if (found == kPlaces) move.rightCols<2>() << there[0] - there[1], there[2] - there[3];
        move.rightCols<2>() /= 2 * kPlaceRadius;
        return move;
    };
#pragma omp parallel for schedule(dynamic, 4)
    for (int m = 0; m < count(anatomy.muscles); ++m) {
        const Muscle& muscle = anatomy.muscles[m];
        const std::span<TubeSection> own = sections.subspan(muscle.firstSection, muscle.sectionCount());
        const double volume = volumeOf(muscle, own);
        const int rows = muscle.rows();
        std::vector<SectionMove> found(rows);
        for (int first = 0; first < count(own); first += rows) {
            for (int s = 0; s < rows; ++s) {
                const int section = muscle.firstSection + first + s;
                found[s] = freedoms_[section] * moveOf(section);
                found[s].col(0) = pressingPart(found[s].col(0), own[first + s], muscle.isSheet());
            }
            fairMoves(found);
            carryStrand(found, own.subspan(first, rows));
        }
        const auto swell = static_cast<float>(volume / (volumeOf(muscle, own) + 1e-30));
        for (TubeSection& section : own)
            section.radii.array() *=
                muscle.isSheet() ? Eigen::Array2f(1, swell) : Eigen::Array2f::Constant(std::sqrt(swell));
    }
}

}  // namespace sinew
