#include "engine/formats/welder.hpp"

namespace sinew {
namespace {

bool deformAlike(const LooseVertex& a, const LooseVertex& b) {
    const auto sameInfluence = [](const Influence& x, const Influence& y) {
        return x.joint == y.joint && std::abs(x.weight - y.weight) < 1e-3F;
    };
    const auto sameMove = [](const auto& x, const auto& y) {
        return x.first == y.first && x.second.isApprox(y.second, 1e-3F);
    };
    return a.keyedNode == b.keyedNode && std::ranges::equal(a.influences, b.influences, sameInfluence) &&
           std::ranges::equal(a.shapeDeltas, b.shapeDeltas, sameMove);
}

}  // namespace

int Welder::surfacePoint(const LooseVertex& vertex) {
    const std::array place{vertex.position.x(), vertex.position.y(), vertex.position.z()};
    for (auto [at, end] = pointsAt_.equal_range(place); at != end; ++at)
        if (deformAlike(vertex, vertices_[at->second])) return at->second;
    const int point = count(vertices_);
    pointsAt_.emplace(place, point);
    vertices_.push_back(vertex);
    character_.surface.points.push_back(vertex.position);
    character_.weights.push(vertex.influences);
    for (const auto& [shape, move] : vertex.shapeDeltas) {
        character_.shapes[shape].points.push_back(point);
        character_.shapes[shape].deltas.push_back(move);
    }
    return point;
}

}  // namespace sinew
