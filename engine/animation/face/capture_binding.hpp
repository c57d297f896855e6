#pragma once

#include "engine/content/character.hpp"
#include "engine/formats/face_tracks/face_track.hpp"

namespace sinew {

/// Sends each column of a capture to the rig's shape of that name, or else to the action unit that it stands for.
class CaptureBinding {
public:
    CaptureBinding() = default;
    /// `shapes` may be empty.
    CaptureBinding(const FaceTrack& track, std::span<const Shape> shapes, bool mirrors);

    /// `weights` are by column.
    [[nodiscard]] FacePose pose(std::span<const float> weights) const;

private:
    std::vector<std::pair<int, UnitSide>> units_;  ///< with their columns
    std::vector<std::pair<int, int>> shapes_;      ///< likewise
    std::size_t shapeCount_ = 0;
};

}  // namespace sinew
