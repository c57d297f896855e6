#include "engine/formats/alembic_character.hpp"

#include "engine/content/asset.hpp"
#include "engine/formats/cache/alembic_scene.hpp"

namespace sinew {
namespace {

std::vector<int> materialsByFace(const AlembicScene& scene, const AlembicScene::Mesh& mesh, int faceCount,
                                 std::vector<Material>& materials) {
    std::vector<int> byFace(faceCount, 0);
    for (const auto& [name, faces] : mesh.faceSets) {
        const auto material = static_cast<int>(std::ranges::find(materials, name, &Material::name) - materials.begin());
        if (material == count(materials)) materials.push_back({name, Vec3f::Ones()});
        for (const int face : scene.facesOf(faces))
            if (face >= 0 && face < faceCount) byFace[face] = material;
    }
    return byFace;
}

/// Lines and lone points are left out.
void addFaces(const Polygons& polygons, std::span<const int> materials, Mesh& mesh) {
    std::vector<int> corners;
    for (int face = 0, first = 0; face < count(materials); first += polygons.faceSizes[face++]) {
        if (polygons.faceSizes[face] < 3) continue;
        mesh.polygons.faceSizes.push_back(polygons.faceSizes[face]);
        mesh.faceMaterials.push_back(materials[face]);
        for (int corner = first; corner < first + polygons.faceSizes[face]; ++corner) corners.push_back(corner);
    }
    const auto kept = [&](const std::vector<int>& byCorner) {
        std::vector<int> own = corners;
        for (int& corner : own) corner = byCorner[corner];
        return own;
    };
    mesh.polygons.cornerPoints = kept(polygons.cornerPoints);
    for (const CornerSet& set : polygons.allSets())
        mesh.polygons.addSet({set.name, set.isColour, set.values, kept(set.corners)});
}

}  // namespace

Character readAlembicCharacter(const Path& path, const Warn& warn) {
    const AlembicScene scene(path);
    scene.requireMeshes();
    std::int64_t total = 0;
    for (const AlembicScene::Mesh& source : scene.meshes) total += scene.pointCount(source, 0);
    if (total > kMostCharacterVertices)
        throw Error("{}: has over {} vertices. Use a lighter model.", path.string(), kMostCharacterVertices);
    const double start = scene.times()[0];
    const std::vector<Eigen::Affine3d> world = scene.worldTransforms(start);
    Character character;
    character.source = path.string();
    character.materials = {{"default", Vec3f::Ones()}};
    const auto isHidden = [&](const AlembicScene::Mesh& source) { return scene.nodes[source.node].isHidden; };
    const bool showsAny = !std::ranges::all_of(scene.meshes, isHidden);
    for (const AlembicScene::Mesh& source : scene.meshes) {
        if (showsAny && isHidden(source)) {
            noteUnused(character.unused, fmt::format("the hidden mesh \"{}\"", scene.nameOf(source)));
            continue;
        }
        Mesh& mesh = character.meshes.emplace_back();
        mesh.name = scene.nameOf(source);
        const Eigen::Affine3d& placement = world[source.node];
        for (const Vec3f& point : scene.restPoints(source)) {
            mesh.surfacePoints.push_back(count(character.surface.points));
            character.weights.push({});
            if (!character.surface.points.emplace_back((placement * point.cast<double>()).cast<float>()).allFinite())
                throw Error("{}: mesh \"{}\" has a point that is not a number. Export it again.", character.source,
                            mesh.name);
        }
        const Polygons polygons =
            scene.polygons(source, source.points.sampling->at(0), placement.linear().determinant() < 0, warn);
        if (std::ranges::any_of(polygons.faceSizes, [](int size) { return size > kMostFaceCorners; }) ||
            std::ranges::any_of(polygons.cornerPoints, [&](int point) { return point >= count(mesh.surfacePoints); }))
            throw Error(
                "{}: mesh \"{}\" has a face with a missing point, or over {} corners. Mend it and export again.",
                character.source, mesh.name, kMostFaceCorners);
        addFaces(polygons, materialsByFace(scene, source, count(polygons.faceSizes), character.materials), mesh);
    }
    if (std::ranges::all_of(character.meshes, [](const Mesh& mesh) { return mesh.polygons.faceSizes.empty(); }))
        throw Error("{}: has no polygons. Export it with its meshes.", character.source);
    return character;
}

}  // namespace sinew
