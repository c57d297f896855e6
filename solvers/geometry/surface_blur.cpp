#include "solvers/geometry/surface_blur.hpp"

namespace sinew {
namespace {

constexpr float kWholeWeight = 65536;

/// x^n is the mean of T_k(x) over the distance k that a random walk of n steps covers, which is rarely far.
std::vector<float> chebyshevSeries(int passes) {
    constexpr int kFewestPasses = 12;
    constexpr double kDropped = 0.015;
    std::vector<float> series;
    double total = 0;
    for (int k = 0; passes >= kFewestPasses && total < 1 - kDropped; ++k) {
        const double logChance = std::lgamma(passes + 1) - std::lgamma((passes + k) / 2.0 + 1) -
                                 std::lgamma((passes - k) / 2.0 + 1) - passes * std::log(2.0);
        total += series.emplace_back((passes - k) % 2 == 0 ? static_cast<float>((k == 0 ? 1 : 2) * std::exp(logChance))
                                                           : 0.0F);
    }
    for (float& weight : series) weight /= static_cast<float>(total);
    return series;
}

}  // namespace

SurfaceBlur::SurfaceBlur(const TriangleMesh& mesh, float width, float leastEdges, const BendMetric& metric) {
    // A pass that gives a point's neighbours the share s of it, at a distance l, adds a variance of s l^2 / 2.
    constexpr float kMostShare = 0.85F;
    const Ragged<int> neighbours = pointNeighbours(count(mesh.points), mesh.triangles);
    std::vector<float> squares(mesh.points.size(), 1e-12F);
    for (int p = 0; p < count(squares); ++p)
        for (const int q : neighbours[p])
            squares[p] += metric.squaredLength(mesh.points, p, q) / static_cast<float>(neighbours[p].size());
    std::vector<float> sorted;
    for (int p = 0; p < count(squares); ++p)
        if (!neighbours[p].empty()) sorted.push_back(squares[p]);
    std::ranges::nth_element(sorted, sorted.begin() + count(sorted) / 2);
    const float usual = sorted.empty() ? 1 : std::max(sorted[sorted.size() / 2], width * width / 32);
    passes_ = static_cast<int>(std::ceil(2 * width * width / (kMostShare * usual)));
    series_ = chebyshevSeries(passes_);
    rows_.resize(squares.size());
    std::vector<Influence> row;
    for (int p = 0; p < count(squares); ++p) {
        const float variance = std::max(width * width / squares[p], leastEdges * leastEdges);  // in edges squared
        const float share =
            neighbours[p].empty() ? 0 : std::min(2 * variance / static_cast<float>(passes_), kMostShare);
        row.clear();
        float total = 0;
        for (const int q : neighbours[p]) {
            row.push_back({q, 1 / std::sqrt(metric.squaredLength(mesh.points, p, q) + 0.1F * squares[p])});
            total += row.back().weight;
        }
        rows_[p].others.fill(p);
        for (int k = 0, at = p; k < count(row); ++k) {
            if (k > 0 && k % kRowSize == 0) {
                at = rows_[at].more = count(rows_);
                rows_.emplace_back().others.fill(p);
            }
            rows_[at].others[k % kRowSize] = row[k].joint;
            rows_[at].weights[k % kRowSize] =
                static_cast<std::uint16_t>(std::lround(row[k].weight * share / total * kWholeWeight));
        }
    }
}

template <class T>
inline T SurfaceBlur::passAt(const std::vector<T>& values, int point) const {
    const T& own = values[point];
    T result = own;
    for (const Row* row = &rows_[point];; row = &rows_[row->more]) {
        const auto term = [&](int k) -> T {
            return static_cast<float>(row->weights[k]) * (values[row->others[k]] - own);
        };
        result += ((term(0) + term(1) + term(2)) + (term(3) + term(4) + term(5))) * (1 / kWholeWeight);
        if (row->more == 0) return result;
    }
}

template <class T>
void SurfaceBlur::apply(std::vector<T>& values, std::vector<T>& scratch) const {
    constexpr std::size_t kParallelPoints = 2000;
    scratch.resize(values.size());
    if (series_.empty()) {
        for (int pass = 0; pass < passes_; ++pass) {
#pragma omp parallel for if (values.size() > kParallelPoints)
            for (int p = 0; p < count(values); ++p) scratch[p] = passAt(values, p);
            values.swap(scratch);
        }
        return;
    }
    std::vector<T> sum = values;
    for (T& value : sum) value *= series_[0];
    for (int k = 1; k < count(series_); ++k) {
#pragma omp parallel for if (values.size() > kParallelPoints)
        for (int p = 0; p < count(values); ++p) {
            scratch[p] = k == 1 ? passAt(values, p) : T(2 * passAt(values, p) - scratch[p]);
            sum[p] += series_[k] * scratch[p];
        }
        values.swap(scratch);
    }
    values.swap(sum);
}

template void SurfaceBlur::apply(std::vector<float>&, std::vector<float>&) const;
template void SurfaceBlur::apply(std::vector<Vec2f>&, std::vector<Vec2f>&) const;
template void SurfaceBlur::apply(std::vector<Vec3f>&, std::vector<Vec3f>&) const;

}  // namespace sinew
