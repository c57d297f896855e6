/// The microstructure that a scene asks for, with its files read. The bake and the viewport share it.
#pragma once

#include <memory>

#include "engine/formats/image/image_reader.hpp"
#include "engine/scene/look_settings.hpp"
#include "solvers/detail/micro_filter.hpp"
#include "solvers/detail/tiled_map.hpp"

namespace sinew {

inline constexpr int kLargestTile = 8192;           ///< texels a side, of a height map that repeats
inline constexpr double kWholeNumberSpan = 256e-6;  ///< [m] from black to white, unless the user says otherwise

/// The fit for forehead skin if `path` is empty.
[[nodiscard]] MicroCurves readMicroCurves(const Path& path);

struct MicroLook {
    /// Takes from `previous` what the changes leave valid.
    MicroLook(const LookSettings& wanted, const LookFiles& wantedFiles, const MicroLook* previous = nullptr);

    [[nodiscard]] bool isGenerated() const { return files.height.empty(); }
    /// The side of one of the tile's texels [m].
    [[nodiscard]] double tileTexel() const { return tileSize / tile->levels()[0].width; }
    /// The texel that shows the effect well [m]: 20 microns with the forehead's curves.
    [[nodiscard]] double wantedTexel() const { return 0.75 * curves.widestSigma(); }
    [[nodiscard]] bool isTooCoarse(double texel) const { return texel > 1.5 * wantedTexel(); }

    LookSettings settings;
    LookFiles files;
    MicroCurves curves;
    SampleType heightType = SampleType::Half;
    std::shared_ptr<const TiledMap> tile;  ///< null if the heights lie on the UVs
    double tileSize = 0;                   ///< its width [m]
    double metresPerUnit = 0;              ///< of height
};

}  // namespace sinew
