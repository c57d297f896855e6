/// Where a skin's wrinkles lie, and how deep compression makes them.
///
/// Directions and phases are solved once, on the rest shape, so lines always come back to the same place. The two
/// directions are a cross field that follows the skin's habitual compression, and the phases a stripe pattern on its
/// double cover (after Knoeppel et al., "Stripe Patterns on Surfaces", 2015). A wave that keeps its length under a
/// compression e has a height in proportion to its wavelength and to sqrt(e).
#pragma once

#include <functional>

#include "solvers/detail/tension.hpp"
#include "solvers/detail/wrinkle_shape.hpp"
#include "solvers/geometry/weights.hpp"

namespace sinew {

/// What the skin at a point is like.
struct WrinkleSite {
    float wavelength = 0.01F;  ///< [m]
    float onset = 0.05F;       ///< the compression that it takes up without a line
    float spread = 0;          ///< how far it slides to share compression out [m]
    float gain = 1;            ///< on the depth
    /// Along its lines or across them. At a length of 1 it counts as much as a strong expression does.
    Vec3f grain = Vec3f::Zero();
    float crossing = 1;    ///< a factor on the depth of lines that cross the grain
    float lengthwise = 1;  ///< and on that of those that run along it
    float pin = 0;         ///< from 0 to 1: how firmly a furrow that runs along the grain is held on a given line
    Vec3f fromPin = Vec3f::Zero();   ///< that line, in the tangent plane [m]
    float tether = 0;                ///< from 0 to 1: how far it folds there whichever way it is compressed
    Vec3f overhang = Vec3f::Zero();  ///< towards the side that hangs over the furrow; at most 1 long
};

struct WrinkleResponse {
    float depth = 1;  ///< factors on the sites'
    float onset = 1;
    float lasting = 0;  ///< the share of the habitual compression whose lines stay at rest
};

class WrinkleField {
public:
    /// `poseOf` gives the points of each of `poses` habitual ones.
    WrinkleField(const TriangleMesh& rest, std::vector<WrinkleSite> sites, int poses,
                 const std::function<std::vector<Vec3f>(int)>& poseOf);

    /// By point, with nothing carried.
    [[nodiscard]] const std::vector<WavePair>& waves() const { return waves_; }

    /// By point, as `gains` is.
    [[nodiscard]] std::vector<FoldPair> folds(std::span<const Vec3f> deformed, std::span<const float> gains,
                                              const WrinkleResponse& response) const;

private:
    /// One of a point's waves is a node, numbered twice the point plus the family.
    struct Link {
        int node;
        float sign;
        float turn;    ///< the phase from this node to that one
        float weight;  ///< a node's sum to 1
    };

    void orient(int poses, const std::function<std::vector<Vec3f>(int)>& poseOf);
    [[nodiscard]] Ragged<Link> linkWaves() const;
    [[nodiscard]] std::vector<float> creases() const;
    void solvePhases(const Ragged<Link>& links);
    void fitVectors(const Ragged<Link>& links);
    void fadeSingularities();
    void planSpreading(const Ragged<Link>& links);
    [[nodiscard]] std::vector<float> compressions(std::span<const Vec3f> deformed) const;
    [[nodiscard]] float grainShare(int point, int family) const;
    [[nodiscard]] Mat3f deformation(int point, std::span<const Vec3f> deformed) const;

    TensionMesh tension_;
    std::vector<WrinkleSite> sites_;
    Ragged<int> neighbours_;
    std::vector<Vec2f> axes_;  ///< of each point's first wave, in its frame
    std::vector<WavePair> waves_;
    std::vector<float> habits_;   ///< by node, the most compression of any habitual pose
    std::vector<int> spreaders_;  ///< the nodes that share compression out
    Weights spreading_;           ///< one pass, by spreader
};

}  // namespace sinew
