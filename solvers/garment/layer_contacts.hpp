/// Where cloth meets cloth, and hair meets cloth.
#pragma once

#include "solvers/garment/drape_system.hpp"
#include "solvers/garment/point_tree.hpp"

namespace sinew {

/// Keeps one slot in front of another's cloth.
struct LayerPair {
    int outer = 0;
    int inner = -1;  ///< -1 if there is none
    Vec4f normal = Vec4f::Zero();
    bool isInFront = true;                 ///< or else that normal is the cloth's, reversed
    float height = 0;                      ///< along that, which it has lately had [m]
    float gap = 0;                         ///< that it should keep [m]
    float outerShare = 0, innerShare = 0;  ///< of a push. Both fade as it passes the other's edge
};

/// Each particle is kept on its side of the nearest cloth that is not its own neighbourhood.
class LayerTracker {
public:
    /// For a stage of `duration` [s]. `places` and `normals` are by block.
    [[nodiscard]] std::vector<LayerPair> findPairs(const DrapeSystem& system, std::span<const Vec3fs> places,
                                                   std::span<const Vec3fs> normals, float duration);

private:
    void loosenTangles(const DrapeSystem& system, float duration);

    std::vector<LayerPair> last_;  ///< by slot
    std::vector<float> slack_;     ///< by slot of cloth: from 1 up, it passes freely through its own cloth
};

}  // namespace sinew
