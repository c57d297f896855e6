/// What to bake; docs/maps.md gives the files' channels.
#pragma once

#include <functional>
#include <optional>

#include "engine/core/error.hpp"
#include "engine/formats/image/image_writer.hpp"
#include "solvers/detail/micro_filter.hpp"

namespace sinew {

using UvRegion = Eigen::AlignedBox2d;

/// U0,V0,U1,V1, or nothing for no text. Throws an Error that names --map-region.
[[nodiscard]] std::optional<UvRegion> parseRegion(const std::string& text);

/// Something that does what filterMicrostructure() does.
using MicroFilter = std::function<void(const MicroCurves&, const MicroBand&, Grid<float>&)>;

inline constexpr int kLargestMap = 16384;
/// Over this many texels a side, heights are by default stored small and not exactly.
inline constexpr int kLargestExactMap = 4096;

struct MapRequest {
    Path tension;  ///< patterns; empty for none
    Path micro;
    int size = 1024;
    std::optional<UvRegion> region;  ///< else whole UV tiles
    Path normal = {};
    Path roughness = {};
    Path detail = {};
    bool sizeIsDefault = false;                   ///< so that micro maps may take the size of their input
    std::vector<std::string> meshes = {};         ///< or materials, with * for any text; empty for all
    std::optional<Compression> compression = {};  ///< else ZIP; for heights in an EXR none, or PIZ if it is large
    std::optional<PixelFormat> depth = {};  ///< of heights in an EXR; else half if it is large, or what loses nothing
    bool isTiled = false;                   ///< EXRs have tiles and mip levels
    MicroQuality quality = MicroQuality::Standard;
    bool force = false;                            ///< bakes again what is finished
    std::function<MicroFilter()> makeFilter = {};  ///< empty for the CPU's; called on the thread that bakes

    [[nodiscard]] bool wantsMicro() const { return !micro.empty() || !normal.empty() || !roughness.empty(); }
    [[nodiscard]] bool isEmpty() const { return tension.empty() && detail.empty() && !wantsMicro(); }
};

/// Told the share of some work that is done. It throws to stop the work.
using ShareDone = std::function<void(double)>;

class MapsStopped : public Error {
public:
    MapsStopped() : Error("cancelled. Finished maps are kept; run the same bake again to carry on.") {}
};

}  // namespace sinew
