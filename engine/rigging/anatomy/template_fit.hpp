/// Carries points of a species' template into one side of a figure.
#pragma once

#include "engine/rigging/anatomy/segment_joints.hpp"

namespace sinew {

class TemplateFit {
public:
    /// Where the skin misleads the rays, a slim build about the skeleton still fits inside it.
    enum class Girth { Measured, Slim };

    TemplateFit(const Figure& figure, Side side, Girth girth) : figure_(figure), side_(side), girth_(girth) {}
    virtual ~TemplateFit() = default;

    [[nodiscard]] bool isWholeBody() const { return figure_.tetrapod.isComplete(); }
    [[nodiscard]] virtual bool has(int segment) const = 0;
    /// A template point or direction, reflected if this is the right side.
    [[nodiscard]] Vec3 mirrored(const Vec3& v) const { return {side_ == kLeft ? v.x() : -v.x(), v.y(), v.z()}; }
    /// `point` is mirrored already.
    [[nodiscard]] virtual Vec3 place(const Vec3& point, int segment) const = 0;
    /// The same for a point of a bone.
    [[nodiscard]] virtual Vec3 placeOnBone(const Vec3& point, int segment) const { return place(point, segment); }
    /// How the segment has turned there from the template's pose.
    [[nodiscard]] virtual Quat turn(const Vec3& point, int segment) const = 0;
    /// What carries a point of the segment that has been placed at `placed`.
    [[nodiscard]] virtual std::vector<Influence> influences(const Vec3& placed, int segment) const = 0;
    /// The template's mirrored limb joints, listed by the figure's joint numbers; empty if place() poses it whole.
    [[nodiscard]] const std::vector<Vec3>& templateJoints() const { return templateJoints_; }
    /// The figure's size over the template's.
    [[nodiscard]] double scale() const { return scale_; }
    /// How much deeper the fat at its waist is than a lean figure's, on average [m].
    [[nodiscard]] virtual double excessFat() const { return 0; }
    /// From 0 with paws to 1 with hooves.
    [[nodiscard]] virtual double hoofedness() const { return 0; }
    [[nodiscard]] const Species& species() const { return *figure_.species; }
    [[nodiscard]] Side side() const { return side_; }

protected:
    static constexpr double kSlimGirth = 0.7;

    const Figure& figure_;
    Side side_;
    Girth girth_;
    double scale_ = 1;
    std::vector<Vec3> templateJoints_;
};

}  // namespace sinew
