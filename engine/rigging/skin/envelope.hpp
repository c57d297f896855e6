/// The deep fascia, which keeps a muscle's path inside the body at any bend. It is the skin as the bones alone carry
/// it, so the simulated skin still never pushes a muscle.
#pragma once

#include "engine/rigging/skin/skin_rig.hpp"

namespace sinew {

class Envelope {
public:
    Envelope(const Figure& figure, const Anatomy& anatomy, const SkinRig& rig);

    /// How far out the centres of a batch's section may go, near `position`. `skin` is relative to `origin`.
    [[nodiscard]] PathLimit limit(const std::array<int, kBatch>& firstSections, int section, const SkinnedSurface& skin,
                                  const Vec3s& position, const Vec3& origin) const;

private:
    static constexpr int kPosts = 12;
    /// Points of the cloth that are spread over the skin around one section.
    struct Fence {
        std::array<int, kPosts> posts{};
        int size = 0;
        float highest = 0;  ///< the signed distance that the section may reach [m]
    };

    std::vector<Fence> fences_;
};

}  // namespace sinew
