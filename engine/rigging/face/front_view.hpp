#pragma once

#include "engine/rigging/face/head.hpp"

namespace sinew {

/// The skin as it is seen from straight in front. X is the head's left, Y up and Z forward.
class FrontView {
public:
    struct Spot {
        int point;  ///< the nearest
        Vec3f position;
    };

    FrontView(const Figure& figure, const Head& head)
        : bounds(head.bounds.transformed(Eigen::Isometry3f(head.facing.conjugate()))),
          skin_(figure.skin),
          facing_(head.facing) {}

    [[nodiscard]] Vec3f of(const Vec3f& vector) const { return facing_.conjugate() * vector; }
    [[nodiscard]] Vec3f of(int point) const { return of(skin_.mesh().points[point]); }
    [[nodiscard]] std::optional<Spot> at(float x, float y) const {
        const float front = bounds.max().z() + 0.01F * bounds.sizes().z();
        const auto hit = skin_.cast(facing_ * Vec3f(x, y, front), facing_ * -Vec3f::UnitZ());
        if (!hit) return std::nullopt;
        return Spot{pointOf(*hit), of(hit->position)};
    }
    [[nodiscard]] int pointOf(const SurfaceHit& hit) const {
        int corner = 0;
        hit.weights.maxCoeff(&corner);
        return skin_.mesh().triangles[hit.triangle][corner];
    }

    const Box3f bounds;

private:
    const TriangleTree& skin_;
    Quatf facing_;
};

}  // namespace sinew
