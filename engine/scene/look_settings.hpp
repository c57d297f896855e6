#pragma once

#include <filesystem>

#include "engine/scene/param.hpp"

namespace sinew {

/// The settings that change how a frame is drawn or baked, in SI. Only wrinkles on a dense mesh change the frame.
struct LookSettings {
    double microStrength, microTileSize, microHeightScale, microRoughness;
    double wrinkleStrength, wrinkleAge;
    double displacementScale;

    bool operator==(const LookSettings&) const = default;
};

/// Likewise the files, each of which may be empty. An image's name may hold <UDIM>.
struct LookFiles {
    std::filesystem::path height;        ///< the static microstructure, in place of the generated one
    std::filesystem::path mask;          ///< multiplies its strength
    std::filesystem::path curves;        ///< its alpha and sigma
    std::filesystem::path colour;        ///< the skin's, in place of the character's own texture
    std::filesystem::path normal;        ///< likewise, in tangent space
    std::filesystem::path displacement;  ///< likewise, as heights
    std::filesystem::path compressed;    ///< heights that compression brings in, in place of the generated wrinkles
    std::filesystem::path stretched;     ///< and those that stretch does

    bool operator==(const LookFiles&) const = default;
};

[[nodiscard]] std::span<const Param<LookSettings>> lookParams();

}  // namespace sinew
