#include "engine/rigging/roles/mesh_pieces.hpp"

#include <map>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/roles/role_guess.hpp"

namespace sinew {
namespace {

std::span<const MeshPiece> piecesOfMesh(std::span<const MeshPiece> pieces, int mesh) {
    return {std::ranges::lower_bound(pieces, mesh, {}, &MeshPiece::mesh),
            std::ranges::upper_bound(pieces, mesh, {}, &MeshPiece::mesh)};
}

std::vector<MeshPiece> splitIntoPieces(const Character& character) {
    const auto& [points, triangles] = character.surface;
    const std::vector<int> shells = connectedPieces(pointNeighbours(count(points), triangles));
    std::map<std::pair<int, int>, MeshPiece> byMeshAndShell;
    for (int t = 0; t < count(triangles); ++t) {
        const auto& [a, b, c] = triangles[t];
        MeshPiece& piece = byMeshAndShell[{character.triangleOrigins[t].mesh, shells[a]}];
        piece.mesh = character.triangleOrigins[t].mesh;
        piece.shell = shells[a];
        piece.triangles.push_back(t);
        piece.area += (points[b] - points[a]).cross(points[c] - points[a]).norm() / 2;
    }
    std::vector<MeshPiece> pieces;
    pieces.reserve(byMeshAndShell.size());
    for (auto& [key, piece] : byMeshAndShell) pieces.push_back(std::move(piece));
    std::ranges::stable_sort(pieces, {}, [](const MeshPiece& piece) { return std::pair(piece.mesh, -piece.area); });
    std::vector<int> numbers(character.meshes.size(), 0);
    for (MeshPiece& piece : pieces)
        piece.name = fmt::format("{}#{}", character.meshes[piece.mesh].name, ++numbers[piece.mesh]);
    return pieces;
}

void applyAssignment(const Character& character, const RoleAssignment& assignment, std::span<MeshPiece> pieces) {
    const bool namesPieces = assignment.pattern.find('#') != std::string::npos;
    bool matched = false;
    for (MeshPiece& piece : pieces) {
        if (!matchesPattern(character.meshes[piece.mesh].name, assignment.pattern) &&
            !(namesPieces && matchesPattern(piece.name, assignment.pattern)))
            continue;
        piece.role = assignment.role;
        piece.isGuessed = false;
        matched = true;
    }
    if (matched) return;
    std::vector<std::string> names;
    for (const Mesh& mesh : character.meshes) names.push_back(mesh.name);
    throw Error("{}: {} has no mesh or piece named \"{}\".{} `sinew info` lists them.", assignment.place.text,
                character.source, excerpt(assignment.pattern), didYouMean(assignment.pattern, names));
}

}  // namespace

std::vector<MeshPiece> findPieces(const Character& character, const Tetrapod& tetrapod,
                                  std::span<const RoleAssignment> roles) {
    std::vector<MeshPiece> pieces = splitIntoPieces(character);
    for (const RoleAssignment& assignment : roles) applyAssignment(character, assignment, pieces);
    guessRoles(character, tetrapod, pieces);
    if (!roles.empty() && std::ranges::count(pieces, MeshRole::Skin, &MeshPiece::role) == 0)
        throw Error("{}: that leaves {} without skin. Give one of its meshes the role skin.", roles.back().place.text,
                    character.source);
    return pieces;
}

MeshRole roleOfMesh(std::span<const MeshPiece> pieces, int mesh) {
    const std::span<const MeshPiece> own = piecesOfMesh(pieces, mesh);
    if (own.empty()) return MeshRole::Ignore;
    return std::ranges::count(own, MeshRole::Skin, &MeshPiece::role) > 0 ? MeshRole::Skin : own.front().role;
}

bool hasMixedRoles(std::span<const MeshPiece> pieces, int mesh) {
    const std::span<const MeshPiece> own = piecesOfMesh(pieces, mesh);
    return std::ranges::any_of(own, [&](const MeshPiece& piece) { return piece.role != own.front().role; });
}

std::vector<int> skinTrianglesOf(std::span<const MeshPiece> pieces) {
    std::vector<int> triangles;
    for (const MeshPiece& piece : pieces)
        if (piece.role == MeshRole::Skin)
            triangles.insert(triangles.end(), piece.triangles.begin(), piece.triangles.end());
    std::ranges::sort(triangles);
    return triangles;
}

}  // namespace sinew
