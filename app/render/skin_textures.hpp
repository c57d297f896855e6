/// The microstructure and the material of each batch of the skin.
#pragma once

#include "app/render/micro_textures.hpp"
#include "app/render/skin_drawing.hpp"
#include "engine/core/error.hpp"

namespace sinew {

class SkinTextures {
public:
    /// Takes from `previous`, which must be of the same body, the images that it has read. Throws if one of the
    /// look's files cannot be read; for one of the character's own it warns.
    SkinTextures(const Character& character, std::span<const SkinBatch> batches, const LookSettings& settings,
                 const LookFiles& files, const SkinTextures* previous, const Warn& warn);

    /// Only settings that take keys may differ from the first.
    void setKeyed(const LookSettings& settings) { look_.settings = settings; }

    /// Binds a batch's textures, and sets all that `program` is told of the microstructure.
    void use(const GlProgram& program, int batch) const;

    /// What shaders/material.glsl must be told of a batch.
    [[nodiscard]] const std::string& defines(int batch) const { return batches_[batch].defines; }

    [[nodiscard]] bool isOpaque(int batch) const {
        return batches_[batch].opacity == 1 && !batches_[batch].layers[kOpacityTexture].image;
    }
    /// The finest that any height map has on the skin [m].
    [[nodiscard]] double finestTexel() const;

private:
    struct Heights {
        std::shared_ptr<HeightTexture> texture;
        double texel = 1;  ///< [m]
        int width = 1;
    };
    struct Layer {
        std::shared_ptr<const ImageTexture> image;
        Eigen::Matrix<float, 2, 3> uvTransform = Eigen::Matrix<float, 2, 3>::Identity();
    };

    struct Batch {
        Heights heights;
        std::array<Layer, kTextureSlots + 3> layers;  ///< the material's, the two wrinkle maps, and the mask
        float opacity = 1;
        float roughness = -1;
        std::string defines;
        float colourGain = 1;
    };

    [[nodiscard]] Heights heightsOf(const SkinBatch& batch, const SkinTextures* previous);
    [[nodiscard]] std::shared_ptr<const ImageTexture> imageOf(const Path& pattern, int tile, ImageTexture::Use use,
                                                              const std::string* bytes, const SkinTextures* previous);

    MicroLook look_;
    std::map<Path, Heights> heights_;
    std::map<std::pair<Path, ImageTexture::Use>, std::shared_ptr<const ImageTexture>> images_;
    std::vector<Batch> batches_;
};

}  // namespace sinew
