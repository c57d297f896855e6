#include "engine/formats/groom_reader.hpp"

#include <numeric>

#include "engine/formats/cache/alembic_scene.hpp"

namespace sinew {

Groom readGroom(const Path& path, const Character& character) {
    constexpr float kUsualWidth = 1e-4F;  // [m]
    if (extensionOf(path) != ".abc") throw Error("{}: is not a groom. Give Alembic curves, in a .abc.", path.string());
    const AlembicScene scene(path);
    const std::vector<Eigen::Affine3d> world = scene.worldTransforms(scene.times()[0]);
    const Box3f bounds = boundsOf(character.surface.points);
    Groom groom;
    for (const AlembicScene::Mesh& curves : scene.curves) {
        const std::string name = scene.nameOf(curves);
        if (count(groom.points) + scene.pointCount(curves, 0) > kMostGroomPoints)
            throw Error("{}: has over {} points of hair. Export its guides, or fewer strands.", path.string(),
                        kMostGroomPoints);
        const std::vector<Vec3f> points = scene.restPoints(curves);
        const std::vector<int> sizes = scene.facesOf(curves.faceSizes);
        const std::vector<float> widths = scene.widthsOf(curves);
        if (std::ranges::any_of(sizes, [](int size) { return size < 2; }) ||
            std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}) != count(points))
            throw Error("{}: the curves of \"{}\" do not fit its points. Export it again.", path.string(), name);
        for (int p = 0, strand = 0, end = 0; p < count(points); ++p) {
            if (p == end) end += sizes[strand++];
            const Vec3f& point = groom.points.emplace_back(
                character.space.fromFile(world[curves.node] * points[p].cast<double>()).cast<float>());
            if (!point.allFinite() || bounds.exteriorDistance(point) > bounds.diagonal().norm())
                throw Error("{}: \"{}\" lies far from {}. Export it in that character's bind pose, place and units.",
                            path.string(), name, character.source);
            const float width = widths.empty() ? 0
                                               : widths[widths.size() == points.size()  ? p
                                                        : widths.size() == sizes.size() ? strand - 1
                                                                                        : 0];
            groom.widths.push_back(std::isfinite(width) && width > 0
                                       ? width * static_cast<float>(character.space.metresPerUnit)
                                       : kUsualWidth);
        }
        groom.sizes.insert(groom.sizes.end(), sizes.begin(), sizes.end());
        if (!sizes.empty()) groom.parts.push_back({name, count(sizes)});
    }
    if (groom.sizes.empty()) throw Error("{}: holds no curves. Export the hair as Alembic curves.", path.string());
    return groom;
}

}  // namespace sinew
