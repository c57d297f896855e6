#include "app/render/skin_textures.hpp"

#include "engine/output/maps/height_layers.hpp"
#include "engine/output/maps/tile_files.hpp"

namespace sinew {
namespace {

struct LayerSpec {
    const char* name;  ///< in shaders/material.glsl
    int unit;
    ImageTexture::Use use;
    Path LookFiles::*file;  ///< that takes the place of the material's, on skin; may be null
};

/// In the order of TextureSlot, and then those that no material has.
constexpr std::array<LayerSpec, kTextureSlots + 3> kLayerSpecs{
    {{"colour", 5, ImageTexture::Use::Colour, &LookFiles::colour},
     {"normal", 10, ImageTexture::Use::Normals, &LookFiles::normal},
     {"roughness", 11, ImageTexture::Use::Red, nullptr},
     {"opacity", 12, ImageTexture::Use::Cutout, nullptr},
     {"height", 13, ImageTexture::Use::Red, &LookFiles::displacement},
     {"compressed", 14, ImageTexture::Use::Red, &LookFiles::compressed},
     {"stretched", 15, ImageTexture::Use::Red, &LookFiles::stretched},
     {"mask", 6, ImageTexture::Use::Red, &LookFiles::mask}}};

/// By the first material that has it, so that an image is read once.
std::string embeddedName(const Character& character, const Texture& texture) {
    for (int m = 0; m < count(character.materials); ++m)
        for (int slot = 0; slot < kTextureSlots; ++slot)
            if (character.materials[m].textures[slot].bytes == texture.bytes)
                return fmt::format("{}, the {} of material {}", character.source, kLayerSpecs[slot].name, m);
    return character.source;
}

}  // namespace

SkinTextures::SkinTextures(const Character& character, std::span<const SkinBatch> batches, const LookSettings& settings,
                           const LookFiles& files, const SkinTextures* previous, const Warn& warn)
    : look_(settings, files, previous != nullptr ? &previous->look_ : nullptr) {
    for (const SkinBatch& batch : batches) {
        const Material& material = character.materials[batch.material];
        Batch& textures =
            batches_.emplace_back(Batch{heightsOf(batch, previous), {}, material.opacity, material.roughness, {}});
        for (int slot = 0; slot < count(kLayerSpecs); ++slot) {
            const LayerSpec& spec = kLayerSpecs[slot];
            Layer& layer = textures.layers[slot];
            if (batch.isSkin && spec.file != nullptr)
                layer.image = imageOf(files.*spec.file, batch.tile, spec.use, nullptr, previous);
            if (layer.image || slot >= kTextureSlots) continue;
            const Texture& own = material.textures[slot];
            const ImageTexture::Use use = own.channel == 3   ? ImageTexture::Use::Alpha
                                          : own.channel == 1 ? ImageTexture::Use::Green
                                                             : spec.use;
            try {
                layer = {imageOf(own.bytes ? embeddedName(character, own) : own.file, batch.tile, use, own.bytes.get(),
                                 previous),
                         own.uvTransform};
            } catch (const Error& error) {
                if (previous == nullptr)
                    warn(fmt::format("{} Until then {} has a plain {}.", error.what(), material.name, spec.name));
            }
        }
        if (Layer& bump = textures.layers[kNormalTexture]; bump.image && !bump.image->holdsNormals) {
            if (!textures.layers[kHeightTexture].image) textures.layers[kHeightTexture] = bump;
            bump = {};
        }
        for (int slot = 0; slot < count(kLayerSpecs); ++slot)
            if (textures.layers[slot].image)
                textures.defines += fmt::format("#define HAS_{}\n", kLayerSpecs[slot].name);
        if (!isOpaque(count(batches_) - 1)) textures.defines += "#define CUTOUT\n";
        if (batch.isSkin) textures.defines += "#define SKIN\n";
    }
    // A pale hide would lie on the tone curve's shoulder, where its forms flatten. One gain for all leaves no seams.
    constexpr float kPalestHide = 0.28F;  // in luminance
    float palest = kPalestHide;
    for (int b = 0; b < count(batches); ++b)
        if (const auto& colour = batches_[b].layers[kColourTexture].image; colour && batches[b].isSkin)
            palest = std::max(palest, colour->luminance);
    for (int b = 0; b < count(batches); ++b)
        if (batches[b].isSkin) batches_[b].colourGain = kPalestHide / palest;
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
        const auto map =
            look_.tile ? std::shared_ptr<const Grid<float>>(look_.tile, look_.tile->levels().data())
                       : std::make_shared<const Grid<float>>(
                             file.empty() ? Grid<float>(1, 1) : readReduced(*openImageReader(file), 1, kLargestTile));
        heights = {std::make_shared<HeightTexture>(map), 1, map->width};
    }
    if (look_.tile || !file.empty())
        heights.texel = (look_.tile ? look_.tileSize : batch.metresPerUv()) / heights.width;
    return heights_[key] = heights;
}

std::shared_ptr<const ImageTexture> SkinTextures::imageOf(const Path& pattern, int tile, ImageTexture::Use use,
                                                          const std::string* bytes, const SkinTextures* previous) {
    const std::pair key(tile == 0 ? Path() : fileOfTile(pattern, tile), use);
    if (key.first.empty()) return nullptr;
    if (previous != nullptr && previous->images_.contains(key)) images_.insert(*previous->images_.find(key));
    if (!images_.contains(key)) {
        const auto image = bytes != nullptr ? openImageBytes(*bytes, key.first) : openImageReader(key.first);
        images_.emplace(key, std::make_shared<ImageTexture>(*image, use));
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
    for (int slot = 0; slot < count(kLayerSpecs); ++slot) {
        const auto& [image, uvs] = textures.layers[slot];
        if (!image) continue;
        glActiveTexture(GL_TEXTURE0 + kLayerSpecs[slot].unit);
        glBindTexture(GL_TEXTURE_2D, *image);
        const std::string name = kLayerSpecs[slot].name;
        // The shader's V points down.
        program.set((name + "Place").c_str(),
                    Eigen::Matrix<float, 2, 3>(Vec2f(1, -1).asDiagonal() * uvs * Vec3f(1, -1, 1).asDiagonal()));
        program.set((name + "Scale").c_str(), heightScaleOf(image->holdsFloats, look_.settings));
    }
    glActiveTexture(GL_TEXTURE0);
    Vec2 tilesPerMetre = Vec2::Zero();
    if (look_.tile)
        tilesPerMetre =
            Vec2(1.0 / look_.tile->levels()[0].width, 1.0 / look_.tile->levels()[0].height) / look_.tileTexel();
    setCurves(program, look_.curves);
    program.set("tilesPerSkinMetre", Vec2f(tilesPerMetre.cast<float>()));
    program.set("shuffles", look_.tile && look_.tile->shuffles() ? 1 : 0);
    program.set("colourGain", textures.colourGain);
    program.set("opacity", textures.opacity);
    program.set("ownRoughness", textures.roughness);
    program.set("wrinkleMapGain", static_cast<float>(look_.settings.wrinkleStrength));
    program.set("fullWrinkleStrain", kFullWrinkleStrain);
    program.set("microStrength", static_cast<float>(look_.settings.microStrength));
    program.set("baseAlpha", static_cast<float>(look_.settings.microRoughness * look_.settings.microRoughness));
}

}  // namespace sinew
