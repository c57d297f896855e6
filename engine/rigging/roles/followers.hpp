/// Moves all that is not simulated, once the skin is.
///
/// A follower keeps the file's linear skinning, plus as much as the skin beneath it has departed from its own, and is
/// then held clear of that skin. So where the skin is plainly skinned, as a face is, nothing is disturbed. Where pieces
/// of skin meet, the smaller follows the larger in the same way, which keeps the seam shut.
#pragma once

#include "engine/rigging/roles/clearance.hpp"
#include "engine/rigging/roles/mesh_pieces.hpp"

namespace sinew {

class Followers {
public:
    /// `size` scales the lengths, as Figure's does.
    Followers(const Character& character, std::span<const MeshPiece> pieces, double size);

    /// `points` holds the simulated skin, relative to `origin`, and receives the rest. `pose` begins with the
    /// character's joints, `shapeDeltas` is by point in the bind pose, and `blend` is the setting skin.blend.
    void move(const Character& character, std::span<const Rigid> pose, const Vec3& origin,
              std::span<const Vec3f> shapeDeltas, double blend, std::span<Vec3f> points) const;

private:
    /// Points, and the skin points whose displacement each takes. A row sums to less than 1 far from the skin.
    struct Binding {
        std::vector<int> points;
        Weights sources;
    };
    struct RigidPiece {
        std::vector<int> points;
        std::vector<Influence> influences;  ///< their mean
    };

    void bindSeams(const Character& character, std::span<const MeshPiece> pieces);
    void bindWorn(const Character& character, const TriangleTree& skin, std::span<const Triangle> worn);
    void listSkinInUse(int pointCount);

    float size_;
    std::vector<Binding> seams_;  ///< by piece of skin, from the second largest
    Binding worn_;
    Clearance clearance_;
    std::vector<RigidPiece> rigid_;
    std::vector<int> unsimulated_;  ///< every point that is not skin
    std::vector<int> skinInUse_;    ///< the skin points that any of the above read
};

}  // namespace sinew
