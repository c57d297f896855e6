/// Strands of hair in a character's bind pose, in metres.
#pragma once

#include <string>

#include "solvers/math.hpp"

namespace sinew {

struct Groom {
    struct Part {
        std::string name;
        int strands;
    };

    std::vector<Part> parts;    ///< as its file's objects divide the strands
    std::vector<int> sizes;     ///< by strand, its points
    std::vector<Vec3f> points;  ///< from each root to its tip
    std::vector<float> widths;  ///< by point
};

}  // namespace sinew
