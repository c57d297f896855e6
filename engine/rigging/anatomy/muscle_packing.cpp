#include "engine/rigging/anatomy/muscle_packing.hpp"

namespace sinew {
namespace {

using Outline = std::array<Vec2f, kBeamRingPoints>;  ///< along a section's wide and narrow axes [m]

/// What bounds a belly.
struct Walls {
    const TriangleTree& skin;
    TriangleTree anatomy;
    int beamTriangles;  ///< the anatomy's first; flat muscles and bones follow
    float margin;       ///< [m]
};

Walls wallsOf(const Figure& figure, double margin, std::span<const Bone> bones, std::span<const MuscleLayout> layouts) {
    std::vector<MuscleSurface> surfaces(layouts.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(layouts); ++m) {
        if (layouts[m].fibres.empty()) continue;
        const Muscle muscle(figure, layouts[m]);
        std::vector<TubeSection> sections(muscle.sectionCount());
        muscle.restShape(sections);
        surfaces[m] = loftMuscle(muscle, sections);
    }
    TriangleMesh all;
    for (int m = 0; m < count(layouts); ++m)
        if (layouts[m].fibres.size() == 1) append(surfaces[m].rest, all);
    const int beamTriangles = count(all.triangles);
    for (int m = 0; m < count(layouts); ++m)
        if (layouts[m].fibres.size() > 1 && !surfaces[m].isFilm()) append(surfaces[m].rest, all);
    for (const Bone& bone : bones) append(bone.mesh, all);
    return {figure.skin, TriangleTree(std::move(all)), beamTriangles, static_cast<float>(margin)};
}

/// On the trunk, slender muscles lie in layers with flat ones, and would come through those.
bool liesInLimb(const Figure& figure, const Fibre& fibre) {
    const int joint = figure.deformJoints.jointOf(fibre[fibre.size() / 2].influences[0].joint);
    return std::ranges::any_of(figure.tetrapod.limbs(), [&](const Limb& limb) {
        return limb.exists() && isWithin(figure.character.skeleton, joint, limb.upper);
    });
}

/// How far a point of a belly may go along the unit `way`, up to `most` [m].
float roomToNeighbour(const Walls& walls, const Vec3f& point, const Vec3f& way, float most) {
    constexpr float kToBeam = 0.5F;  // of the gap
    constexpr float kToOther = 0.4F;
    constexpr float kClear = 0.1F;  // of `most`: a start outside the belly's own surface
    const std::optional<SurfaceHit> hit = walls.anatomy.cast(point + kClear * most * way, way);
    if (!hit) return most;
    if (hit->normal.dot(way) > 0) return 0;
    return std::min((hit->triangle < walls.beamTriangles ? kToBeam : kToOther) * (hit->distance + kClear * most), most);
}

/// The skin over the point of a section's ellipse that is nearest to it.
SurfaceHit crestOf(const TriangleTree& skin, const TubeSection& section) {
    std::array<SurfaceHit, kBeamRingPoints> hits;
    for (int k = 0; k < kBeamRingPoints; ++k) hits[k] = skin.nearest(section.outline(ringDirection(k)));
    return std::ranges::max(hits, {}, &SurfaceHit::distance);
}

/// The room around one section, by point of its ring [m]. A belly fills the grooves beside its crest, and leaves the
/// fat over that as deep as it was.
std::array<float, kBeamRingPoints> roomAround(const Walls& walls, const TubeSection& section) {
    constexpr float kMost = 0.45F;     // of the mean radius
    constexpr float kLevelled = 0.7F;  // of a point's depth under the crest
    const float most = kMost * std::sqrt(section.radii.prod());
    const float crest = std::max(-crestOf(walls.skin, section).distance, walls.margin);
    std::array<float, kBeamRingPoints> rooms{};
    for (int k = 0; k < kBeamRingPoints; ++k) {
        const Vec2f unit = ringDirection(k);
        const Vec3f point = section.outline(unit);
        const Vec3f way = unit.x() * section.wideAxis + unit.y() * section.narrowAxis();
        const SurfaceHit hit = walls.skin.nearest(point);
        const float toSkin = kLevelled * std::max(-hit.distance - crest, 0.0F) / std::max(hit.normal.dot(way), 0.1F);
        rooms[k] = std::min(toSkin, roomToNeighbour(walls, point, way, most));
    }
    return rooms;
}

/// A belly is taut, so it does not take the shape of every nook.
void smoothOver(int rows, std::vector<float>& rooms) {
    constexpr int kPasses = 3;
    for (int pass = 0; pass < kPasses; ++pass) {
        const std::vector<float> before = rooms;
        const auto at = [&](int row, int k) {
            return before[std::clamp(row, 0, rows - 1) * kBeamRingPoints + (k + kBeamRingPoints) % kBeamRingPoints];
        };
        const float around = pass == 0 ? 0.2F : 0;
        for (int row = 0; row < rows; ++row)
            for (int k = 0; k < kBeamRingPoints; ++k)
                rooms[row * kBeamRingPoints + k] = (0.5F - 2 * around) * at(row, k) +
                                                   around * (at(row, k - 1) + at(row, k + 1)) +
                                                   (at(row - 1, k) + at(row + 1, k)) / 4;
    }
}

float cross(const Vec2f& a, const Vec2f& b) { return a.x() * b.y() - a.y() * b.x(); }

/// How far from the origin, which it surrounds, the outline lies along `way`, in lengths of that.
float reachOf(const Outline& outline, const Vec2f& way) {
    for (int k = 0; k < kBeamRingPoints; ++k) {
        const Vec2f& from = outline[k];
        const Vec2f& to = outline[(k + 1) % kBeamRingPoints];
        if (cross(from, way) >= 0 && cross(way, to) >= 0) return cross(from, to) / cross(way, to - from);
    }
    return 1;
}

/// Gives the node the ellipse of the outline's centre, proportions and area, and appends the rest to the `profile`.
void takeOutline(const TubeSection& section, Outline outline, LayoutNode& node, std::vector<float>& profile) {
    Vec2f centre = Vec2f::Zero();
    for (const Vec2f& point : outline) centre += point / kBeamRingPoints;
    for (Vec2f& point : outline) point -= centre;
    Vec2f radii = Vec2f::Zero();
    for (int k = 0; k < kBeamRingPoints; ++k) radii += outline[k].cwiseProduct(ringDirection(k)) * 2 / kBeamRingPoints;
    std::array<float, kBeamRingPoints> reaches{};
    for (int k = 0; k < kBeamRingPoints; ++k) reaches[k] = reachOf(outline, radii.cwiseProduct(ringDirection(k)));
    float area = 0;  // over the ellipse's
    for (int k = 0; k < kBeamRingPoints; ++k) area += reaches[k] * reaches[(k + 1) % kBeamRingPoints] / kBeamRingPoints;
    for (const float reach : reaches) profile.push_back(reach / std::sqrt(area));
    node.radii = (radii * std::sqrt(area)).cast<double>();
    node.position += (centre.x() * section.wideAxis + centre.y() * section.narrowAxis()).cast<double>();
}

/// An ellipse is more pointed than the outline that it stands for. This trims it where it comes nearer to the skin
/// than the `unpacked` one did.
void keepFat(const TriangleTree& skin, std::span<const TubeSection> unpacked, Fibre& fibre) {
    constexpr int kRounds = 3;
    for (int row = 0; row < count(fibre); ++row) {
        TubeSection section = unpacked[row];
        const float fat = -crestOf(skin, section).distance;
        LayoutNode& node = fibre[row];
        for (int round = 0; round < kRounds; ++round) {
            section.centre = node.position.cast<float>();
            section.radii = node.radii.cast<float>();
            const SurfaceHit crest = crestOf(skin, section);
            const float rise = crest.distance + fat;
            if (rise <= 0) break;
            const Vec2f facing(crest.normal.dot(section.wideAxis), crest.normal.dot(section.narrowAxis()));
            node.position -= (rise / 2 * crest.normal).cast<double>();
            node.radii = (node.radii - (rise / 2 * facing.cwiseAbs2()).cast<double>()).cwiseMax(node.radii / 2);
        }
    }
}

void pack(const Walls& walls, MuscleLayout& layout) {
    Fibre& fibre = layout.fibres[0];
    const std::vector<TubeSection> sections = sectionsOf(fibre);
    std::vector<float> rooms;
    for (const TubeSection& section : sections)
        for (const float room : roomAround(walls, section)) rooms.push_back(room / std::sqrt(section.radii.prod()));
    smoothOver(count(fibre), rooms);
    for (int row = 0; row < count(fibre); ++row) {
        const Vec2f& radii = sections[row].radii;
        const float scale = static_cast<float>(fibre[row].belly) * std::sqrt(radii.prod());
        Outline outline;
        for (int k = 0; k < kBeamRingPoints; ++k)
            outline[k] = (radii.array() + scale * rooms[row * kBeamRingPoints + k]) * ringDirection(k).array();
        takeOutline(sections[row], outline, fibre[row], layout.profile);
    }
    keepFat(walls.skin, sections, fibre);
}

}  // namespace

void packMuscles(const Figure& figure, double margin, std::span<const Bone> bones, std::span<MuscleLayout> layouts) {
    const auto isPacked = [&](const MuscleLayout& layout) {
        return layout.fibres.size() == 1 && liesInLimb(figure, layout.fibres[0]);
    };
    if (std::ranges::none_of(layouts, isPacked)) return;
    const Walls walls = wallsOf(figure, margin, bones, layouts);
#pragma omp parallel for schedule(dynamic)
    for (MuscleLayout& layout : layouts)
        if (isPacked(layout)) pack(walls, layout);
}

}  // namespace sinew
