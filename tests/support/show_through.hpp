/// Muscles that show through the skin.
#pragma once

#include "engine/runtime/measures.hpp"
#include "engine/runtime/model.hpp"

namespace sinew::test {

/// Adds, for each point of each muscle's mesh, how far it stands outside the skin.
inline void measureShowThrough(const Model& model, const Frame& frame, std::span<const std::vector<Vec3f>> meshes,
                               DepthTally& tally) {
    TriangleTree skin = model.surface->skin;
    skin.move(frame.shown());
    std::vector<std::vector<float>> heights(model.body->anatomy.muscles.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(heights); ++m) {
        for (const Vec3f& point : meshes[m])
            heights[m].push_back(skin.encloses(point) ? 0 : std::abs(skin.nearest(point).distance));
    }
    for (int m = 0; m < count(heights); ++m)
        for (const float height : heights[m]) tally.add(height, m, frame.number);
}

}  // namespace sinew::test
