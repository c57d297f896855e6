#pragma once

#include "engine/content/character.hpp"
#include "engine/formats/face_tracks/face_track.hpp"

namespace sinew {

/// In a file of curves, the columns of a pull on the lips: "lip_pull:0.25:x" and so on [m].
[[nodiscard]] std::string lipPullColumn(float along, int axis);
/// A shape's name as such a file has it, where it must not start a formula or hold a quote.
[[nodiscard]] std::string shapeColumn(std::string name);

/// Sends each column of a capture to the rig's shape of that name, or else to the action unit that it stands for.
class CaptureBinding {
public:
    CaptureBinding() = default;
    /// `shapes` may be empty. `shapesOfUnit` gives those that the rig's mapping drives.
    CaptureBinding(const FaceTrack& track, std::span<const Shape> shapes, bool mirrors,
                   const std::function<std::vector<int>(int unit)>& shapesOfUnit = {});

    /// `weights` are by column.
    [[nodiscard]] FacePose pose(std::span<const float> weights) const;

private:
    struct ShapeTarget {
        int column;
        int shape;
        float offset;  ///< curves include the weight at which the shape was saved
    };
    struct UnitTarget {
        int column;
        UnitSide unit;
        bool isBesideShapes;
    };
    struct PullTarget {
        int column;
        float along;
        int axis;
    };

    /// Returns whether the column is one of the head's angles or of the lip curve's.
    bool bindOther(int column, const std::string& name);

    std::vector<ShapeTarget> shapes_;
    std::vector<UnitTarget> units_;
    std::vector<PullTarget> pulls_;
    std::vector<std::pair<int, int>> sliders_;  ///< with their columns
    std::vector<std::pair<int, int>> angles_;   ///< likewise
    std::size_t shapeCount_ = 0;
    bool mirrors_ = false;
};

}  // namespace sinew
