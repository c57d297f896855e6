#include "solvers/skin/parting_sheet.hpp"

namespace sinew {
namespace {

/// Adds `stiffness` times the square of a weighted sum of heights. `nodes` rise.
template <std::size_t Size>
void addSquare(const std::array<int, Size>& nodes, const std::array<float, Size>& weights, float stiffness, int width,
               std::span<float> band) {
    for (std::size_t a = 0; a < Size; ++a)
        for (std::size_t b = a; b < Size; ++b)
            band[nodes[a] * width + nodes[b] - nodes[a]] += stiffness * weights[a] * weights[b];
}

}  // namespace

void PartingSheet::frame(std::span<const SidedPoints> points) {
    constexpr float kMostCells = 16;  // each way from the origin
    Eigen::AlignedBox2f near;
    for (const SidedPoints& some : points) {
        const auto& [position, side, area] = some;
        const Floats farthest = max(max(abs(position.x), abs(position.y)), abs(position.z));
        const Floats::Mask isNear = (side != 0) & (side * position.z < cell_ / 2) & (farthest < kMostCells * cell_);
        forEachSet(isNear, [&](int lane) { near.extend(Vec2f(some.position[lane].head<2>()) / cell_); });
    }
    size_.setZero();
    if (near.isEmpty()) return;
    first_ = (near.min().array() - 0.5F).floor().cast<int>();
    size_ = (near.max().array() + 0.5F).floor().cast<int>() - first_ + 3;
}

/// The sheet's own stiffness, against that of a cushion over one cell.
void PartingSheet::addSuppleness() {
    constexpr float kBending = 0.5F;
    constexpr float kTension = 0.05F;
    constexpr float kLoyalty = 0.002F;  // to the first guess
    for (int node = 0; node < size_.prod(); ++node) {
        addSquare<1>({node}, {1}, kLoyalty, bandWidth(), stiffness_);
        for (const auto& [stride, left] :
             {std::pair{1, size_.x() - node % size_.x()}, {size_.x(), size_.y() - node / size_.x()}}) {
            if (left > 1) addSquare<2>({node, node + stride}, {1, -1}, kTension, bandWidth(), stiffness_);
            if (left > 2)
                addSquare<3>({node, node + stride, node + 2 * stride}, {1, -2, 1}, kBending, bandWidth(), stiffness_);
        }
    }
}

/// Or takes it away, if it is off.
void PartingSheet::addPush(const Push& push, int lane) {
    const Vec3f alongX = weightsAt(push.footprint.x)[lane];
    const Vec3f alongY = weightsAt(push.footprint.y)[lane];
    const float share = (push.isOn[lane] != 0 ? 1.0F : -1.0F) * push.points->area[lane] / (cell_ * cell_);
    std::array<int, 9> nodes{};
    std::array<float, 9> weights{};
    for (int k = 0; k < 9; ++k) {
        nodes[k] = push.footprint.corner[lane] + k / 3 * size_.x() + k % 3;
        weights[k] = alongX[k % 3] * alongY[k / 3];
        forces_[nodes[k]] += share * weights[k] * push.points->position.z[lane];
    }
    addSquare(nodes, weights, share, bandWidth(), stiffness_);
}

/// By an LDL^T factor, a column at a time. Each column is padded with zeros, so that whole blocks of it can be taken.
void PartingSheet::solve() {
    const int width = bandWidth();
    const int size = size_.prod();
    const int stride = (blocksFor(width) + 1) * kBlock;
    factor_.assign(static_cast<std::size_t>(size) * stride, 0);
    heights_ = forces_;
    heights_.resize(size + width);
    for (int j = 0; j < size; ++j) {
        float* column = &factor_[j * stride];
        std::copy_n(&stiffness_[j * width], width, column);
        for (int k = std::min(j, width - 1); k > 0; --k) {
            const float* earlier = &factor_[(j - k) * stride];
            const float factor = earlier[k] * earlier[0];
            for (int i = 0; i < width - k; i += kBlock)
                (Floats::load(column + i) - factor * Floats::load(earlier + k + i)).store(column + i);
            heights_[j] -= factor * heights_[j - k];
        }
        column[0] = 1 / column[0];
    }
    for (int j = size - 1; j >= 0; --j) {
        for (int k = width - 1; k > 0; --k) heights_[j] -= factor_[j * stride + k] * heights_[j + k];
        heights_[j] *= factor_[j * stride];
    }
}

void PartingSheet::fit(std::span<const SidedPoints> points, float cell) {
    constexpr int kMostIterations = 16;
    cell_ = cell;
    inlined([&] {
        frame(points);
        forces_.assign(size_.prod(), 0);
        heights_.assign(size_.prod() + 1, 0);  // a gather reads one float past its row
        stiffness_.assign(forces_.size() * bandWidth(), 0);
        addSuppleness();
        pushes_.clear();
        for (const SidedPoints& some : points)
            if (const Footprint footprint = footprintOf(some.position.x, some.position.y); any(footprint.exists))
                pushes_.push_back({footprint, &some, 0});
        // Newton's method on a sum of one-sided squares is done once the same points push twice running.
        for (int iteration = 0; iteration < kMostIterations; ++iteration) {
            bool hasChanged = false;
            for (Push& push : pushes_) {
                const Footprint& footprint = push.footprint;
                const Floats height = (heightsAround(footprint) * weightsAt(footprint.y)).dot(weightsAt(footprint.x));
                const Floats::Mask isOn =
                    footprint.exists & (push.points->side * (push.points->position.z - height) < 0);
                const Floats::Mask changes = isOn != push.isOn;
                if (!any(changes)) continue;
                push.isOn = isOn;
                hasChanged = true;
                forEachSet(changes, [&](int lane) { addPush(push, lane); });
            }
            if (!hasChanged) break;
            solve();
        }
    });
}

}  // namespace sinew
