/// Tension as an image: floats that hold both ratios and the axis, or bytes that hold the ratio farther from 1.
#pragma once

#include "engine/output/maps/map_files.hpp"
#include "engine/output/maps/uv_layout.hpp"

namespace sinew {

/// One frame of `request.tension`, if that names anything. `inputs` stands for the layout and the strains.
void writeTensionImages(MapFiles& files, const MapRequest& request, int frame, const UvLayout& layout,
                        std::span<const CornerStrains> strains, const Fingerprint& inputs, const ShareDone& progress);

/// Strains whose X is along U and whose Y is along V.
class TensionImage {
public:
    /// Of a large image it keeps only some rows and columns, but at least this many.
    TensionImage(const Path& path, int columns, int rows);

    /// `place` runs from (0, 0) at the top left corner to (1, 1). It is the tensors that are interpolated.
    [[nodiscard]] Strain at(const Vec2& place) const;

private:
    Grid<Strain> strains_;
    Vec2 scale_;  ///< from a place to strains_
    Vec2 offset_;
};

/// `strain` with its ratios kept, and its axis taken through `change`, which may skew.
[[nodiscard]] Strain withAxisThrough(const Strain& strain, const Mat2f& change);

}  // namespace sinew
