/// Joins the separate vertices that importers deliver into a character's points.
#pragma once

#include <map>

#include "engine/content/character.hpp"

namespace sinew {

struct LooseVertex {
    Vec3f position = Vec3f::Zero();
    std::vector<Influence> influences;               ///< by rising joint
    std::vector<std::pair<int, Vec3f>> shapeDeltas;  ///< by rising shape; zero moves are left out
};

/// Vertices become one point only if they agree in position, weights and shapes, so closed lips stay apart.
class Welder {
public:
    explicit Welder(Character& character) : character_(character) {}

    void beginMesh(std::string name);
    /// The vertex's point in the current mesh.
    [[nodiscard]] int addPoint(const LooseVertex& vertex);
    [[nodiscard]] int addUv(const Vec2f& uv);
    [[nodiscard]] int shapeNamed(const std::string& name);

private:
    [[nodiscard]] int surfacePoint(const LooseVertex& vertex);

    Character& character_;
    std::multimap<std::array<float, 3>, int> pointsAt_;
    std::vector<LooseVertex> vertices_;
    std::map<int, int> meshPoints_;
    std::map<std::array<float, 2>, int> meshUvs_;
};

}  // namespace sinew
