#include "solvers/skin/muscle_face.hpp"

#include <utility>

namespace sinew {
namespace {

/// One side of the strip of a sheet that a section stands for, along that section's wide axis.
struct StripSide {
    float end = 0;         ///< it stops at a free edge, and laps over the next strip [m]
    float thickening = 0;  ///< of the half-thickness, at that end [m]
    float rise = 0;        ///< of the mid-surface there, towards the narrow axis [m]
};
using SheetStrip = std::array<StripSide, 2>;  ///< behind, then ahead

/// Where `strand` cuts the plane of `own`, sought from `row`: the centre, then the half-thickness. A fan's rows are
/// sheared, so its neighbour in the same row may lie far along the fibres.
Vec4f cutThrough(std::span<const TubeSection> strand, const TubeSection& own, int row) {
    const auto past = [&](int k) { return (strand[k].centre - own.centre).dot(own.tangent); };
    int k = std::min(row, count(strand) - 2);
    while (k > 0 && past(k) > 0) --k;
    while (k + 2 < count(strand) && past(k + 1) < 0) ++k;
    const float t = std::clamp(past(k) / std::min(past(k) - past(k + 1), -1e-9F), 0.0F, 1.0F);
    Vec4f cut;
    cut << mix(strand[k].centre, strand[k + 1].centre, t), mix(strand[k].radii.y(), strand[k + 1].radii.y(), t);
    return cut;
}

SheetStrip stripAt(const AnatomyShapes& shapes, int t, int row) {
    constexpr float kLap = 0.6F;  // of the way to the next strand
    const TubeRange& tube = shapes.tubes[t];
    const TubeSection& own = shapes.sections[tube.first + row];
    SheetStrip strip;
    for (const int other : {t - 1, t + 1}) {
        if (other < 0 || other == count(shapes.tubes) || shapes.tubes[other].owner != tube.owner) continue;
        const Vec4f cut = cutThrough(shapes.tubes[other].of(shapes.sections), own, row);
        const Vec3f apart = cut.head<3>() - own.centre;
        const float along = apart.dot(own.wideAxis);
        const float share = along * along / (along * along + 0.1F * own.radii.squaredNorm());
        StripSide& side = strip[along < 0 ? 0 : 1];
        if (kLap * std::abs(along) > std::abs(side.end))
            side = {kLap * along, kLap * share * (cut.w() - own.radii.y()),
                    kLap * kLap * share * apart.dot(own.narrowAxis())};
    }
    return strip;
}

}  // namespace

bool isStrandOfSheet(std::span<const TubeRange> tubes, int t) {
    return (t > 0 && tubes[t - 1].owner == tubes[t].owner) ||
           (t + 1 < count(tubes) && tubes[t + 1].owner == tubes[t].owner);
}

void shapeElements(const AnatomyShapes& shapes, int t, std::span<MuscleFace> elements) {
    const TubeRange& tube = shapes.tubes[t];
    const bool isOfSheet = isStrandOfSheet(shapes.tubes, t);
    SheetStrip next = isOfSheet ? stripAt(shapes, t, 0) : SheetStrip();
    for (int row = 0; row + 1 < tube.size; ++row) {
        const TubeSection& a = shapes.sections[tube.first + row];
        const TubeSection& b = shapes.sections[tube.first + row + 1];
        const SheetStrip own = std::exchange(next, isOfSheet ? stripAt(shapes, t, row + 1) : SheetStrip());
        const auto bothSides = [&](float StripSide::*member) {
            return std::array{Along(own[0].*member, next[0].*member), Along(own[1].*member, next[1].*member)};
        };
        MuscleFace& shape = elements[tube.first + row] = {{a.tangent, b.tangent},
                                                          {a.tangent.dot(a.centre), b.tangent.dot(b.centre)},
                                                          {a.centre, b.centre},
                                                          {a.wideAxis, b.wideAxis},
                                                          {a.narrowAxis(), b.narrowAxis()},
                                                          {a.radii.y(), b.radii.y()},
                                                          {a.radii.x(), b.radii.x()},
                                                          bothSides(&StripSide::end),
                                                          bothSides(&StripSide::thickening),
                                                          bothSides(&StripSide::rise)};
        if (isOfSheet || a.radii.y() + b.radii.y() <= a.radii.x() + b.radii.x()) continue;
        std::swap(shape.majorAxis, shape.minorAxis);
        std::swap(shape.major, shape.minor);
    }
}

}  // namespace sinew
