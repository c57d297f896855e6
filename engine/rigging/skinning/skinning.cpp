#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {

std::vector<Influence> influencesByHeight(const Skeleton& skeleton, int lowest, std::span<const int> chain,
                                          double height, double blend) {
    std::vector<Influence> weights{{lowest, 1}};
    for (const int joint : chain) {
        const auto share = static_cast<float>(smoothstep(-blend, blend, height - skeleton[joint].position().y()));
        for (Influence& weight : weights) weight.weight *= 1 - share;
        weights.push_back({joint, share});
    }
    return tidyInfluences(weights);
}

std::vector<Influence> tidyInfluences(const std::vector<Influence>& influences) {
    std::vector<Influence> merged;
    for (const Influence& influence : influences) {
        const auto same = std::ranges::find(merged, influence.joint, &Influence::joint);
        if (same == merged.end())
            merged.push_back(influence);
        else
            same->weight += influence.weight;
    }
    std::erase_if(merged, [](const Influence& influence) { return influence.weight < 1e-4F; });
    float total = 0;
    for (const Influence& influence : merged) total += influence.weight;
    for (Influence& influence : merged) influence.weight /= total;
    std::ranges::stable_sort(merged, std::greater(), &Influence::weight);
    return merged;
}

}  // namespace sinew
