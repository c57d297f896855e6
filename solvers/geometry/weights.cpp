#include "solvers/geometry/weights.hpp"

namespace sinew {

Weights meansOver(const Weights& interpolation, std::span<const float> areas, int sourceCount) {
    std::vector<std::vector<Influence>> rows(sourceCount);
    for (int p = 0; p < interpolation.size(); ++p)
        for (const auto& [source, weight] : interpolation[p]) rows[source].push_back({p, weight * areas[p] + 1e-20F});
    for (std::vector<Influence>& row : rows) {
        float total = 0;
        for (const Influence& each : row) total += each.weight;
        for (Influence& each : row) each.weight /= total;
    }
    return Weights(rows);
}

}  // namespace sinew
