/// A muscle as it lies in the bind pose, whatever it was made from.
#pragma once

#include "engine/rigging/figure/figure.hpp"
#include "solvers/muscle/rest_muscle.hpp"

namespace sinew {

inline constexpr int kBeamNodes = 13;
inline constexpr int kSheetRows = 9;
static_assert(std::max(kBeamNodes, kSheetRows) <= kMostPathNodes);

struct LayoutNode {
    Vec3 position = Vec3::Zero();
    Vec3 wideAxis = Vec3::Zero();  ///< a slender muscle's; a sheet's follows from its fibres
    Vec2 radii = Vec2::Zero();     ///< wide and narrow half-widths; in a sheet both are half the thickness [m]
    double belly = 1;              ///< 0 in a tendon
    std::vector<Influence> influences;
};
using Fibre = std::vector<LayoutNode>;

struct MuscleLayout {
    std::string name;
    std::vector<Fibre> fibres;  ///< one makes a beam; more, all of one size, make a sheet
    std::string synergy = {};   ///< muscles that name the same one share part of their drive
    /// Those that a capsule or a fascia holds in their places on the joints that they cross.
    std::vector<int> boundFibres = {};
    /// The fractions of a broad, slender muscle's length between which tendon covers the face that it turns to the
    /// skin.
    Vec2 aponeurosis = Vec2::Zero();
    /// By node of a slender muscle, then by point of its ring: its surface's reach over the ellipse's, whose area it
    /// keeps. Empty if it is elliptical.
    std::vector<float> profile = {};
};

/// On a tetrapod only the limbs' joints are pivots: the spine bends too little to fold a path.
[[nodiscard]] JointSpan jointSpanOf(const Figure& figure, const Fibre& fibre);

/// For each node, how loose it is of its bones, as MusclePath takes it: loose near a joint that the fibre crosses, over
/// a length that grows with its distance from that joint.
[[nodiscard]] std::vector<double> loosenessOf(const Figure& figure, const JointSpan& span, double loosest,
                                              std::span<const BeamNode> nodes, std::span<const Vec3> jointPositions);

/// The most looseness in that one of a muscle's `fibres`.
[[nodiscard]] double loosestOf(int fibre, int fibres, std::span<const int> boundFibres);

/// Evens out the change from one bone's influence to the next along the loose nodes.
void smoothInfluences(std::span<const double> looseness, bool isOfSheet, Fibre& fibre);

/// Positions, with frames along the fibre and its wide axes.
[[nodiscard]] std::vector<BeamNode> framesOf(const Fibre& fibre);

[[nodiscard]] std::vector<TubeSection> sectionsOf(const Fibre& fibre);

/// Moves the muscle inward, and thins it where that is not enough, until it lies `margin` under the skin.
void keepUnderSkin(const TriangleTree& skin, double margin, MuscleLayout& layout);

}  // namespace sinew
