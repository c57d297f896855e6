/// Keys on a whole translation, rotation, scale or list of weights, as glTF has them (its specification, appendix C).
#pragma once

#include "engine/content/asset.hpp"

namespace sinew {

struct KeyTrack {
    enum class Path { Translation, Rotation, Scale, ShapeWeights };
    enum class Interpolation { Step, Linear, CubicSpline };

    Path path = Path::Translation;
    Interpolation interpolation = Interpolation::Linear;
    int target = 0;             ///< a node, or the first of the weights' channels
    int width = 3;              ///< numbers in a value; a rotation is x, y, z, w
    std::vector<double> times;  ///< rising, and never empty [s]
    std::vector<float> values;  ///< by key; for a spline, its in-tangent, its value and its out-tangent

    void evaluate(double time, AssetPose& pose) const;
};

/// It runs from time 0 to the last key. Baked keys that start one frame later, as frame 1, start the take.
[[nodiscard]] AssetTake takeOfTracks(std::string name, std::vector<KeyTrack> tracks);

}  // namespace sinew
