/// Joints' scale, laid over a motion that has only their rotations and translations.
#pragma once

#include "engine/animation/motion.hpp"
#include "engine/content/character.hpp"

namespace sinew {

struct StretchKeys {
    double keyTime = 1;  ///< [s]
    /// By joint and key, in the axes of the bind pose. A joint with no keys is stretched with its parent, and one with
    /// a single key keeps that.
    std::vector<std::vector<Mat3>> joints = {};
    double scale = 1;  ///< of the whole figure, as in Motion
};

[[nodiscard]] std::shared_ptr<const Motion> stretchedMotion(std::shared_ptr<const Motion> rigid,
                                                            const Character& character, StretchKeys keys);

}  // namespace sinew
