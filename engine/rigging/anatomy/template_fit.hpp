/// Carries points of the template into one side of a humanoid: along each bone by the ratio of joint distances, and
/// across it by the ratio of the skin's half-widths, which are measured by casting rays.
#pragma once

#include "engine/content/species.hpp"
#include "engine/rigging/figure.hpp"

namespace sinew {

class TemplateFit {
public:
    TemplateFit(const Figure& figure, Side side);

    /// Whether the figure has the segment. A lone arm has a shoulder to hang from, but no more of the trunk.
    [[nodiscard]] bool has(Segment segment) const;

    /// A template point or direction, reflected if this is the right side.
    [[nodiscard]] Vec3 mirrored(const Vec3& v) const { return {side_ == kLeft ? v.x() : -v.x(), v.y(), v.z()}; }
    /// `point` is mirrored already.
    [[nodiscard]] Vec3 place(const Vec3& point, Segment segment) const;
    /// How the segment has turned there from the template's pose.
    [[nodiscard]] Quat turn(const Vec3& point, Segment segment) const;
    /// What carries a point of the segment that has been placed at `placed`.
    [[nodiscard]] std::vector<Influence> influences(const Vec3& placed, Segment segment) const;

    /// The template's mirrored limb joints, listed by the figure's joint numbers.
    [[nodiscard]] const std::vector<Vec3>& templateJoints() const { return templateJoints_; }
    /// The figure's size over the template's.
    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] Side side() const { return side_; }

private:
    /// A cut in a region's own frame, whose X runs along the region.
    struct Row {
        double from, to;  ///< X in the template and in the figure
        Vec2 fromCentre, toCentre;
        Vec2 ratios;
    };
    struct Region {
        Rigid from, to;
        std::vector<Row> rows;  ///< by rising X; beyond them the nearest holds
        double twist = 0;       ///< gained between the first row and the last [rad]

        [[nodiscard]] Row rowAt(double x) const;
        [[nodiscard]] Quat twistAt(double x) const;
        [[nodiscard]] Vec3 place(const Vec3& point) const;
    };
    enum RegionName { kTrunk, kUpperArm, kForearm, kHand, kThigh, kShank, kFoot, kRegionCount };

    [[nodiscard]] static RegionName regionOf(Segment segment);
    [[nodiscard]] Vec3 templateJoint(const char* name) const { return mirrored(anatomyTemplate().joints.at(name)); }
    [[nodiscard]] Row measure(const Region& region, const SkinSection& section, double from, double to,
                              const Vec2& start) const;
    void fitLimb(LimbType type);
    void fitLimbBone(Region& region, const char* name, double fromLength, double toLength) const;
    void fitTrunk();

    const Figure& figure_;
    Side side_;
    double scale_ = 1;
    std::array<Region, kRegionCount> regions_;
    std::vector<Vec3> templateJoints_;
    std::vector<std::pair<Vec3, Vec3>> jointPulls_;  ///< template joints, and the move that lands the trunk on them
};

}  // namespace sinew
