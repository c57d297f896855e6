#pragma once

#include <deque>

#include "engine/formats/image/image_reader.hpp"
#include "engine/output/maps/map_request.hpp"
#include "solvers/detail/tension_map.hpp"

namespace sinew {

/// Resamples an image's red or grey channel band by band, holding only the rows in use. Texels that line up with the
/// image's are copied exactly, and its edges are extended outwards.
class ImageSampler {
public:
    /// The image covers `region`.
    ImageSampler(const Path& path, const UvRegion& region) : image_(openImageReader(path)), region_(region) {}

    /// Each window must have the columns of the one before, and start no higher. `out` is its size.
    void sample(const TexelWindow& window, Grid<float>& out);

private:
    /// The pixels of one row or column that make a texel.
    struct Footprint {
        int first;
        std::vector<float> weights;

        /// `centre` and `step` are in pixels, of which there are `size`.
        Footprint(double centre, double step, int size);
        [[nodiscard]] int end() const { return first + count(weights); }
    };
    void holdRows(int first, int end);

    std::unique_ptr<ImageReader> image_;
    UvRegion region_;
    std::vector<Footprint> columns_;
    std::vector<int> copiedColumns_;       ///< in their place, if each is one pixel
    std::deque<std::vector<float>> rows_;  ///< already resampled along their length
    int endRow_ = 0;                       ///< of those in the image
    Grid<float> pixels_;
};

}  // namespace sinew
