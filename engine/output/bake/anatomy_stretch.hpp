/// Joints are rigid to the simulation. This gives bones and muscles the scale that the motion has given the skin.
#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

class AnatomyStretch {
public:
    /// `time` is the frame's, as in Model::timeOf().
    AnatomyStretch(const Model& model, const Frame& frame, double time);

    /// From the bind pose to the frame.
    [[nodiscard]] Affine bonePlacement(int bone) const;
    /// The frame's, as they are drawn and exported.
    [[nodiscard]] std::vector<TubeSection> sections() const;
    /// The factor by which scale changes a muscle's volume.
    [[nodiscard]] double volumeGain(int muscle) const;

private:
    [[nodiscard]] const Affine& stretchOf(int deformJoint) const;
    [[nodiscard]] Affine blend(std::span<const Influence> influences) const;
    void stretchStrand(const Strand& strand, std::span<const TubeSection> rest, std::span<TubeSection> sections) const;

    const Model& model_;
    const Frame& frame_;
    std::vector<Affine> joints_;  ///< as Motion::stretches() gives them
};

}  // namespace sinew
