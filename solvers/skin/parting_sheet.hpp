/// Where two cushions meet. Each pushes on a supple sheet in proportion to how far it reaches past it, and the sheet
/// bends until the pushes balance. Where the two do not overlap it passes between them, and presses on neither.
/// The energy is convex and has no memory, so the sheet follows the cushions without a jump, however deep they sink.
#pragma once

#include "solvers/simd/blocks.hpp"

namespace sinew {

/// A block of points, in a frame whose plane Z = 0 is a first guess at the sheet.
struct SidedPoints {
    Vec3fs position;
    Floats side;  ///< 1 if it belongs above the sheet, -1 if below, 0 in a spare lane
    Floats area;  ///< [m^2]
};

/// Heights along Z, as a quadratic B-spline over the part of the plane that the points come near.
class PartingSheet {
public:
    /// `cell` [m] is the size of the finest bend. It should be no finer than the points' spacing.
    void fit(std::span<const SidedPoints> points, float cell);

    struct Sample {
        Floats::Mask exists;  ///< there is nothing beyond the sheet's rim
        Floats height;
        Floats slopeX;
        Floats slopeY;
    };
    [[nodiscard]] Sample at(const Floats& x, const Floats& y) const {
        const Footprint footprint = footprintOf(x, y);
        if (!any(footprint.exists)) return {0, 0, 0, 0};
        const Mat3fs heights = heightsAround(footprint);
        const Vec3fs alongX = heights * weightsAt(footprint.y);
        return {footprint.exists, alongX.dot(weightsAt(footprint.x)), alongX.dot(slopesAt(footprint.x)) * (1 / cell_),
                (heights * slopesAt(footprint.y)).dot(weightsAt(footprint.x)) * (1 / cell_)};
    }

private:
    struct Footprint {
        Floats::Mask exists;
        Ints corner;  ///< the first of its 3 x 3 nodes
        Floats x, y;  ///< within its cell
    };
    struct Push {
        Footprint footprint;
        const SidedPoints* points;
        Floats::Mask isOn;
    };

    [[nodiscard]] static Vec3fs weightsAt(const Floats& t) {
        return {square(1 - t) * 0.5F, 0.5F + t * (1 - t), t * t * 0.5F};
    }
    [[nodiscard]] static Vec3fs slopesAt(const Floats& t) { return {t - 1, 1 - 2 * t, t}; }
    [[nodiscard]] Footprint footprintOf(const Floats& x, const Floats& y) const {
        const Eigen::Array2f first = first_.cast<float>();
        const Eigen::Array2f end = size_.cast<float>() - 2;
        const Floats u = x * (1 / cell_) - first.x();
        const Floats v = y * (1 / cell_) - first.y();
        const Floats::Mask exists = (u >= 0) & (v >= 0) & (u < end.x()) & (v < end.y());
        const Ints column = u.cast<int>() & exists;
        const Ints row = v.cast<int>() & exists;
        return {exists, row * size_.x() + column, u - column.cast<float>(), v - row.cast<float>()};
    }
    /// A column for each row of nodes.
    [[nodiscard]] Mat3fs heightsAround(const Footprint& footprint) const {
        const auto row = [&](int y) {
            return gatherFours([&](int lane) { return &heights_[footprint.corner[lane] + y * size_.x()]; }).xyz;
        };
        return {row(0), row(1), row(2)};
    }
    [[nodiscard]] int bandWidth() const { return 2 * size_.x() + 3; }
    void frame(std::span<const SidedPoints> points);
    void addSuppleness();
    void addPush(const Push& push, int lane);
    void solve();

    float cell_ = 1;
    Eigen::Array2i first_ = Eigen::Array2i::Zero();  ///< in cells from the origin
    Eigen::Array2i size_ = Eigen::Array2i::Zero();
    std::vector<float> heights_;
    // Scratch space:
    std::vector<Push> pushes_;
    std::vector<float> stiffness_;  ///< each node's column, from the diagonal down through the band
    std::vector<float> factor_;
    std::vector<float> forces_;
};

}  // namespace sinew
