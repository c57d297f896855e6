/// Fits a species that stands upright: along each bone by the ratio of joint distances, and across it by the ratio of
/// the skin's half-widths, which are measured by casting rays.
#pragma once

#include "engine/rigging/anatomy/template_fit.hpp"

namespace sinew {

class UprightFit final : public TemplateFit {
public:
    UprightFit(const Figure& figure, Side side, Girth girth);

    /// A lone arm has a shoulder to hang from, but no more of the trunk.
    [[nodiscard]] bool has(int segment) const override;
    [[nodiscard]] Vec3 place(const Vec3& point, int segment) const override;
    [[nodiscard]] Vec3 placeOnBone(const Vec3& point, int segment) const override;
    [[nodiscard]] Quat turn(const Vec3& point, int segment) const override;
    [[nodiscard]] std::vector<Influence> influences(const Vec3& placed, int segment) const override;
    [[nodiscard]] double excessFat() const override { return waistFat_.mean(); }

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
    [[nodiscard]] Vec3 placeOnHead(const Vec3& point) const;
    [[nodiscard]] Vec3 crownOver(const Vec3& shoulders) const;
    [[nodiscard]] double girdleRise(const Vec3& shoulders) const;
    void fitLimbBone(Region& region, const std::string& name, double fromLength, double toLength) const;
    void fitTrunk();
    void narrowToCheeks();
    void measureFat(double shoulderRatio);
    /// Takes the fat off a cut, the `index`th of the run `name`, so that the anatomy is fitted under it.
    void removeFat(const std::string& name, int index, bool isTrunk, Cut& cut) const;

    Vec2 waistFat_ = Vec2::Zero();  ///< in half-depth and half-width [m]
    Region trunk_;
    std::array<LimbRegions, 2> limbs_;               ///< by LimbPair
    std::vector<std::pair<Vec3, Vec3>> jointPulls_;  ///< template joints, and the move that lands the trunk on them
};

}  // namespace sinew
