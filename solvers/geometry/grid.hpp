#pragma once

#include <cstddef>
#include <vector>

namespace sinew {

/// A two-dimensional array. As a picture, row 0 is the top.
template <class T>
struct Grid {
    int width = 0;
    int height = 0;
    std::vector<T> cells;

    Grid() = default;
    Grid(int columns, int rows, const T& fill = T())
        : width(columns), height(rows), cells(static_cast<std::size_t>(columns) * rows, fill) {}

    /// Keeps the memory, and leaves the contents unspecified.
    void reshape(int columns, int rows) {
        width = columns;
        height = rows;
        cells.resize(static_cast<std::size_t>(columns) * rows);
    }

    [[nodiscard]] T& at(int x, int y) { return cells[static_cast<std::size_t>(y) * width + x]; }
    [[nodiscard]] const T& at(int x, int y) const { return cells[static_cast<std::size_t>(y) * width + x]; }
};

}  // namespace sinew
