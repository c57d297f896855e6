/// The inner loop of the microstructure filter, compiled for each instruction set and chosen at run time.
#pragma once

#include <span>

namespace sinew {

/// A pair of texels, at plus and minus `offset` from the centre.
struct MicroTap {
    int offset;
    float weight;
};

/// For a rectangle whose sides are multiples of 4: out = centre + sum of weight (ahead + behind - 2 centre).
/// In that form a flat map stays exactly flat.
void applyMicroTaps(std::span<const MicroTap> taps, const float* source, int sourceStride, float* out, int outStride,
                    int columns, int rows);

}  // namespace sinew
