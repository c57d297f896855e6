/// The signed distance from points of skin to whichever muscle, tendon or bone lies nearest to them now.
#pragma once

#include <optional>

#include "solvers/geometry/distance_field.hpp"
#include "solvers/geometry/tube_contact.hpp"

namespace sinew {

/// The anatomy at rest, or in a pose.
struct AnatomyShapes {
    std::span<const TubeSection> sections;
    std::span<const TubeRange> tubes;
    std::span<const DistanceField> bones;
    std::span<const Rigid> placements;      ///< by bone; empty at rest
    std::span<const int> hiddenBones = {};  ///< that a new probe leaves out
    /// By muscle, for a new probe; or empty. Muscles with one number lie in one sleeve of fascia, with no cleft
    /// between.
    std::span<const int> compartments = {};
};

/// By point [m]; no more than the probe's reach.
struct AnatomyDistances {
    std::vector<float> toMuscle;
    std::vector<float> toBone;
    /// From 0 to 1: how nearly the point lies over the cleft between two compartments that stand side by side.
    std::vector<float> clefts;
    std::vector<int> sections;  ///< of the nearest muscle, or -1
};

/// The piece of a tube between two sections.
struct TubeElement {
    int section;  ///< its first
    int muscle, compartment;
    bool isFirst, isLast;  ///< of a run, whose ends are rounded
    bool isOfSheet;
};

class AnatomyProbe {
public:
    AnatomyProbe() = default;
    /// Lists what each block of points could come to lie on: all that is within `sliding` [m] of being nearest at rest,
    /// and is not across a gap, as an arm is from the trunk. Neighbours should lie together in `points`.
    /// `before`, if given, had the same arguments but for the muscles, and its lists are kept away from those that
    /// differ.
    AnatomyProbe(std::span<const Vec3f> points, std::span<const Vec3f> normals, const AnatomyShapes& rest, float reach,
                 float sliding, const AnatomyProbe* before = nullptr);

    void measure(std::span<const Vec3f> points, const AnatomyShapes& shapes, AnatomyDistances& distances) const;

private:
    /// Around each strand, before and after, of the muscles that `rest` has otherwise. Nothing if they are numbered
    /// anew.
    [[nodiscard]] std::optional<std::vector<Box3f>> changedBounds(const AnatomyShapes& rest) const;

    float reach_ = 0;
    std::vector<TubeSection> restSections_;
    std::vector<TubeRange> tubes_;
    Ragged<TubeElement> elements_;  ///< by block
    Ragged<int> bones_;
};

}  // namespace sinew
