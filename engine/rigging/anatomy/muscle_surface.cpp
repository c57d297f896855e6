#include "engine/rigging/anatomy/muscle_surface.hpp"

namespace sinew {
namespace {

/// Puts a point on the curve midway between each two, by the four-point rule.
std::vector<Vec3f> refined(const std::vector<Vec3f>& points) {
    std::vector<Vec3f> finer{points[0]};
    const int last = count(points) - 1;
    for (int i = 0; i < last; ++i) {
        const Vec3f before = i > 0 ? points[i - 1] : Vec3f(2 * points[0] - points[1]);
        const Vec3f after = i + 1 < last ? points[i + 2] : Vec3f(2 * points[last] - points[last - 1]);
        finer.push_back(catmullRom(before, points[i], points[i + 1], after, 0.5F));
        finer.push_back(points[i + 1]);
    }
    return finer;
}

std::vector<Vec3f> beamRing(const Muscle& muscle, const TubeSection& section, int row) {
    constexpr float kAreaKept = 1.0233F;  // a dodecagon has 3 / pi of its circle's area
    std::vector<Vec3f> ring;
    for (int k = 0; k < kBeamRingPoints; ++k) {
        const float reach = muscle.profile.empty() ? 1 : muscle.profile[row * kBeamRingPoints + k];
        ring.push_back(section.outline(kAreaKept * reach * ringDirection(k)));
    }
    return ring;
}

/// Back over the fibres on one face and forward on the other, with a rounded lip at each edge.
std::vector<Vec3f> sheetRing(const Muscle& muscle, std::span<const TubeSection> sections, int row) {
    std::array<std::vector<Vec3f>, 2> faces;
    for (int s = row; s < count(sections); s += muscle.rows()) {
        const Vec3f half = sections[s].tangent.cross(sections[s].wideAxis) * sections[s].radii.y();
        faces[0].emplace_back(sections[s].centre + half);
        faces[1].emplace_back(sections[s].centre - half);
    }
    const TubeSection& first = sections[row];
    const TubeSection& last = sections[count(sections) - muscle.rows() + row];
    std::reverse(faces[0].begin(), faces[0].end());
    std::vector<Vec3f> ring = refined(faces[0]);
    ring.emplace_back(first.centre - 0.8F * first.radii.y() * first.wideAxis);
    for (const Vec3f& point : refined(faces[1])) ring.push_back(point);
    ring.emplace_back(last.centre + 0.8F * last.radii.y() * last.wideAxis);
    return ring;
}

int ringSize(const Muscle& muscle) { return muscle.isSheet() ? 4 * count(muscle.strands) : kBeamRingPoints; }

/// How fully tendon covers point `k` of the ring that lies `along` the muscle. It is a stripe with pointed ends.
float aponeurosisAt(const Muscle& muscle, int k, double along) {
    constexpr double kFade = 0.06;  // of the length
    constexpr double kTaper = 0.7;  // of the length, from its middle line to where the belly faces sideways
    if (muscle.isSheet() || muscle.aponeurosis.isZero()) return 0;
    const double facing = std::copysign(1.0, muscle.seat.y()) * std::sin(2 * kPi * k / kBeamRingPoints);
    const double within = std::min(along - muscle.aponeurosis.x(), muscle.aponeurosis.y() - along);
    return static_cast<float>(smoothstep(0.6, 1.0, facing) * smoothstep(-kFade, kFade, within - kTaper * (1 - facing)));
}

/// A named sheet of fascia is only the thick part of one that wraps the whole limb, so it fades out at its borders.
/// `girth` is that of its middle ring [m].
std::vector<float> fasciaOpacities(const Muscle& muscle, float girth) {
    constexpr float kMost = 0.92F;
    // Of its width or its length, whichever is less. Its edges run with its fibres, and are the sharper.
    constexpr float kEdgeFade = 0.15F;
    constexpr float kEndFade = 0.6F;
    const int face = ringSize(muscle) / 2;
    const int last = 2 * muscle.rows() - 2;
    const Vec2f size(girth / 2, muscle.length(muscle.restPaths()));
    const auto within = [&](int step, int steps, float span, float fade) {
        const float share = static_cast<float>(std::min(step, steps - step)) / static_cast<float>(steps);
        return smoothstep(0.0F, fade * size.minCoeff(), share * span);
    };
    std::vector<float> opacities;
    for (int k = 0; k < 2 * face; ++k)
        for (int row = 0; row <= last; ++row)
            opacities.push_back(kMost * within(std::min(k % face, face - 2), face - 2, size.x(), kEdgeFade) *
                                within(row, last, size.y(), kEndFade));
    return opacities;
}

}  // namespace

Vec2f ringDirection(int k) {
    const auto angle = static_cast<float>(2 * kPi * k / kBeamRingPoints);
    return {std::cos(angle), std::sin(angle)};
}

std::vector<Vec3f> loftPoints(const Muscle& muscle, std::span<const TubeSection> sections) {
    std::vector<std::vector<Vec3f>> columns(ringSize(muscle));
    for (int row = 0; row < muscle.rows(); ++row) {
        const std::vector<Vec3f> ring =
            muscle.isSheet() ? sheetRing(muscle, sections, row) : beamRing(muscle, sections[row], row);
        for (int k = 0; k < count(ring); ++k) columns[k].push_back(ring[k]);
    }
    std::vector<Vec3f> points;
    for (const std::vector<Vec3f>& column : columns)
        for (const Vec3f& point : refined(column)) points.push_back(point);
    return points;
}

std::vector<Vec3f> deformPoints(const Muscle& muscle, const MuscleSurface& surface,
                                std::span<const TubeSection> restSections, std::span<const TubeSection> sections) {
    const auto axesOf = [](const TubeSection& s) {
        return (Mat3f() << s.tangent, s.wideAxis, s.narrowAxis()).finished();
    };
    std::vector<Mat3f> changes;
    for (int s = 0; s < count(sections); ++s) {
        const Vec2f growth = sections[s].radii.cwiseQuotient(restSections[s].radii).cwiseMin(2);
        const Vec3f scale(1, muscle.isSheet() ? 1 : growth.x(), growth.y());
        changes.emplace_back(axesOf(sections[s]) * scale.asDiagonal() * axesOf(restSections[s]).transpose());
    }
    std::vector<Vec3f> points(surface.rest.points.size(), Vec3f::Zero());
    for (int p = 0; p < count(points); ++p)
        for (const auto& [s, weight] : surface.weights[p])
            points[p] += weight * (sections[s].centre + changes[s] * (surface.rest.points[p] - restSections[s].centre));
    return points;
}

MuscleSurface loftMuscle(const Muscle& muscle, std::span<const TubeSection> restSections) {
    const int around = ringSize(muscle);
    const int along = 2 * muscle.rows() - 1;
    MuscleSurface surface;
    surface.rest.points = loftPoints(muscle, restSections);
    const auto at = [&](int k, int row) { return k % around * along + row; };
    const auto addQuad = [&](int a, int b, int c, int d) {
        surface.polygons.faceSizes.push_back(4);
        surface.polygons.cornerPoints.insert(surface.polygons.cornerPoints.end(), {a, b, c, d});
        surface.rest.triangles.push_back({a, b, c});
        surface.rest.triangles.push_back({a, c, d});
    };
    float girth = 0;
    for (int k = 0; k < around; ++k) {
        for (int row = 0; row + 1 < along; ++row)
            addQuad(at(k, row), at(k + 1, row), at(k + 1, row + 1), at(k, row + 1));
        // Each end is closed by a ladder of quads from one side of its ring to the other.
        if (const int facing = around - 2 - k; k + 1 < facing) {
            addQuad(at(k + 1, 0), at(k, 0), at(facing + 1, 0), at(facing, 0));
            addQuad(at(k, along - 1), at(k + 1, along - 1), at(facing, along - 1), at(facing + 1, along - 1));
        }
        const int fibre = std::clamp(std::abs(around / 2 - 1 - k) / 2, 0, count(muscle.strands) - 1);
        const float* belly = &muscle.belly[static_cast<std::size_t>(fibre) * muscle.rows()];
        // A tendon that crosses a belly is a line, no wider than its own ring, and some flesh runs through it.
        constexpr float kInterwoven = 0.25F;
        const auto beside = [&](int i) {
            return unbrokenBelly([&](int node) { return belly[node]; }, i, muscle.rows());
        };
        for (int row = 0; row < along; ++row) {
            const float unbroken = (beside(row / 2) + beside((row + 1) / 2)) / 2;
            const float flesh = row % 2 == 0 ? std::max(belly[row / 2], kInterwoven * unbroken) : unbroken;
            surface.fibreCoordinates.emplace_back(girth, flesh * (1 - aponeurosisAt(muscle, k, row / (along - 1.0))));
        }
        girth += (surface.rest.points[at(k + 1, along / 2)] - surface.rest.points[at(k, along / 2)]).norm();
    }
    if (muscle.isSheet() && std::ranges::max(muscle.belly) == 0) surface.opacities = fasciaOpacities(muscle, girth);
    return surface;
}

}  // namespace sinew
