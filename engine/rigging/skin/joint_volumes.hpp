/// Flesh keeps its volume where a limb bends. What the skin around a shoulder, elbow, hip or knee has gained or lost is
/// made up there, by a swelling along its normals, and likewise on each part between them. There is no pressure over
/// the whole body.
#pragma once

#include "engine/rigging/skin/skin_rig.hpp"

namespace sinew {

class JointVolumes {
public:
    JointVolumes(const Figure& figure, const SkinRig& rig);

    [[nodiscard]] int size() const { return count(regions_); }
    [[nodiscard]] int coneCount() const { return count(members_.items()); }

    /// Writes one block's parts of the regions' volumes into `cones`, given the cloth with the present swellings.
    void measure(const SkinRig& rig, const CentredSkinning& skinning, int block, const Vec3fs& points,
                 const Vec3fs& areaNormals, std::span<float> cones) const;
    /// Moves each region's swelling [m] to what would restore its volume.
    void balance(std::span<const float> cones, std::span<float> swellings) const;
    [[nodiscard]] Floats rises(std::span<const float> swellings, int block) const;

private:
    /// The part that one block has in one region.
    struct Members {
        int region;
        Floats share = 0;  ///< of each point's cone
        Floats swell = 0;  ///< its part in the swelling
    };
    struct Region {
        Vec3f joint;  ///< or the middle of a part
        float mostSwelling;
        float restVolume = 0;
        float swellArea = 0;
        std::vector<int> cones{};
    };
    std::vector<Region> regions_;
    Ragged<Members> members_;  ///< by block
};

}  // namespace sinew
