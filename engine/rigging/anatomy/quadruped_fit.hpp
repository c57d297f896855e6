/// Fits a species that goes on all fours. Shoulders and thighs are part of its trunk, so one warp carries the whole
/// body. It takes the template's landmarks to the figure's, and the points of the template's skin to where like rays
/// leave the figure's. Long bones and the tail keep their shape between their landmarks.
#pragma once

#include "engine/rigging/anatomy/template_fit.hpp"
#include "engine/rigging/skinning/body_landmarks.hpp"
#include "solvers/geometry/mirror_warp.hpp"

namespace sinew {

class QuadrupedFit final : public TemplateFit {
public:
    QuadrupedFit(const Figure& figure, const LevelBody& level, Side side, Girth girth);

    [[nodiscard]] bool has(int segment) const override;
    [[nodiscard]] Vec3 place(const Vec3& point, int segment) const override;
    [[nodiscard]] Vec3 placeOnBone(const Vec3& point, int segment) const override;
    [[nodiscard]] Quat turn(const Vec3& point, int segment) const override;
    [[nodiscard]] std::vector<Influence> influences(const Vec3& placed, int segment) const override;
    [[nodiscard]] double hoofedness() const override { return hoofedness_; }

private:
    /// The stretch between two landmarks. X runs along it, and Y outward.
    struct Span {
        Rigid from, to;
        double stretch;
    };
    struct Matches {
        std::vector<Vec3> from, to;
    };

    [[nodiscard]] Span spanOf(const std::string& from, const std::string& to, bool isOnMidline) const;
    /// Returns the ring's width and depth over the template's.
    Vec2 measure(const SkinRing& ring, Matches& matches) const;
    [[nodiscard]] MirrorWarp fitWarp();

    const LevelBody& level_;
    SideSpace space_;
    Landmarks landmarks_;  ///< in that space
    double boneGirth_ = 1;
    double hoofedness_ = 0;
    MirrorWarp warp_;
    Rigid jawOpening_;
    std::vector<int> samples_;  ///< points of the skin, whose weights the trunk's anatomy takes
};

}  // namespace sinew
