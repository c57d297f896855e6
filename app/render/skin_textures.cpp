#include "app/render/skin_textures.hpp"

#include "engine/output/maps/tile_files.hpp"

namespace sinew {

SkinTextures::SkinTextures(const Character& character, std::span<const SkinBatch> batches, const LookSettings& settings,
                           const LookFiles& files, const SkinTextures* previous, const Warn& warn)
    : look_(settings, files, previous != nullptr ? &previous->look_ : nullptr) {
    for (const SkinBatch& batch : batches) {
        Batch& textures = batches_.emplace_back(Batch{heightsOf(batch, previous), {}, {}});
        const Material& material = character.materials[batch.material];
        if (batch.isSkin) textures.mask = imageOf(files.mask, batch.tile, false, nullptr, previous);
        if (batch.isSkin) textures.colour = imageOf(files.colour, batch.tile, true, nullptr, previous);
        if (textures.colour) continue;
        try {
            textures.colour =
                imageOf(material.textureBytes ? fmt::format("{}, material {}", character.source, batch.material)
                                              : material.texture,
                        batch.tile, true, material.textureBytes.get(), previous);
            textures.uvTransform = material.uvTransform;
        } catch (const Error& error) {
            if (previous == nullptr)
                warn(fmt::format("{} Until then {} has a plain colour.", error.what(), material.name));
        }
    }
    const bool isNew = previous == nullptr || previous->look_.files.height != files.height;
    if (isNew && !look_.isGenerated() && look_.isTooCoarse(finestTexel()))
        warn(
            fmt::format("{}: too coarse to show the dynamic microstructure: a texel covers {:.0f} microns of skin. If "
                        "it tiles, give a small micro.tile_size.",
                        files.height.string(), 1e6 * finestTexel()));
}

SkinTextures::Heights SkinTextures::heightsOf(const SkinBatch& batch, const SkinTextures* previous) {
    const bool isFlat = !look_.tile && (!batch.isSkin || batch.tile == 0);
    const Path file = look_.tile ? look_.files.height : isFlat ? Path() : fileOfTile(look_.files.height, batch.tile);
    const Path key = look_.tile ? file / "repeated" : file;
    if (const auto known = heights_.find(key); known != heights_.end()) return known->second;
    Heights heights;
    if (previous != nullptr && previous->heights_.contains(key)) {
        heights = previous->heights_.at(key);
    } else {
        const Grid<float> read =
            look_.tile || file.empty() ? Grid<float>(1, 1) : readReduced(*openImageReader(file), 1, kLargestTile);
        const Grid<float>& map = look_.tile ? look_.tile->levels()[0] : read;
        heights = {std::make_shared<HeightTexture>(map), 1, map.width};
    }
    if (look_.tile || !file.empty()) heights.texel = (look_.tile ? look_.tileSize : batch.metresPerUv) / heights.width;
    return heights_[key] = heights;
}

std::shared_ptr<const ImageTexture> SkinTextures::imageOf(const Path& pattern, int tile, bool isColour,
                                                          const std::string* bytes, const SkinTextures* previous) {
    const std::pair key(tile == 0 ? Path() : fileOfTile(pattern, tile), isColour);
    if (key.first.empty()) return nullptr;
    if (previous != nullptr && previous->images_.contains(key)) images_.insert(*previous->images_.find(key));
    if (!images_.contains(key)) {
        const auto image = bytes != nullptr ? openImageBytes(*bytes, key.first) : openImageReader(key.first);
        images_.emplace(key, std::make_shared<ImageTexture>(*image, isColour));
    }
    return images_.at(key);
}

double SkinTextures::finestTexel() const {
    double finest = 1;
    for (const auto& [file, heights] : heights_) finest = std::min(finest, heights.texel);
    return finest;
}

void SkinTextures::use(const GlProgram& program, int batch) const {
    const Batch& textures = batches_[batch];
    textures.heights.texture->use(program, look_, textures.heights.texel);
    glActiveTexture(GL_TEXTURE5);
    glBindTexture(GL_TEXTURE_2D, textures.colour ? *textures.colour : white_);
    glActiveTexture(GL_TEXTURE6);
    glBindTexture(GL_TEXTURE_2D, textures.mask ? *textures.mask : white_);
    glActiveTexture(GL_TEXTURE0);
    Vec2 tilesPerMetre = Vec2::Zero();
    if (look_.tile)
        tilesPerMetre =
            Vec2(1.0 / look_.tile->levels()[0].width, 1.0 / look_.tile->levels()[0].height) / look_.tileTexel();
    setCurves(program, look_.curves);
    program.set("tilesPerSkinMetre", Vec2f(tilesPerMetre.cast<float>()));
    program.set("shuffles", look_.tile && look_.tile->shuffles() ? 1 : 0);
    // The shader's V points down.
    const Eigen::Matrix<float, 2, 3>& uvs = textures.uvTransform;
    program.set("colourU", Vec3f(uvs(0, 0), -uvs(0, 1), uvs(0, 2)));
    program.set("colourV", Vec3f(-uvs(1, 0), uvs(1, 1), -uvs(1, 2)));
    program.set("hasColourMap", textures.colour ? 1.0F : 0.0F);
    program.set("microStrength", static_cast<float>(look_.settings.microStrength));
    program.set("baseAlpha", static_cast<float>(look_.settings.microRoughness * look_.settings.microRoughness));
}

}  // namespace sinew
