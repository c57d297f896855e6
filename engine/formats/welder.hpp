/// Joins the vertices of a file's meshes into the points of a character's surface.
#pragma once

#include <map>
#include <set>

#include "engine/content/character.hpp"

namespace sinew {

struct LooseVertex {
    Vec3f position = Vec3f::Zero();
    std::vector<Influence> influences;               ///< by rising joint
    std::vector<std::pair<int, Vec3f>> shapeDeltas;  ///< by rising shape; those that never move it are left out
    int keyedNode = -1;                              ///< that of its mesh, if that has a motion of its own
    int mesh = 0;
};

/// Places where meshes only touch, and are not to be joined.
using Tacks = std::set<std::array<float, 3>>;

/// Of a character that was welded without any. Meshes are sewn along a good part of a border. A few points that a hem
/// shares with another mesh, as a shirt's with the shorts under it, are chance.
[[nodiscard]] Tacks findTacks(const Character& character);

/// Vertices become one point only if they agree in position, weights and shapes, so closed lips stay apart.
class Welder {
public:
    Welder(Character& character, Tacks tacks) : character_(character), tacks_(std::move(tacks)) {}

    [[nodiscard]] int surfacePoint(const LooseVertex& vertex);

private:
    Character& character_;
    Tacks tacks_;
    std::multimap<std::array<float, 3>, int> pointsAt_;
    std::vector<LooseVertex> vertices_;
};

}  // namespace sinew
