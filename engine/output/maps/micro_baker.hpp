/// Writes displacement, normal and roughness maps, whatever the tension comes from.
#pragma once

#include <map>

#include "engine/output/maps/micro_look.hpp"
#include "engine/output/maps/skin_cells.hpp"
#include "engine/output/maps/uv_layout.hpp"
#include "solvers/detail/slopes.hpp"

namespace sinew {

class MicroBaker {
public:
    /// `skin` gives only the size of texels. `usualSize` is a map's when the request and the heights have none.
    /// Throws if the maps cannot be made or written, and warns if they will not show what is wanted.
    MicroBaker(const MapRequest& request, MicroLook look, const SkinSource& skin, std::span<const int> tiles,
               const Eigen::Vector2i& usualSize, int firstFrame, int frameCount, MapFiles& files, Warn warn);

    /// For the frames to come. Only settings that take keys may differ from the first.
    void setKeyed(const LookSettings& settings) { look_.settings = settings; }

    /// `skinOf` gives a tile's tension, and adds it to the fingerprint.
    void write(int frame, const std::function<SkinSource(int tile, Fingerprint&)>& skinOf, const ShareDone& progress);

private:
    struct Tile {
        int number;
        TexelWindow window;
        TexelSizes sizes;
        Path height;  ///< empty if the heights repeat
        Path mask;
        std::map<int, Path> neighbours;  ///< of its heights
        Fingerprint inputs;
    };
    void addTile(int number, const SkinSource& skin, Eigen::Vector2i size);
    void warnIfCoarse() const;
    [[nodiscard]] std::unique_ptr<MapFile> open(const Path& pattern, int frame, const Tile& tile, ImageLayout layout,
                                                Fingerprint inputs);
    [[nodiscard]] SkinCells cellsOf(const Tile& tile, const SkinSource& skin, int cellSize) const;
    void repeatHeights(const TexelWindow& window, const Grid<float>& metresPerUv, double usualMetresPerUv);
    void writeFiltered(int frame, const Tile& tile, const SkinSource& skin, const Fingerprint& inputs,
                       const ShareDone& progress);
    void writePredictedRoughness(int frame, const Tile& tile, const SkinSource& skin, const Fingerprint& inputs,
                                 const ShareDone& progress);

    const MapRequest& request_;
    MicroLook look_;
    MapFiles& files_;
    Warn warn_;
    MicroFilter filter_;
    std::vector<Tile> tiles_;
    std::optional<SlopeGains> gains_;
    /// The static heights of each band, by tile and first row, kept for the frames to come.
    std::map<std::pair<int, int>, Grid<float>> keptHeights_;
    std::size_t keepingRoom_ = 0;  ///< [texels]
    bool hasClipped_ = false;
    MicroBand band_;
    Grid<float> filtered_;
};

}  // namespace sinew
