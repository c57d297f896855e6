#include "engine/rigging/anatomy/modelled_parts.hpp"

#include <numeric>

#include "engine/formats/character_reader.hpp"

namespace sinew {
namespace {

std::vector<ModelledPart> splitMeshes(const Character& file) {
    std::vector<ModelledPart> parts;
    for (const Mesh& mesh : file.meshes) {
        std::string base = mesh.name.empty() ? "part" : mesh.name;
        std::ranges::replace(base, '*', '_');
        std::string name = base;
        for (int n = 2; std::ranges::find(parts, name, &ModelledPart::name) != parts.end(); ++n)
            name = fmt::format("{}_{}", base, n);
        ModelledPart& part = parts.emplace_back(ModelledPart{name, {}, mesh.polygons});
        for (const int p : mesh.surfacePoints) part.mesh.points.push_back(file.surface.points[p]);
    }
    for (const TriangleOrigin& origin : file.triangleOrigins) {
        const std::vector<int>& points = parts[origin.mesh].polygons.cornerPoints;
        parts[origin.mesh].mesh.triangles.push_back(
            {points[origin.corners[0]], points[origin.corners[1]], points[origin.corners[2]]});
    }
    return parts;
}

/// About the mesh's own middle, so that a small hole counts for little [m^3].
double signedVolume(TriangleMesh mesh) {
    const Vec3f middle = boundsOf(mesh.points).center();
    for (Vec3f& point : mesh.points) point -= middle;
    return enclosedVolume(mesh.points, mesh.triangles);
}

/// Why the mesh cannot be used, or nothing.
std::string faultOf(const TriangleMesh& mesh, const Box3f& body) {
    const Box3f bounds = boundsOf(mesh.points);
    if (!(body.exteriorDistance(bounds.center()) < 0.02F * body.diagonal().norm()))
        return "lies outside the character. Export both in the same place and units";
    const int edges = count(pointNeighbours(count(mesh.points), mesh.triangles).items()) / 2;
    const int openEdges = 2 * edges - 3 * count(mesh.triangles);
    if (mesh.triangles.size() < 4 || openEdges > edges / 10)
        return "is an open surface. Give it thickness and close it";
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    const double area = std::reduce(areas.begin(), areas.end(), 0.0);
    if (!(std::abs(signedVolume(mesh)) > 1e-3 * std::pow(area, 1.5))) return "encloses no volume. Give it thickness";
    if (bounds.diagonal().norm() < 1e-3F * body.diagonal().norm())
        return "is too small for the character. Check its scale";
    return "";
}

void turnPartOutward(ModelledPart& part) {
    if (signedVolume(part.mesh) > 0) return;
    for (Triangle& triangle : part.mesh.triangles) std::swap(triangle[1], triangle[2]);
    for (std::vector<int>* corners : {&part.polygons.cornerPoints, &part.polygons.cornerUvs})
        for (int face = 0, first = 0; first < count(*corners); first += part.polygons.faceSizes[face++])
            std::reverse(corners->begin() + first, corners->begin() + first + part.polygons.faceSizes[face]);
}

}  // namespace

std::vector<ModelledPart> readParts(const Path& path, const Character& character, const Warn& warn) {
    std::vector<ModelledPart> parts = splitMeshes(readBeside(path, character));
    std::erase_if(parts, [&, body = boundsOf(character.surface.points)](const ModelledPart& part) {
        const std::string fault = faultOf(part.mesh, body);
        if (!fault.empty()) warn(fmt::format("{}: mesh \"{}\" is left out: it {}.", path.string(), part.name, fault));
        return !fault.empty();
    });
    if (parts.empty())
        throw Error("{}: has no mesh that can be used. Give closed meshes that lie inside the character.",
                    path.string());
    std::ranges::for_each(parts, turnPartOutward);
    return parts;
}

}  // namespace sinew
