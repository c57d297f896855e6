/// The height map, the mask and the colour of each batch of the skin.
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

    /// Binds a batch's textures, and sets all that `program` is told of the microstructure.
    void use(const GlProgram& program, int batch) const;

    [[nodiscard]] bool hasImages() const { return !images_.empty(); }
    /// The finest that any height map has on the skin [m].
    [[nodiscard]] double finestTexel() const;

private:
    struct Heights {
        std::shared_ptr<HeightTexture> texture;
        double texel = 1;  ///< [m]
        int width = 1;
    };
    struct Batch {
        Heights heights;
        std::shared_ptr<const ImageTexture> colour, mask;
        Eigen::Matrix<float, 2, 3> uvTransform = Eigen::Matrix<float, 2, 3>::Identity();  ///< of the colour
    };
    [[nodiscard]] Heights heightsOf(const SkinBatch& batch, const SkinTextures* previous);
    [[nodiscard]] std::shared_ptr<const ImageTexture> imageOf(const Path& pattern, int tile, bool isColour,
                                                              const std::string* bytes, const SkinTextures* previous);

    MicroLook look_;
    ImageTexture white_;
    std::map<Path, Heights> heights_;
    std::map<std::pair<Path, bool>, std::shared_ptr<const ImageTexture>> images_;
    std::vector<Batch> batches_;
};

}  // namespace sinew
