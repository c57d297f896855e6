#include "solvers/garment/point_tree.hpp"

namespace sinew {
namespace {

constexpr float kPastAll = 1e18F;  // [m]

SINEW_INLINE Vec3f leastOf(const Vec3fs& points) { return {points.x.least(), points.y.least(), points.z.least()}; }

}  // namespace

void sortForPointTree(std::span<int> indices, std::span<const Vec3f> places, std::span<const Vec3f> normals) {
    // Surfaces that face each other, as two thighs do, will part.
    const float apart = 0.015F * boundsOf(places).sizes().maxCoeff();
    std::vector<Vec3f> keys(places.size());
    for (const int i : indices) keys[i] = places[i] - apart * normals[i];
    int run = 1;
    while (run < count(indices)) run *= kBlock;
    for (; run > kBlock; run /= kBlock)
        for (int first = 0; first < count(indices); first += run)
            sortInSpace(indices.subspan(first, std::min(run, count(indices) - first)), keys, run / kBlock);
}

Box3f regionAround(std::span<const Vec3fs> points, float margin) {
    Vec3fs low{kPastAll, kPastAll, kPastAll};
    Vec3fs high = -low;
    for (const Vec3fs& block : points) {
        low = low.cwiseMin(block);
        high = high.cwiseMax(block);
    }
    return {leastOf(low) - Vec3f::Constant(margin), Vec3f::Constant(margin) - leastOf(-high)};
}

void PointTree::fit(std::span<const Vec3fs> points, std::span<const Floats> radii) {
    if (levels_.empty() || levels_[0].size() != points.size()) {
        levels_.assign(1, std::vector<Boxes>(points.size()));
        while (levels_.back().size() > 1)
            levels_.emplace_back(blocksFor(count(levels_.back())),
                                 Boxes{{kPastAll, kPastAll, kPastAll}, {-kPastAll, -kPastAll, -kPastAll}});
    }
    inlined([&] {
        for (int b = 0; b < count(points); ++b) {
            const Vec3fs reach{radii[b], radii[b], radii[b]};
            levels_[0][b] = {points[b] - reach, points[b] + reach};
        }
        for (int level = 1; level < count(levels_); ++level) {
            for (int b = 0; const Boxes& boxes : levels_[level - 1]) {
                Boxes& parent = levels_[level][b / kBlock];
                parent.lows.set(b % kBlock, leastOf(boxes.lows));
                parent.highs.set(b++ % kBlock, -leastOf(-boxes.highs));
            }
        }
    });
}

[[gnu::flatten]] std::span<const int> PointTree::findNear(const Vec3fs& places, const Floats& radii) const {
    static thread_local std::vector<int> list;
    list.resize(std::max(list.size(), (kBlock + 2) * levels_[0].size() + levels_.size()));
    // Each level's finds are listed after those of the level above.
    int* first = list.data();
    int* end = first;
    if (!levels_[0].empty()) *end++ = 0;
    const Floats out = select(radii < 0, -kPastAll, radii);
    const Vec3fs low = Vec3fs::all(leastOf(places - Vec3fs{out, out, out}));
    const Vec3fs high = Vec3fs::all(-leastOf(-places - Vec3fs{out, out, out}));
    for (int level = count(levels_) - 1; level >= 0; --level) {
        const Boxes* boxes = levels_[level].data();
        for (const int* above = end; first < above; ++first) {
            const int block = *first;
            const Vec3fs gaps = (boxes[block].lows - high).cwiseMax(low - boxes[block].highs);
            for (unsigned bits = bitsOf(max(max(gaps.x, gaps.y), gaps.z) <= 0); bits != 0; bits &= bits - 1)
                *end++ = block * kBlock + std::countr_zero(bits);
        }
    }
    return {first, end};
}

}  // namespace sinew
