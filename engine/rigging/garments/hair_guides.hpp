/// The rods that are simulated for hair, and how cards, locks and strands ride on them.
#pragma once

#include "engine/content/groom.hpp"
#include "engine/rigging/figure/figure.hpp"

namespace sinew {

struct HairGuides {
    struct Guide {
        int root;                   ///< the character's point that carries it
        std::vector<Vec3f> points;  ///< the first two are held
        float radius = 0;           ///< of the hair that it carries [m]
    };
    struct Share {
        int guide = -1;   ///< -1 if there is none
        float along = 0;  ///< in that guide's points
        float weight = 0;
    };

    /// A point of hair.
    struct Rider {
        std::array<Share, 3> shares{};  ///< the nearest first
        float hold = 1;                 ///< 1 at the root, where it stays on the skin
        int root = 0;                   ///< the character's point that it is, or that its strand grows by
    };

    /// Of every piece whose role is hair, and of the groom.
    HairGuides(const Figure& figure, const Groom& groom);

    std::vector<Guide> guides;
    std::vector<Rider> meshRiders;
    std::vector<Rider> strandRiders;  ///< by point of the groom
};

}  // namespace sinew
