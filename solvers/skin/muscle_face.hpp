/// The face that a muscle turns to the skin, element by element.
#pragma once

#include "solvers/skin/anatomy_distance.hpp"

namespace sinew {

/// A sheet is the strands that share its owner.
[[nodiscard]] bool isStrandOfSheet(std::span<const TubeRange> tubes, int t);

/// What changes evenly from an element's first section to its second.
template <class Value>
struct Along {
    Value first, change;

    Along() = default;
    Along(const Value& from, const Value& to) : first(from), change(to - from) {}
    [[nodiscard]] auto at(const Floats& t) const {
        if constexpr (std::is_same_v<Value, float>)
            return first + t * change;
        else
            return Vec3fs::all(first) + t * Vec3fs::all(change);
    }
};

/// An element as it lies now, laid out for the many blocks of points that meet it.
struct MuscleFace {
    std::array<Vec3f, 2> tangents;
    std::array<float, 2> levels;  ///< of the two sections, along their tangents [m]
    Along<Vec3f> centre, majorAxis, minorAxis;
    Along<float> minor, major;
    std::array<Along<float>, 2> ends, thickenings, rises;  ///< of a sheet's strip

    /// How far points lie past one section's plane [m].
    [[nodiscard]] Floats past(int end, const Vec3fs& points) const {
        return points.dot(Vec3fs::all(tangents[end])) - levels[end];
    }
    [[nodiscard]] Floats::Mask isBeside(const TubeElement& element, const Vec3fs& points) const {
        return ((past(0, points) >= 0) | (element.isFirst ? -1 : 0)) &
               ((past(1, points) <= 0) | (element.isLast ? -1 : 0));
    }
};

/// Fills one tube's part of `elements`, which are by their first section.
void shapeElements(const AnatomyShapes& shapes, int t, std::span<MuscleFace> elements);

struct FaceDistance {
    static constexpr float kAway = 1e6F;
    Floats distance = kAway;          ///< [m], unless the point lies beside another element
    Vec3fs outward = Vec3fs::Zero();  ///< along the normal
    Floats fraction = 0;              ///< from the first section to the second
};

/// From outside the piece between two sections, as from the nearest of the balls that fill it. Unlike tubeDistance()
/// it holds past the edge of a very flat one.
[[nodiscard]] inline FaceDistance faceDistance(const TubeElement& element, const MuscleFace& shape,
                                               const Vec3fs& point) {
    const Floats past = max(shape.past(0, point), 0);
    const Floats t = past / max(past + max(-shape.past(1, point), 0), 1e-12F);
    const Vec3fs axis = shape.majorAxis.at(t);
    Vec3fs offset = point - shape.centre.at(t);
    Floats ball = shape.minor.at(t);
    if (element.isOfSheet) {
        const Floats behind = shape.ends[0].at(t);
        const Floats ahead = shape.ends[1].at(t);
        const Floats along = clamp(offset.dot(axis), behind, ahead);
        const Floats share = along / select(along < 0, behind, ahead + 1e-9F);
        const auto onItsSide = [&](const auto& sides) { return select(along < 0, sides[0].at(t), sides[1].at(t)); };
        offset -= along * axis + square(share) * onItsSide(shape.rises) * shape.minorAxis.at(t);
        ball += share * onItsSide(shape.thickenings);
    } else {
        const Floats major = max(shape.major.at(t), ball);
        const Floats perMajor = 1 / major;
        const Floats share = clamp(offset.dot(axis) * perMajor, -1, 1);
        const Floats flatness = 1 - square(ball * perMajor);
        offset -= share * major * flatness * axis;
        ball *= sqrt(max(1 - flatness * square(share), 0));
    }
    return {select(shape.isBeside(element, point), offset.norm() - ball, FaceDistance::kAway), offset, t};
}

}  // namespace sinew
