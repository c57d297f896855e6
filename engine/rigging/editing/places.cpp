#include "engine/rigging/editing/places.hpp"

namespace sinew {

Vec3 mirroredPoint(const Figure& figure, const Vec3& point) {
    const Skeleton& skeleton = figure.character.skeleton;
    const bool isHumanoid = figure.tetrapod.isComplete();
    const Vec3 left = isHumanoid ? bodyFrame(skeleton, figure.tetrapod) * Vec3::UnitX() : Vec3::UnitX();
    const Vec3 centre = isHumanoid ? midpoint(skeleton, figure.tetrapod.legs, &Limb::upper)
                                   : Vec3(boundsOf(figure.character.surface.points).center().cast<double>());
    return point - 2 * left.dot(point - centre) * left;
}

std::array<double, 3> sceneNumbers(const Figure& figure, const Vec3& vector) {
    const Vec3 own = figure.character.space.toFile(vector);
    return {own.x(), own.y(), own.z()};
}

}  // namespace sinew
