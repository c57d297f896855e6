#include "engine/rigging/render_mesh_fit.hpp"

#include "engine/content/winding.hpp"
#include "engine/formats/character_reader.hpp"

namespace sinew {
namespace {

/// Hair or a cape lies far from the skin, and a shirt leaves skin bare. A limb in another pose does both, by about the
/// same area.
void requireSamePose(const Character& mesh, const Figure& figure) {
    constexpr double kLeastShare = 0.015;  // of the skin's area: a hand
    constexpr double kMostShare = 0.6;     // all four limbs
    const auto reach = static_cast<float>(0.06 * figure.size);
    const TriangleMesh& skin = figure.skin.mesh();
    const TriangleTree tree(mesh.surface);
    const std::vector<Vec3f> normals = areaNormals(skin.points, skin.triangles);
    double whole = 0;
    double bare = 0;
    for (int p = 0; p < count(normals); ++p) {
        const float area = normals[p].norm();
        whole += area;
        if (area > 0 && !tree.nearestWithin(skin.points[p], reach) && !tree.cast(skin.points[p], normals[p] / area))
            bare += area;
    }
    if (bare < kLeastShare * whole || bare > kMostShare * whole) return;

    const TriangleTree character(figure.character.surface);
    const std::vector<float> areas = pointAreas(mesh.surface.points, mesh.surface.triangles);
    double astray = 0;
    float farthest = 0;
    for (int p = 0; p < count(areas); ++p) {
        const float distance = std::abs(character.nearest(mesh.surface.points[p]).distance);
        astray += distance > reach ? areas[p] : 0;
        farthest = std::max(farthest, distance);
    }
    if (astray > bare / 2 && astray < 4 * bare)
        throw Error(
            "{}: parts of it lie up to {:.0f} mm from {}, and leave {:.0f}% of that skin bare, so it is in another "
            "pose. "
            "Export it in the character's bind pose.",
            mesh.source, 1e3 * farthest, figure.character.source, 100 * bare / whole);
}

}  // namespace

std::optional<Character> readRenderMesh(const Path& path, const Figure& figure) {
    if (path.empty()) return std::nullopt;
    Character mesh = readBeside(path, figure.character);
    faceOutward(mesh);
    requireSamePose(mesh, figure);
    return mesh;
}

}  // namespace sinew
