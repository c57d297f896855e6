/// The stage of cloth and hair. It needs only the body's finished frames, so it can run again over frames that are
/// kept.
#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/posing.hpp"
#include "solvers/garment/draper.hpp"

namespace sinew {

struct Wardrobe;

class GarmentSystem {
public:
    /// Steps on to `frame`, after a lead-in of its own if `leadsIn`, and moves the frame's loose points.
    void dress(const Model& model, const ShotSegment& segment, bool leadsIn, Frame& frame);
    /// For a frame that lies `share` of the way through the last step.
    void dressBetween(const Model& model, float share, Frame& frame) const;

private:
    struct Wearer : DrapeWearer {
        double time = 0;
    };

    [[nodiscard]] static Wearer wearerOf(const Model& model, std::span<const Vec3f> skin, std::span<const Rigid> joints,
                                         const Vec3& origin, double time);
    void leadIn(const Model& model, const ShotSegment& segment, const Frame& frame);
    /// `arrival` is as ShotSegment gives it.
    void stepTo(const Model& model, const Wearer& next, float arrival);
    /// From where guides carry the meshes of hair.
    void relaxHair(const Wardrobe& wardrobe, std::span<Vec3f> places);
    void findMoves(const Model& model, const Frame& frame);

    Draper draper_;
    std::optional<TriangleTree> proxy_;
    std::vector<Vec3f> hairStarts_;  ///< that the meshes of hair were last relaxed from
    double time_ = 0;                ///< that it has reached [s]
    /// Of the loose points and then the strands', from where the body alone puts them: before the last step, and after.
    std::array<std::vector<Vec3f>, 2> moves_;
};

}  // namespace sinew
