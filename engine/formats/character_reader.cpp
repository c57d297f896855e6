#include "engine/formats/character_reader.hpp"

#include "engine/content/humanoid.hpp"
#include "engine/core/input_file.hpp"
#include "engine/formats/alembic_character.hpp"
#include "engine/formats/asset_character.hpp"
#include "engine/formats/assimp_asset.hpp"
#include "engine/formats/fbx/fbx_reader.hpp"
#include "engine/formats/gltf/gltf_reader.hpp"
#include "engine/formats/point_order.hpp"

namespace sinew {
namespace {

bool isGltfFile(const Path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".glb" || extension == ".gltf" || extension == ".vrm";
}

bool declaresSpace(const Path& path) { return extensionOf(path) != ".obj" && extensionOf(path) != ".abc"; }

/// A stored path is often that of the modeller's machine; the file is then looked for beside the character.
Path findTexture(std::string stored, const Path& folder) {
    std::ranges::replace(stored, '\\', '/');
    std::error_code ignored;
    return folder / (std::filesystem::exists(folder / stored, ignored) ? Path(stored) : Path(stored).filename());
}

/// In the units and axes that the file declares, if it does.
Character readAsDeclared(const Path& path, const Warn& warn) {
    Character character;
    if (extensionOf(path) == ".abc") {
        character = readAlembicCharacter(path, warn);
        character.triangulate();
    } else {
        const Asset asset = readAsset(path);
        character = characterOf(asset, warn);
        if (extensionOf(path) == ".obj") restoreObjOrder(path, character);
        character.triangulate();
        character.changeSpace(asset.space.metresPerUnit, asset.space.toYUp);
    }
    for (const std::string& note : character.unused) warn(fmt::format("{}: {}", character.source, note));
    return character;
}

void takeSpaceOf(const Character& character, Character& other) {
    other.changeSpace(character.space.metresPerUnit / other.space.metresPerUnit,
                      character.space.toYUp * other.space.toYUp.transpose());
}

/// Stands a humanoid upright, and rescales by a power of ten a figure of a size that nothing has.
void correctSpace(Character& character, bool unitsDeclared, const Warn& warn) {
    const double size = boundsOf(character.surface.points).sizes().maxCoeff();
    if (!(size > 0)) throw Error("{}: all its points are in one place. Check the model's scale.", character.source);
    const bool isFigure = standingHumanoid(character.skeleton).isComplete();
    const bool plausible = size < (unitsDeclared ? 30 : 4) && size > (isFigure ? 0.05 : 0.001);
    const double scale = plausible ? 1 : std::pow(10, std::floor(std::log10(2.5 / size)));
    if (!plausible && unitsDeclared)
        warn(fmt::format(
            "{}: in its declared units it is {:.3g} m across; it is taken as {:.3g} m. Exports keep the file's units.",
            character.source, size, size * scale));
    character.changeSpace(scale, uprightRotation(character.skeleton));
}

}  // namespace

bool isCharacterFile(const Path& path) {
    const std::string extension = extensionOf(path);
    return isGltfFile(path) || extension == ".fbx" || extension == ".obj" || extension == ".dae" || extension == ".abc";
}

Asset readAsset(const Path& path) {
    requireFile(path, kMostCharacterMegabytes);
    if (!isCharacterFile(path))
        throw Error("{}: is not a character file. Give a .glb, .gltf, .vrm, .fbx, .obj, .dae or .abc.", path.string());
    if (isGltfFile(path)) return readGltf(InputFile(path).whole(), path);
    Asset asset = extensionOf(path) == ".fbx" ? readFbx(InputFile(path).whole(), path) : readWithAssimp(path);
    for (Material& material : asset.materials)
        for (Texture& texture : material.textures)
            if (!texture.file.empty()) texture.file = findTexture(texture.file, path.parent_path());
    return asset;
}

Character readCharacter(const Path& path, const Warn& warn) {
    Character character = readAsDeclared(path, warn);
    correctSpace(character, declaresSpace(path), warn);
    return character;
}

Character readProp(const Path& path, const Character& character, const Warn& warn) {
    Character prop = readAsDeclared(path, warn);
    if (!declaresSpace(path)) takeSpaceOf(character, prop);
    return prop;
}

Character readBeside(const Path& path, const Character& character) {
    Character other = readCharacter(path, [](const std::string&) {});  // its warnings are about skinning
    if (!declaresSpace(path)) takeSpaceOf(character, other);
    return other;
}

}  // namespace sinew
