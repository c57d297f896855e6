/// The single sheet, of even density, that is simulated for a garment as it comes: thick, double-sided or with buttons.
#pragma once

#include "engine/rigging/figure/figure.hpp"
#include "solvers/geometry/surface_wrap.hpp"

namespace sinew {

struct ClothProxy {
    /// Of every piece whose role is cloth. It is empty if there is none.
    explicit ClothProxy(const Figure& figure);

    TriangleMesh mesh;
    std::vector<int> sources;       ///< by point, the character's
    std::vector<int> layers;        ///< likewise; garments are numbered outward
    std::vector<float> gaps;        ///< likewise: how far it lies off the skin [m]
    std::vector<float> slopes;      ///< likewise: the upward part of that skin's normal
    float spacing;                  ///< [m]
    std::vector<int> riders;        ///< the character's points that it carries
    std::vector<WrapPlace> places;  ///< by rider
    std::optional<SurfaceWrap> wrap;
};

/// From 0 to 1, by point of the proxy: where each garment is held, which is along its top, where it rests on the body.
[[nodiscard]] std::vector<float> guessedHolds(const ClothProxy& proxy, float size);

}  // namespace sinew
