/// A height map that repeats, laid over UV space at any scale. shaders/pores.glsl does the same on the GPU.
#pragma once

#include "solvers/detail/tension_map.hpp"

namespace sinew {

class TiledMap {
public:
    /// A map that `shuffles` shows no repeat: it is cut into wavy patches of half its width, each from a place of its
    /// own, which overlap at their edges. It must be square.
    TiledMap(Grid<float> heights, bool shuffles);

    /// Writes the window's texels to `out`, on one thread. `tilesPerUv` is the number of repeats along U.
    void sample(const TexelWindow& window, double tilesPerUv, float* out, int stride) const;

    /// Each level has half the texels a side of the one before, down to one.
    [[nodiscard]] const std::vector<Grid<float>>& levels() const { return levels_; }
    [[nodiscard]] bool shuffles() const { return shuffles_; }

private:
    std::vector<Grid<float>> levels_;
    bool shuffles_;
};

[[nodiscard]] inline int wrapped(int i, int period) { return (i % period + period) % period; }

}  // namespace sinew
