/// Carries points of a species' template into one side of a figure: along each bone by the ratio of joint distances,
/// and across it by the ratio of the skin's half-widths, which are measured by casting rays.
#pragma once

#include "engine/rigging/anatomy/segment_joints.hpp"

namespace sinew {

class TemplateFit {
public:
    /// Where the skin misleads the rays, a slim build about the skeleton still fits inside it.
    enum class Girth { Measured, Slim };

    TemplateFit(const Figure& figure, Side side, Girth girth);

    [[nodiscard]] bool isWholeBody() const { return figure_.humanoid.isComplete(); }
    /// Whether the figure has the segment. A lone arm has a shoulder to hang from, but no more of the trunk.
    [[nodiscard]] bool has(int segment) const;

    /// A template point or direction, reflected if this is the right side.
    [[nodiscard]] Vec3 mirrored(const Vec3& v) const { return {side_ == kLeft ? v.x() : -v.x(), v.y(), v.z()}; }
    /// `point` is mirrored already.
    [[nodiscard]] Vec3 place(const Vec3& point, int segment) const;
    /// How the segment has turned there from the template's pose.
    [[nodiscard]] Quat turn(const Vec3& point, int segment) const;
    /// What carries a point of the segment that has been placed at `placed`.
    [[nodiscard]] std::vector<Influence> influences(const Vec3& placed, int segment) const;

    /// The template's mirrored limb joints, listed by the figure's joint numbers.
    [[nodiscard]] const std::vector<Vec3>& templateJoints() const { return templateJoints_; }
    /// The figure's size over the template's.
    [[nodiscard]] double scale() const { return scale_; }
    /// How much deeper the fat at its waist is than a lean figure's, on average [m].
    [[nodiscard]] double excessFat() const { return waistFat_.mean(); }
    [[nodiscard]] const Species& species() const { return *figure_.species; }
    [[nodiscard]] Side side() const { return side_; }

private:
    /// A cut in a region's own frame, whose X runs along the region.
    struct Cut {
        double from, to;  ///< X in the template and in the figure
        Vec2 fromCentre, toCentre;
        Vec2 ratios;
    };
    struct Region {
        Rigid from, to;
        std::vector<Cut> cuts;  ///< by rising X; beyond them the nearest holds
        double twist = 0;       ///< gained between the first cut and the last [rad]

        [[nodiscard]] Cut cutAt(double x) const;
        [[nodiscard]] Quat twistAt(double x) const;
        [[nodiscard]] Vec3 place(const Vec3& point) const;
    };
    using LimbRegions = std::array<Region, 3>;

    [[nodiscard]] const Region& regionOf(int segment) const;
    [[nodiscard]] Vec3 landmark(const std::string& name) const { return mirrored(species().landmarks.at(name)); }
    [[nodiscard]] Cut measure(const Region& region, const SkinSection& section, double from, double to,
                              const Vec2& start) const;
    void fitLimb(LimbPair pair);
    void fitRootWidth(const LimbChain& chain, Region& upper) const;
    [[nodiscard]] Vec3 footRatios(LimbPair pair, const FootShape& shape) const;
    [[nodiscard]] double crownHeight(const Vec3& shoulders) const;
    void fitLimbBone(Region& region, const std::string& name, double fromLength, double toLength) const;
    void fitTrunk();
    void measureFat(double shoulderRatio);
    /// Takes the fat off a cut, the `index`th of the run `name`, so that the anatomy is fitted under it.
    void removeFat(const std::string& name, int index, bool isTrunk, Cut& cut) const;

    const Figure& figure_;
    Side side_;
    Girth girth_;
    double scale_ = 1;
    Vec2 waistFat_ = Vec2::Zero();  ///< in half-depth and half-width [m]
    Region trunk_;
    std::array<LimbRegions, 2> limbs_;  ///< by LimbPair
    std::vector<Vec3> templateJoints_;
    std::vector<std::pair<Vec3, Vec3>> jointPulls_;  ///< template joints, and the move that lands the trunk on them
};

}  // namespace sinew
