/// Joins the vertices of a file's meshes into the points of a character's surface.
#pragma once

#include <map>

#include "engine/content/character.hpp"

namespace sinew {

struct LooseVertex {
    Vec3f position = Vec3f::Zero();
    std::vector<Influence> influences;               ///< by rising joint
    std::vector<std::pair<int, Vec3f>> shapeDeltas;  ///< by rising shape; those that never move it are left out
    int keyedNode = -1;                              ///< that of its mesh, if that has a motion of its own
};

/// Vertices become one point only if they agree in position, weights and shapes, so closed lips stay apart.
class Welder {
public:
    explicit Welder(Character& character) : character_(character) {}

    [[nodiscard]] int surfacePoint(const LooseVertex& vertex);

private:
    Character& character_;
    std::multimap<std::array<float, 3>, int> pointsAt_;
    std::vector<LooseVertex> vertices_;
};

}  // namespace sinew
